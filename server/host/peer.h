/* What the system knows of a connection's other end. */
#ifndef HOST_PEER_H
#define HOST_PEER_H

#include <stdbool.h>
#include <uv.h>

#define PEER_NAME_SIZE 64

/* Names the peer ("pid 12" or "[::1]:80"), and for TCP turns on keep-alive and immediate sending. */
void peer_prepare(uv_handle_t *socket, char name[PEER_NAME_SIZE]);

/* Returns whether it is a loopback address. */
bool peer_format_address(const struct sockaddr_storage *address, char name[PEER_NAME_SIZE]);

enum peer_health { PEER_WELL, PEER_AWAITED, PEER_DEAD };

/* Keep-alive covers only a quiet connection; this covers one with data on its way. TCP_USER_TIMEOUT would
 * too, but it also ends a live peer that has merely stopped reading, as a game in a debugger does. */
enum peer_health peer_check(const uv_tcp_t *socket);

#endif
