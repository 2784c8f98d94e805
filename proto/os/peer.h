/* What the system knows of the ends of a server's connection. */
#ifndef PROTO_OS_PEER_H
#define PROTO_OS_PEER_H

#include "proto/os/handle.h"

#define PEER_NAME_SIZE 64

/* Such as "pid 12". */
void peer_name_local(os_handle connection, char name[PEER_NAME_SIZE]);

/* The rest are for TCP. Such as "[::1]:80". */
void peer_name_remote(os_handle connection, char name[PEER_NAME_SIZE]);

/* Names our own end, and returns whether that is a loopback address. */
bool peer_name_listener(os_handle listener, char name[PEER_NAME_SIZE]);

/* Turns on keep-alive and immediate sending. */
void peer_tune(os_handle connection);

/* Whether the other end has closed, or this one was shut down. The socket must not block; nothing is read. */
bool peer_has_left(os_handle connection);

enum peer_health { PEER_WELL, PEER_AWAITED, PEER_DEAD };

/* Keep-alive covers only a quiet connection; this covers one with data on its way. The system's own timeout
 * would too, but it also ends a live peer that has merely stopped reading, as a game in a debugger does. */
enum peer_health peer_check(os_handle connection);

#endif
