/* The local socket and the TCP ports. */
#ifndef HOST_LISTENERS_H
#define HOST_LISTENERS_H

#include "server/host/local_listener.h"

struct listeners {
    uv_loop_t *loop;
    struct connections *connections;
    const struct logger *logger;
    struct local_listener local;
    uv_tcp_t remote[4]; /* one for each address of the host name */
    size_t remote_count;
};

void listeners_init(struct listeners *listeners, uv_loop_t *loop, struct connections *connections,
                    const struct logger *logger);

/* Keeps other servers off the socket, without listening yet. */
int listeners_claim(struct listeners *listeners, const struct address *socket, struct fault *fault);

/* On the socket that was claimed. */
int listeners_start_local(struct listeners *listeners, struct fault *fault);
int listeners_start_tcp(struct listeners *listeners, const struct address *tcp, struct fault *fault);

void listeners_close(struct listeners *listeners);

#endif
