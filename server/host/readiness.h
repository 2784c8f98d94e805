/* Tells the loop when a handle of proto/os is ready: a descriptor that has input, or on Windows an object
 * that is signalled and resets itself. Zero-initialise one. */
#ifndef HOST_READINESS_H
#define HOST_READINESS_H

#include "proto/os/handle.h"
#include <uv.h>

enum readiness_kind { READY_FOR_INPUT, READY_FOR_URGENT_INPUT };

struct readiness {
    union {
        uv_poll_t poll;
        uv_async_t async;
    };
    void *wait; /* on Windows */
    void (*on_ready)(void *context);
    void *context;
    bool is_started;
};

/* Borrows the handle until readiness_stop. Returns 0, or a libuv error. */
int readiness_start(struct readiness *readiness, uv_loop_t *loop, os_handle handle, enum readiness_kind kind,
                    void (*on_ready)(void *context), void *context);

/* Also if it never started. It must last until the loop has ended. */
void readiness_stop(struct readiness *readiness);

#endif
