#include "proto/os/peer.h"

#include "proto/os/descriptor_posix.h"
#include "proto/os/socket_posix.h"

enum peer_health peer_check(os_handle connection) {
    struct tcp_info info;
    if (getsockopt(descriptor_of(connection), IPPROTO_TCP, TCP_INFO, &info, &(socklen_t){sizeof info}) != 0)
        return PEER_WELL;
    if (!info.tcpi_unacked) return PEER_WELL;
    if (info.tcpi_retransmits && info.tcpi_last_ack_recv > SOCKET_DEAD_AFTER_SECONDS * 1000) return PEER_DEAD;
    return PEER_AWAITED;
}
