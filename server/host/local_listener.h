/* Takes the connections to a local address. Zero-initialise one. */
#ifndef HOST_LOCAL_LISTENER_H
#define HOST_LOCAL_LISTENER_H

#include "proto/os/local_socket.h"
#include "server/host/connections.h"
#include "server/host/readiness.h"

struct local_listener {
    struct local_socket socket;
    struct connections *connections;
    uv_loop_t *loop;
    uv_pipe_t pipe;
    /* On Windows, where libuv's own listener would make a pipe that others may read, even from afar. */
    os_handle event;
    struct readiness readiness;
};

/* The socket must have been claimed. Returns 0, or a libuv error. */
int local_listener_start(struct local_listener *listener, uv_loop_t *loop, struct connections *connections);

/* Also if it never started. It leaves the socket to be released. */
void local_listener_stop(struct local_listener *listener);

#endif
