#include "proto/os/socket_posix.h"

#include <sys/stat.h>

const int socket_quiet_option = TCP_KEEPIDLE;

void socket_limit_retries(int fd) {
    setsockopt(fd, IPPROTO_TCP, TCP_USER_TIMEOUT, &(int){SOCKET_DEAD_AFTER_SECONDS * 1000}, sizeof(int));
}

int socket_open(int family) {
    return socket(family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
}

/* Linux gives the file the socket's mode. */
int socket_bind_private(int fd, const struct sockaddr_un *name) {
    if (fchmod(fd, 0600) != 0) return -1;
    return bind(fd, (const struct sockaddr *)name, sizeof *name);
}

ssize_t socket_send(int fd, slice bytes) {
    return send(fd, bytes.ptr, bytes.len, MSG_NOSIGNAL);
}

static int ask_about_peer(int fd, struct ucred *peer) {
    return getsockopt(fd, SOL_SOCKET, SO_PEERCRED, peer, &(socklen_t){sizeof *peer});
}

int socket_peer_user(int fd, uid_t *user) {
    struct ucred peer;
    if (ask_about_peer(fd, &peer) != 0) return -1;
    *user = peer.uid;
    return 0;
}

pid_t socket_peer_process(int fd) {
    struct ucred peer;
    return ask_about_peer(fd, &peer) == 0 ? peer.pid : -1;
}
