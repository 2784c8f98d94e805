#include "server/host/local_listener.h"

#include "proto/os/native_windows.h"

static void on_connected(void *context) {
    struct local_listener *listener = context;
    for (os_handle pipe; handle_is_open(pipe = local_socket_accept(&listener->socket));) {
        uv_file file = uv_open_osfhandle(handle_of(pipe));
        if (file < 0)
            handle_close(&pipe);
        else
            connections_adopt(listener->connections, listener->loop, file);
    }
}

int local_listener_start(struct local_listener *listener, uv_loop_t *loop, struct connections *connections) {
    listener->loop = loop;
    listener->connections = connections;
    os_error failure = local_socket_bind(&listener->socket, &listener->event);
    /* That is how Windows says that the name is taken. */
    if (failure == ERROR_ACCESS_DENIED || failure == ERROR_PIPE_BUSY) return UV_EADDRINUSE;
    if (failure) return uv_translate_sys_error(failure);
    return readiness_start(&listener->readiness, loop, listener->event, READY_FOR_INPUT, on_connected,
                           listener);
}

void local_listener_stop(struct local_listener *listener) {
    readiness_stop(&listener->readiness);
    handle_close(&listener->event);
}
