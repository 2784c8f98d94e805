/* The Unix socket and the TCP ports. Zero-initialise to start. */
#ifndef HOST_LISTENERS_H
#define HOST_LISTENERS_H

#include "proto/os/address.h"
#include "proto/os/lock_file.h"
#include "server/host/connections.h"

struct listeners {
    struct lock_file lock;
    uv_pipe_t local;
    uv_tcp_t remote[4]; /* one for each address of the host name */
    bool has_local;
    size_t remote_count;
};

/* Makes the socket's folder, locks the path, and removes a socket that a killed daemon left there. */
int listeners_claim(struct listeners *listeners, const struct address *socket, struct fault *fault);

int listeners_start(struct listeners *listeners, uv_loop_t *loop, const struct address *socket,
                    const struct address *tcp, struct connections *connections, struct fault *fault);

void listeners_close(struct listeners *listeners);

#endif
