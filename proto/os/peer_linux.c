#include "proto/os/peer.h"

#include "proto/base/limits.h"
#include "proto/os/descriptor_posix.h"
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <string.h>

#define QUIET_SECONDS 10
#define PROBE_SECONDS 5
#define PROBES 3
#define DEAD_AFTER_MS ((QUIET_SECONDS + PROBES * PROBE_SECONDS) * 1000)

void peer_name_local(os_handle connection, char name[PEER_NAME_SIZE]) {
    struct ucred process = {0};
    getsockopt(descriptor_of(connection), SOL_SOCKET, SO_PEERCRED, &process, &(socklen_t){sizeof process});
    snprintf(name, PEER_NAME_SIZE, "pid %ld", (long)process.pid);
}

/* Returns whether it is a loopback address. */
static bool format_address(const struct sockaddr_storage *address, char name[PEER_NAME_SIZE]) {
    char host[INET6_ADDRSTRLEN] = "", port[8] = "";
    getnameinfo((const struct sockaddr *)address, sizeof *address, host, sizeof host, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    snprintf(name, PEER_NAME_SIZE, address->ss_family == AF_INET6 ? "[%s]:%s" : "%s:%s", host, port);
    return strncmp(host, "127.", 4) == 0 || strcmp(host, "::1") == 0;
}

void peer_name_remote(os_handle connection, char name[PEER_NAME_SIZE]) {
    struct sockaddr_storage address = {0};
    getpeername(descriptor_of(connection), (struct sockaddr *)&address, &(socklen_t){sizeof address});
    format_address(&address, name);
}

bool peer_name_listener(os_handle listener, char name[PEER_NAME_SIZE]) {
    struct sockaddr_storage address = {0};
    getsockname(descriptor_of(listener), (struct sockaddr *)&address, &(socklen_t){sizeof address});
    return format_address(&address, name);
}

void peer_tune(os_handle connection) {
    static const int settings[][3] = {
        {IPPROTO_TCP, TCP_NODELAY, 1},
        {SOL_SOCKET, SO_KEEPALIVE, 1},
        {IPPROTO_TCP, TCP_KEEPIDLE, QUIET_SECONDS},
        {IPPROTO_TCP, TCP_KEEPINTVL, PROBE_SECONDS},
        {IPPROTO_TCP, TCP_KEEPCNT, PROBES},
    };
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        setsockopt(descriptor_of(connection), settings[i][0], settings[i][1], &settings[i][2], sizeof(int));
}

enum peer_health peer_check(os_handle connection) {
    struct tcp_info info;
    if (getsockopt(descriptor_of(connection), IPPROTO_TCP, TCP_INFO, &info, &(socklen_t){sizeof info}) != 0)
        return PEER_WELL;
    if (!info.tcpi_unacked) return PEER_WELL;
    if (info.tcpi_retransmits && info.tcpi_last_ack_recv > DEAD_AFTER_MS) return PEER_DEAD;
    return PEER_AWAITED;
}
