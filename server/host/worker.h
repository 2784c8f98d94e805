/* One piece of work at a time, away from the loop. libuv's pool is not used, as its threads would outlive the
 * host, and are the program's to configure. */
#ifndef HOST_WORKER_H
#define HOST_WORKER_H

#include "proto/os/thread.h"
#include <uv.h>

struct worker {
    uv_async_t done;
    struct thread *thread;
    void (*work)(void *context), (*after)(void *context);
    void *context;
    bool is_busy, is_closing;
};

/* The loop must have a uv_async_t already, after which another cannot fail. */
void worker_init(struct worker *worker, uv_loop_t *loop);

/* `after` runs on the loop, in a later turn. If no thread can be had, the work is done at once. */
void worker_start(struct worker *worker, void (*work)(void *), void (*after)(void *), void *context);

/* The loop ends only once the work under way has been given back. */
void worker_close(struct worker *worker);

#endif
