#include "proto/os/socket_posix.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

const int socket_quiet_option = TCP_KEEPALIVE;

void socket_limit_retries(int fd) {
    static const int seconds = SOCKET_DEAD_AFTER_SECONDS;
    setsockopt(fd, IPPROTO_TCP, TCP_CONNECTIONTIMEOUT, &seconds, sizeof seconds);
    setsockopt(fd, IPPROTO_TCP, TCP_RXT_CONNDROPTIME, &seconds, sizeof seconds);
}

/* The connections that a listener accepts inherit SO_NOSIGPIPE. */
int socket_open(int family) {
    int fd = socket(family, SOCK_STREAM, 0);
    if (fd < 0) return -1;
    if (fcntl(fd, F_SETFD, FD_CLOEXEC) == 0 && fcntl(fd, F_SETFL, O_NONBLOCK) == 0 &&
        setsockopt(fd, SOL_SOCKET, SO_NOSIGPIPE, &(int){1}, sizeof(int)) == 0)
        return fd;
    int error = errno;
    close(fd);
    errno = error;
    return -1;
}

/* A socket has no mode before it has a file. That leaves no gap, as no one can connect until it listens. */
int socket_bind_private(int fd, const struct sockaddr_un *name) {
    if (bind(fd, (const struct sockaddr *)name, sizeof *name) != 0) return -1;
    return chmod(name->sun_path, 0600);
}

ssize_t socket_send(int fd, slice bytes) {
    ssize_t count = send(fd, bytes.ptr, bytes.len, 0);
    if (count >= 0 || (errno != ENOTCONN && errno != EPIPE)) return count;
    /* Neither says why. With no cause on record, the first means that it is still connecting. */
    int error = errno == ENOTCONN ? EAGAIN : EPIPE, cause = 0;
    getsockopt(fd, SOL_SOCKET, SO_ERROR, &cause, &(socklen_t){sizeof cause});
    errno = cause ? cause : error;
    return -1;
}

int socket_peer_user(int fd, uid_t *user) {
    gid_t group;
    return getpeereid(fd, user, &group);
}

pid_t socket_peer_process(int fd) {
    pid_t id;
    return getsockopt(fd, SOL_LOCAL, LOCAL_PEERPID, &id, &(socklen_t){sizeof id}) == 0 ? id : -1;
}
