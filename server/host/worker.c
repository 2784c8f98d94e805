#include "server/host/worker.h"

#include <assert.h>

static void on_done(uv_async_t *done) {
    struct worker *worker = done->data;
    if (worker->thread) thread_join(worker->thread);
    worker->is_busy = false;
    worker->after(worker->context);
    if (worker->is_closing) worker_close(worker);
}

void worker_init(struct worker *worker, uv_loop_t *loop) {
    *worker = (struct worker){0};
    uv_async_init(loop, &worker->done, on_done);
    worker->done.data = worker;
}

static void run(void *context) {
    struct worker *worker = context;
    worker->work(worker->context);
    uv_async_send(&worker->done);
}

void worker_start(struct worker *worker, void (*work)(void *), void (*after)(void *), void *context) {
    assert(!worker->is_busy);
    worker->work = work;
    worker->after = after;
    worker->context = context;
    worker->is_busy = true;
    if (thread_start("gameflow-work", run, worker, &worker->thread)) run(worker);
}

void worker_close(struct worker *worker) {
    worker->is_closing = true;
    if (!worker->is_busy) uv_close((uv_handle_t *)&worker->done, NULL);
}
