/* The calls on a socket that Linux and macOS spell differently, for this folder's POSIX files alone. Those
 * that give a number give -1 and set errno when they fail. */
#ifndef PROTO_OS_SOCKET_POSIX_H
#define PROTO_OS_SOCKET_POSIX_H

#include "proto/base/limits.h"
#include "proto/base/slice.h"
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <sys/un.h>

/* A quiet connection is probed, and given up after about 25 seconds with no answer. */
#define SOCKET_QUIET_SECONDS 10
#define SOCKET_PROBE_SECONDS 5
#define SOCKET_PROBES 3
#define SOCKET_DEAD_AFTER_SECONDS (SOCKET_QUIET_SECONDS + SOCKET_PROBES * SOCKET_PROBE_SECONDS)

/* The TCP option for how long it may be quiet. */
extern const int socket_quiet_option;

/* Gives the connection up when sent data has gone unacknowledged for as long. */
void socket_limit_retries(int fd);

/* A stream socket that never blocks, and that no child program inherits. */
int socket_open(int family);

/* Makes a file that only its owner can connect to, whatever the umask. */
int socket_bind_private(int fd, const struct sockaddr_un *name);

/* Raises no SIGPIPE, and gives EAGAIN while the connection is being made. */
ssize_t socket_send(int fd, slice bytes);

/* Who is at the other end of a local socket. */
int socket_peer_user(int fd, uid_t *user);
pid_t socket_peer_process(int fd);

/* Also turns on immediate sending. */
static inline void socket_keep_alive(int fd) {
    const int settings[][3] = {
        {IPPROTO_TCP, TCP_NODELAY, 1},
        {SOL_SOCKET, SO_KEEPALIVE, 1},
        {IPPROTO_TCP, socket_quiet_option, SOCKET_QUIET_SECONDS},
        {IPPROTO_TCP, TCP_KEEPINTVL, SOCKET_PROBE_SECONDS},
        {IPPROTO_TCP, TCP_KEEPCNT, SOCKET_PROBES},
    };
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        setsockopt(fd, settings[i][0], settings[i][1], &settings[i][2], sizeof(int));
}

#endif
