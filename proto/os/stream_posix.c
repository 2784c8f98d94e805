#include "proto/os/stream.h"

#include "proto/os/descriptor_posix.h"
#include "proto/os/socket_posix.h"
#include <assert.h>
#include <netdb.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define MOST_ENDPOINTS 4

struct stream {
    struct sockaddr_storage endpoints[MOST_ENDPOINTS];
    socklen_t lengths[MOST_ENDPOINTS];
    bool must_be_ours;
    os_handle socket;
    os_error error;
};

struct stream *stream_new(void) {
    return calloc(1, sizeof(struct stream));
}

void stream_free(struct stream *stream) {
    if (stream) stream_disconnect(stream);
    free(stream);
}

static int look_up(struct stream *stream, const struct address *address, struct fault *fault) {
    struct addrinfo *found;
    int error =
        getaddrinfo(address->host, address->port, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);
    if (error)
        return FAULT(fault, "Cannot find the host '%s': %s. Check the address.", address->host,
                     gai_strerror(error));
    int count = 0;
    for (const struct addrinfo *each = found; each && count < MOST_ENDPOINTS; each = each->ai_next) {
        memcpy(&stream->endpoints[count], each->ai_addr, each->ai_addrlen);
        stream->lengths[count++] = each->ai_addrlen;
    }
    freeaddrinfo(found);
    return count;
}

int stream_aim(struct stream *stream, const struct address *address, struct fault *fault) {
    if (address->tcp) return look_up(stream, address, fault);
    struct sockaddr_un *local = (struct sockaddr_un *)stream->endpoints;
    local->sun_family = AF_UNIX;
    memcpy(local->sun_path, address->path, strlen(address->path) + 1);
    stream->lengths[0] = sizeof *local;
    stream->must_be_ours = address->is_default;
    return 1;
}

static bool peer_is_ours(int fd) {
    uid_t user;
    return socket_peer_user(fd, &user) == 0 && user == geteuid();
}

static bool file_is_ours(const struct sockaddr_storage *address) {
    struct stat status;
    return stat(((const struct sockaddr_un *)address)->sun_path, &status) != 0 || status.st_uid == geteuid();
}

static enum stream_start start(struct stream *stream, int endpoint) {
    const struct sockaddr_storage *address = &stream->endpoints[endpoint];
    if (stream->must_be_ours && !file_is_ours(address)) return STREAM_FOREIGN;
    int fd = socket_open(address->ss_family);
    stream->error = take_descriptor(fd, &stream->socket);
    if (stream->error) return STREAM_FAILED;
    if (address->ss_family != AF_UNIX) {
        socket_keep_alive(fd);
        socket_limit_retries(fd);
    }
    stream->error = error_of_call(connect(fd, (const struct sockaddr *)address, stream->lengths[endpoint]));
    if (stream->error && stream->error != EINPROGRESS) return STREAM_FAILED;
    if (stream->must_be_ours && !peer_is_ours(fd)) return STREAM_FOREIGN;
    return STREAM_STARTED;
}

enum stream_start stream_connect(struct stream *stream, int endpoint) {
    assert(!handle_is_open(stream->socket) && endpoint < MOST_ENDPOINTS);
    enum stream_start result = start(stream, endpoint);
    if (result != STREAM_STARTED) stream_disconnect(stream);
    return result;
}

void stream_disconnect(struct stream *stream) {
    handle_close(&stream->socket);
}

static ptrdiff_t fail_unless_passing(struct stream *stream, int error) {
    if (error == EAGAIN || error == EINTR) return 0;
    stream->error = error;
    return -1;
}

ptrdiff_t stream_send(struct stream *stream, slice bytes) {
    ssize_t count = socket_send(descriptor_of(stream->socket), bytes);
    return count >= 0 ? count : fail_unless_passing(stream, errno);
}

ptrdiff_t stream_receive(struct stream *stream, char *into, size_t size) {
    ssize_t count = recv(descriptor_of(stream->socket), into, size, 0);
    if (count > 0) return count;
    return fail_unless_passing(stream, count == 0 ? ECONNRESET : errno);
}

os_error stream_error(const struct stream *stream) {
    return stream->error;
}

enum wait_result stream_wait(struct stream *stream, bool to_send, int timeout_ms) {
    struct pollfd wanted = {.fd = descriptor_of(stream->socket), .events = POLLIN};
    if (to_send) wanted.events |= POLLOUT;
    int ready = poll(&wanted, 1, timeout_ms);
    if (ready < 0) return WAIT_INTERRUPTED;
    return ready ? WAIT_READY : WAIT_TIMED_OUT;
}

os_handle stream_handle(const struct stream *stream) {
    return stream->socket;
}
