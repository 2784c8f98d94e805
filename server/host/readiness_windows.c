#include "server/host/readiness.h"

#include "proto/os/native_windows.h"

static void on_woken(uv_async_t *async) {
    const struct readiness *readiness = async->data;
    readiness->on_ready(readiness->context);
}

/* On a thread of the system's. */
static void CALLBACK on_signalled(void *readiness, BOOLEAN timed_out) {
    (void)timed_out;
    uv_async_send(&((struct readiness *)readiness)->async);
}

int readiness_start(struct readiness *readiness, uv_loop_t *loop, os_handle handle, enum readiness_kind kind,
                    void (*on_ready)(void *context), void *context) {
    (void)kind;
    if (!readiness->is_started) {
        int error = uv_async_init(loop, &readiness->async, on_woken);
        if (error) return error;
    }
    readiness->async.data = readiness;
    readiness->on_ready = on_ready;
    readiness->context = context;
    readiness->is_started = true;
    if (RegisterWaitForSingleObject(&readiness->wait, handle_of(handle), on_signalled, readiness, INFINITE,
                                    WT_EXECUTEINWAITTHREAD))
        return 0;
    readiness->wait = NULL;
    return uv_translate_sys_error((int)GetLastError());
}

void readiness_stop(struct readiness *readiness) {
    /* This waits for a callback that is under way. */
    if (readiness->wait) UnregisterWaitEx(readiness->wait, INVALID_HANDLE_VALUE);
    if (readiness->is_started) uv_close((uv_handle_t *)&readiness->async, NULL);
    readiness->wait = NULL;
    readiness->is_started = false;
}
