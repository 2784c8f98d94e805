/* Moves bytes between sockets and their sessions, and keeps their number within bounds. */
#ifndef HOST_CONNECTIONS_H
#define HOST_CONNECTIONS_H

#include "proto/base/chain.h"
#include "proto/os/handle.h"
#include "server/host/gather.h"
#include "server/host/inlet.h"

struct connections {
    struct service *service;
    struct inlet *inlet; /* NULL unless a game is hosting */
    struct chain all, awaiting_ack, gathering;
    size_t count, remote_count, limit;
    int64_t read_at_us; /* when this turn first read something, or 0 */
    struct gather gather;
    int64_t gathering_since_us;
    uv_timer_t peer_check;
    char incoming[64 * KIB];
};

void connections_init(struct connections *connections, uv_loop_t *loop, struct service *service,
                      size_t limit);

/* A listener's callback. Its `data` is the struct connections. */
void connections_accept(uv_stream_t *listener, int status);

/* Takes over a local connection that no libuv listener accepted. */
void connections_adopt(struct connections *connections, uv_loop_t *loop, uv_file pipe);

/* Sends the output of every session that is ready. With `gather`, a flood of events for a mere listener may
 * wait up to a millisecond, to share one write with the next turns'. Returns whether it gathered one; the
 * caller must then flush without `gather` before it sleeps. */
bool connections_flush(struct connections *connections, bool gather);

void connections_close(struct connections *connections);

/* Borrows the system's handle of a connection or listener. */
os_handle connections_handle_of(const uv_handle_t *socket);

#endif
