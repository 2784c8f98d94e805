/* What both ends of a TCP connection set. */
#ifndef PROTO_OS_TCP_WINDOWS_H
#define PROTO_OS_TCP_WINDOWS_H

#include "proto/os/native_windows.h"
#include <mstcpip.h>
#include <ws2tcpip.h>

/* Small messages go at once, and a dead peer is noticed after 10 quiet seconds and the system's ten probes.
 */
static inline void tcp_tune(SOCKET socket) {
    struct tcp_keepalive probing = {.onoff = TRUE, .keepalivetime = 10000, .keepaliveinterval = 1500};
    DWORD unused;
    setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, (const char *)&(BOOL){TRUE}, sizeof(BOOL));
    WSAIoctl(socket, SIO_KEEPALIVE_VALS, &probing, sizeof probing, NULL, 0, &unused, NULL, NULL);
}

#endif
