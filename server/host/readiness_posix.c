#include "server/host/readiness.h"

static void on_polled(uv_poll_t *poll, int status, int events) {
    (void)status, (void)events;
    const struct readiness *readiness = poll->data;
    readiness->on_ready(readiness->context);
}

int readiness_start(struct readiness *readiness, uv_loop_t *loop, os_handle handle, enum readiness_kind kind,
                    void (*on_ready)(void *context), void *context) {
    int error = uv_poll_init(loop, &readiness->poll, handle_descriptor(handle));
    if (error) return error;
    readiness->poll.data = readiness;
    readiness->on_ready = on_ready;
    readiness->context = context;
    readiness->is_started = true;
    uv_poll_start(&readiness->poll, kind == READY_FOR_INPUT ? UV_READABLE : UV_PRIORITIZED, on_polled);
    return 0;
}

void readiness_stop(struct readiness *readiness) {
    if (readiness->is_started) uv_close((uv_handle_t *)&readiness->poll, NULL);
    readiness->is_started = false;
}
