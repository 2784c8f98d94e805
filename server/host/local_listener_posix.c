#include "server/host/local_listener.h"

int local_listener_start(struct local_listener *listener, uv_loop_t *loop, struct connections *connections) {
    os_handle bound;
    os_error failure = local_socket_bind(&listener->socket, &bound);
    if (failure) return uv_translate_sys_error(failure);
    listener->loop = loop;
    uv_pipe_init(loop, &listener->pipe, 0);
    listener->pipe.data = connections;
    int error = uv_pipe_open(&listener->pipe, handle_descriptor(bound));
    if (!error) return uv_listen((uv_stream_t *)&listener->pipe, LIMIT_CONNECTIONS, connections_accept);
    handle_close(&bound);
    return error;
}

void local_listener_stop(struct local_listener *listener) {
    if (listener->loop) uv_close((uv_handle_t *)&listener->pipe, NULL);
}
