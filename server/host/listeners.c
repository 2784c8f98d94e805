#include "server/host/listeners.h"

#include "proto/os/peer.h"

void listeners_init(struct listeners *listeners, uv_loop_t *loop, struct connections *connections,
                    const struct logger *logger) {
    *listeners = (struct listeners){.loop = loop, .connections = connections, .logger = logger};
}

int listeners_claim(struct listeners *listeners, const struct address *socket, struct fault *fault) {
    return local_socket_claim(&listeners->local.socket, socket, fault);
}

int listeners_start_local(struct listeners *listeners, struct fault *fault) {
    const char *path = listeners->local.socket.address.path;
    int error = local_listener_start(&listeners->local, listeners->loop, listeners->connections);
    if (error) return FAULT(fault, "Cannot listen on %s: %s.", path, uv_strerror(error));
    logger_write(listeners->logger, LOG_INFO, "Listening on %s", path);
    return 0;
}

static int listen_on(struct listeners *listeners, const struct sockaddr *address) {
    uv_tcp_t *listener = &listeners->remote[listeners->remote_count++];
    uv_tcp_init(listeners->loop, listener);
    listener->data = listeners->connections;
    int error = uv_tcp_bind(listener, address, 0);
    if (!error) error = uv_listen((uv_stream_t *)listener, LIMIT_CONNECTIONS, connections_accept);
    if (error) return error;
    char name[PEER_NAME_SIZE];
    bool is_loopback = peer_name_listener(connections_handle_of((uv_handle_t *)listener), name);
    if (!is_loopback)
        logger_write(
            listeners->logger, LOG_WARNING,
            "%s is beyond loopback and there is no TLS: tokens and states cross the network in clear. "
            "Prefer an ssh tunnel.",
            name);
    logger_write(listeners->logger, LOG_INFO, "Listening on tcp://%s", name);
    return 0;
}

static bool is_repeat(const struct addrinfo *first, const struct addrinfo *each) {
    while (first->ai_addrlen != each->ai_addrlen ||
           memcmp(first->ai_addr, each->ai_addr, each->ai_addrlen) != 0)
        first = first->ai_next;
    return first != each;
}

/* A name may have an address of a family that this machine lacks, but a port in use is an error. */
static int listen_on_all(struct listeners *listeners, const struct addrinfo *first) {
    bool listening = false;
    int error = 0;
    for (const struct addrinfo *each = first; each; each = each->ai_next) {
        if (listeners->remote_count == COUNT_OF(listeners->remote)) break;
        if (is_repeat(first, each)) continue;
        error = listen_on(listeners, each->ai_addr);
        if (error == UV_EADDRINUSE) return error;
        if (!error) listening = true;
    }
    return listening ? 0 : error;
}

int listeners_start_tcp(struct listeners *listeners, const struct address *tcp, struct fault *fault) {
    uv_getaddrinfo_t lookup = {0};
    int error = uv_getaddrinfo(listeners->loop, &lookup, NULL, tcp->host, tcp->port,
                               &(struct addrinfo){.ai_socktype = SOCK_STREAM});
    if (!error) error = listen_on_all(listeners, lookup.addrinfo);
    uv_freeaddrinfo(lookup.addrinfo);
    if (!error) return 0;
    return FAULT(fault, "Cannot listen on %s port %s: %s. Choose another address.", tcp->host, tcp->port,
                 uv_strerror(error));
}

void listeners_close(struct listeners *listeners) {
    local_listener_stop(&listeners->local);
    for (size_t i = 0; i < listeners->remote_count; i++) uv_close((uv_handle_t *)&listeners->remote[i], NULL);
    local_socket_release(&listeners->local.socket);
}
