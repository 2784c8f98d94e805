#include "server/host/peer.h"

#include <stdio.h>
#include <string.h>

#define QUIET_SECONDS 10
#define PROBE_SECONDS 5
#define PROBES 3

bool peer_format_address(const struct sockaddr_storage *address, char name[PEER_NAME_SIZE]) {
    char host[INET6_ADDRSTRLEN] = "", port[8] = "";
    getnameinfo((const struct sockaddr *)address, sizeof *address, host, sizeof host, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    snprintf(name, PEER_NAME_SIZE, address->ss_family == AF_INET6 ? "[%s]:%s" : "%s:%s", host, port);
    return strncmp(host, "127.", 4) == 0 || strcmp(host, "::1") == 0;
}

void peer_prepare(uv_handle_t *socket, char name[PEER_NAME_SIZE]) {
    uv_os_fd_t fd = -1;
    uv_fileno(socket, &fd);
    if (socket->type != UV_TCP) {
        struct ucred process = {0};
        getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &process, &(socklen_t){sizeof process});
        snprintf(name, PEER_NAME_SIZE, "pid %ld", (long)process.pid);
        return;
    }
    struct sockaddr_storage address = {0};
    uv_tcp_getpeername((uv_tcp_t *)socket, (struct sockaddr *)&address, &(int){sizeof address});
    peer_format_address(&address, name);
    uv_tcp_nodelay((uv_tcp_t *)socket, 1);
    uv_tcp_keepalive((uv_tcp_t *)socket, 1, QUIET_SECONDS);
    setsockopt(fd, IPPROTO_TCP, TCP_KEEPINTVL, &(int){PROBE_SECONDS}, sizeof(int));
    setsockopt(fd, IPPROTO_TCP, TCP_KEEPCNT, &(int){PROBES}, sizeof(int));
}

enum peer_health peer_check(const uv_tcp_t *socket) {
    uv_os_fd_t fd = -1;
    struct tcp_info info;
    uv_fileno((const uv_handle_t *)socket, &fd);
    if (getsockopt(fd, IPPROTO_TCP, TCP_INFO, &info, &(socklen_t){sizeof info}) != 0 || !info.tcpi_unacked)
        return PEER_WELL;
    return info.tcpi_retransmits && info.tcpi_last_ack_recv > (QUIET_SECONDS + PROBES * PROBE_SECONDS) * 1000
               ? PEER_DEAD
               : PEER_AWAITED;
}
