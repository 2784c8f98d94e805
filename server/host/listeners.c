#include "server/host/listeners.h"

#include "proto/os/folder.h"
#include "server/daemon/log.h"
#include "server/host/peer.h"
#include <libgen.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

/* Anyone may have made a folder of our name in /tmp. */
static int check_default_folder(struct address socket, struct fault *fault) {
    const char *folder = dirname(socket.path);
    struct stat status;
    if (stat(folder, &status) == 0 && status.st_uid == geteuid() &&
        (!(status.st_mode & 022) || (status.st_mode & S_ISVTX)))
        return 0;
    return FAULT(fault,
                 "The folder %s belongs to another user, or others may write to it. Remove it, or choose a "
                 "path with --socket.",
                 folder);
}

static bool is_answered(const char *path) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    memcpy(address.sun_path, path, strlen(path) + 1);
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    bool answered =
        fd >= 0 && (connect(fd, (struct sockaddr *)&address, sizeof address) == 0 || errno != ECONNREFUSED);
    if (fd >= 0) close(fd);
    return answered;
}

int listeners_claim(struct listeners *listeners, const struct address *socket, struct fault *fault) {
    if (folder_make_parents(socket->path, FOLDER_FOR_OWNER, fault) ||
        (socket->is_default && check_default_folder(*socket, fault)) ||
        lock_file_take(&listeners->lock, socket->path, "socket", fault))
        return -1;
    struct stat status;
    if (lstat(socket->path, &status) != 0) return 0;
    if (!S_ISSOCK(status.st_mode))
        return FAULT(fault, "%s exists and is not a socket. Choose another path.", socket->path);
    if (is_answered(socket->path))
        return FAULT(fault, "The socket %s is already in use by another program. Choose another path.",
                     socket->path);
    unlink(socket->path);
    return 0;
}

static int listen_locally(struct listeners *listeners, uv_loop_t *loop, const char *path,
                          struct connections *connections, struct fault *fault) {
    uv_pipe_init(loop, &listeners->local, 0);
    listeners->has_local = true;
    listeners->local.data = connections;
    mode_t mask = umask(0177);
    int error = uv_pipe_bind(&listeners->local, path);
    umask(mask);
    if (!error) error = uv_listen((uv_stream_t *)&listeners->local, LIMIT_CONNECTIONS, connections_accept);
    if (error) return FAULT(fault, "Cannot listen on %s: %s.", path, uv_strerror(error));
    log_line(LOG_INFO, "Listening on %s", path);
    return 0;
}

static int listen_on(uv_tcp_t *listener, const struct sockaddr *address) {
    int error = uv_tcp_bind(listener, address, 0);
    if (!error) error = uv_listen((uv_stream_t *)listener, LIMIT_CONNECTIONS, connections_accept);
    if (error) return error;
    struct sockaddr_storage bound = {0};
    char name[PEER_NAME_SIZE];
    uv_tcp_getsockname(listener, (struct sockaddr *)&bound, &(int){sizeof bound});
    if (!peer_format_address(&bound, name))
        log_line(LOG_WARNING,
                 "%s is beyond loopback and there is no TLS: tokens and states cross the network in clear. "
                 "Prefer an ssh tunnel.",
                 name);
    log_line(LOG_INFO, "Listening on tcp://%s", name);
    return 0;
}

static bool is_repeat(const struct addrinfo *first, const struct addrinfo *each) {
    while (first->ai_addrlen != each->ai_addrlen ||
           memcmp(first->ai_addr, each->ai_addr, each->ai_addrlen) != 0)
        first = first->ai_next;
    return first != each;
}

static int listen_remotely(struct listeners *listeners, uv_loop_t *loop, const struct address *tcp,
                           struct connections *connections, struct fault *fault) {
    uv_getaddrinfo_t lookup = {0};
    int error = uv_getaddrinfo(loop, &lookup, NULL, tcp->host, tcp->port,
                               &(struct addrinfo){.ai_socktype = SOCK_STREAM});
    bool listening = false;
    for (const struct addrinfo *each = lookup.addrinfo;
         each && listeners->remote_count < COUNT_OF(listeners->remote); each = each->ai_next) {
        if (is_repeat(lookup.addrinfo, each)) continue;
        uv_tcp_t *listener = &listeners->remote[listeners->remote_count++];
        uv_tcp_init(loop, listener);
        listener->data = connections;
        error = listen_on(listener, each->ai_addr);
        /* A name may have an address of a family that this machine lacks, but a port in use is an error. */
        listening = error != UV_EADDRINUSE && (listening || !error);
        if (error == UV_EADDRINUSE) break;
    }
    uv_freeaddrinfo(lookup.addrinfo);
    return listening ? 0
                     : FAULT(fault, "Cannot listen on %s port %s: %s. Choose another address.", tcp->host,
                             tcp->port, uv_strerror(error));
}

int listeners_start(struct listeners *listeners, uv_loop_t *loop, const struct address *socket,
                    const struct address *tcp, struct connections *connections, struct fault *fault) {
    if (tcp->tcp && listen_remotely(listeners, loop, tcp, connections, fault)) return -1;
    return listen_locally(listeners, loop, socket->path, connections, fault);
}

void listeners_close(struct listeners *listeners) {
    /* Closing unlinks the path, so it comes before the lock is given up. */
    if (listeners->has_local) uv_close((uv_handle_t *)&listeners->local, NULL);
    for (size_t i = 0; i < listeners->remote_count; i++) uv_close((uv_handle_t *)&listeners->remote[i], NULL);
    lock_file_release(&listeners->lock);
}
