/* Moves bytes between sockets and their sessions, and keeps their number within bounds. */
#ifndef DAEMON_CONNECTIONS_H
#define DAEMON_CONNECTIONS_H

#include "proto/base/chain.h"
#include "server/service/service.h"
#include <uv.h>

struct connections {
    struct service *service;
    struct chain all, awaiting_ack;
    size_t count, remote_count, limit;
    uv_timer_t peer_check;
    char incoming[64 * KIB];
};

/* Also raises the process's descriptor limit as far as is useful. */
void connections_init(struct connections *connections, uv_loop_t *loop, struct service *service);

/* A listener's callback. Its `data` is the struct connections. */
void connections_accept(uv_stream_t *listener, int status);

/* Sends the output of every session that is ready. */
void connections_flush(struct connections *connections);

void connections_close(struct connections *connections);

#endif
