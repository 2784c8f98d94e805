/* The transport to a daemon. All of the library's calls to the network are here. */
#include "client/src/transport.h"
#include "proto/os/address.h"
#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#define MOST_ADDRESSES 4

struct socket_transport {
    struct transport base;
    struct sockaddr_storage addresses[MOST_ADDRESSES];
    socklen_t lengths[MOST_ADDRESSES];
    int next;
    bool must_be_ours, has_sent;
    char shown[280];
};

static int fail(struct socket_transport *self, int error, struct fault *fault) {
    if (self->has_sent) return FAULT(fault, "The connection to the daemon at %s was lost.", self->shown);
    return FAULT(fault, "There is no daemon at %s (%s). Start one with 'gameflowd', or name another address.",
                 self->shown, strerror(error));
}

static void disconnect(struct transport *transport) {
    if (transport->fd >= 0) close(transport->fd);
    transport->fd = -1;
}

/* Small requests go at once, and a dead daemon is noticed within about 25 seconds. */
static void tune_tcp(int fd) {
    static const int settings[][3] = {
        {IPPROTO_TCP, TCP_NODELAY, 1},          {SOL_SOCKET, SO_KEEPALIVE, 1},
        {IPPROTO_TCP, TCP_KEEPIDLE, 10},        {IPPROTO_TCP, TCP_KEEPINTVL, 5},
        {IPPROTO_TCP, TCP_USER_TIMEOUT, 25000},
    };
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++)
        setsockopt(fd, settings[i][0], settings[i][1], &settings[i][2], sizeof(int));
}

static bool is_ours(int fd) {
    struct ucred peer;
    return getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) == 0 &&
           peer.uid == geteuid();
}

static bool file_is_ours(const struct sockaddr_storage *address) {
    struct stat status;
    return stat(((const struct sockaddr_un *)address)->sun_path, &status) != 0 || status.st_uid == geteuid();
}

static int distrust(struct socket_transport *self, struct fault *fault) {
    disconnect(&self->base);
    return FAULT(fault,
                 "The default socket %s belongs to another user, so it is not trusted. To use it all the "
                 "same, name it as the address.",
                 self->shown);
}

static int connect_next(struct transport *transport, struct fault *fault) {
    struct socket_transport *self = (struct socket_transport *)transport;
    int index = self->next;
    const struct sockaddr_storage *address = &self->addresses[index];
    self->next = (index + 1) % transport->address_count;
    self->has_sent = false;
    if (self->must_be_ours && !file_is_ours(address)) return distrust(self, fault);
    int fd = transport->fd = socket(address->ss_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (fd >= 0 && address->ss_family != AF_UNIX) tune_tcp(fd);
    if (fd < 0 ||
        (connect(fd, (const struct sockaddr *)address, self->lengths[index]) != 0 && errno != EINPROGRESS)) {
        int error = errno;
        disconnect(transport);
        return fail(self, error, fault);
    }
    return self->must_be_ours && !is_ours(fd) ? distrust(self, fault) : 0;
}

static ptrdiff_t send_some(struct transport *transport, slice bytes, struct fault *fault) {
    struct socket_transport *self = (struct socket_transport *)transport;
    ssize_t count = send(transport->fd, bytes.ptr, bytes.len, MSG_NOSIGNAL);
    self->has_sent |= count > 0;
    return count >= 0 ? count : errno == EAGAIN || errno == EINTR ? 0 : fail(self, errno, fault);
}

static ptrdiff_t receive_some(struct transport *transport, char *into, size_t size, struct fault *fault) {
    ssize_t count = recv(transport->fd, into, size, 0);
    if (count > 0 || (count < 0 && (errno == EAGAIN || errno == EINTR))) return count > 0 ? count : 0;
    return fail((struct socket_transport *)transport, count ? errno : ECONNRESET, fault);
}

static enum wait_result wait_for(struct transport *transport, bool to_send, int timeout_ms) {
    int ready =
        poll(&(struct pollfd){.fd = transport->fd, .events = (short)(POLLIN | (to_send ? POLLOUT : 0))}, 1,
             timeout_ms);
    return ready > 0 ? WAIT_READY : ready == 0 ? WAIT_TIMED_OUT : WAIT_INTERRUPTED;
}

static void free_transport(struct transport *transport) {
    disconnect(transport);
    free(transport);
}

static gf_result look_up(struct socket_transport *self, const struct address *address, struct fault *fault) {
    struct addrinfo *found;
    int error =
        getaddrinfo(address->host, address->port, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);
    if (error) {
        fault_format(fault, "Cannot find the host '%s': %s. Check the address.", address->host,
                     gai_strerror(error));
        return GF_ERR_DISCONNECTED;
    }
    for (const struct addrinfo *each = found; each && self->base.address_count < MOST_ADDRESSES;
         each = each->ai_next) {
        memcpy(&self->addresses[self->base.address_count], each->ai_addr, each->ai_addrlen);
        self->lengths[self->base.address_count++] = each->ai_addrlen;
    }
    freeaddrinfo(found);
    return GF_OK;
}

gf_result socket_transport_open(const char *text, struct transport **transport, struct fault *fault) {
    struct address address;
    if (!text || !*text) text = getenv("GAMEFLOW_ADDRESS");
    if (address_parse(text, &address, fault)) return GF_ERR_ARGUMENT;
    struct socket_transport *self = calloc(1, sizeof *self);
    if (!self) {
        fault_format(fault, "Out of memory.");
        return GF_ERR_MEMORY;
    }
    self->base = (struct transport){connect_next, send_some,      receive_some, wait_for,
                                    disconnect,   free_transport, .fd = -1};
    self->must_be_ours = address.is_default;
    snprintf(self->shown, sizeof self->shown, "%s", address.tcp ? text : address.path);
    gf_result result = address.tcp ? look_up(self, &address, fault) : GF_OK;
    if (!address.tcp) {
        struct sockaddr_un *local = (struct sockaddr_un *)self->addresses;
        local->sun_family = AF_UNIX;
        memcpy(local->sun_path, address.path, sizeof address.path);
        self->lengths[self->base.address_count++] = sizeof *local;
    }
    if (result)
        free(self);
    else
        *transport = &self->base;
    return result;
}
