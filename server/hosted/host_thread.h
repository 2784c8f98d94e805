/* The host's whole life, on a thread of its own: whatever touches the disk, opening and closing included. */
#ifndef HOSTED_HOST_THREAD_H
#define HOSTED_HOST_THREAD_H

#include "proto/os/thread.h"
#include "server/host/host.h"
#include "server/host/inlet.h"
#include "server/hosted/log_queue.h"

struct host_thread {
    struct inlet *inlet;
    struct log_queue log;

    struct host_options options;
    bool is_logged;
    struct thread *thread;
    uv_sem_t has_opened, may_close;
    struct host *host;
    enum host_status status;
    struct fault fault;
    struct buffer errors; /* those logged while opening */
    bool is_serving;
};

/* On a zeroed struct. It returns once the host has opened, or has failed and the thread has ended. The
 * options' log is not used: with `is_logged`, lines go to the queue. */
enum host_status host_thread_start(struct host_thread *self, const struct host_options *options,
                                   bool is_logged, struct fault *fault);

/* After a start that succeeded. The inlet must be disconnected. */
void host_thread_stop(struct host_thread *self);

#endif
