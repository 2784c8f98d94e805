/* Runs the service's errands on libuv's thread pool. */
#ifndef HOST_OFFLOAD_H
#define HOST_OFFLOAD_H

#include "server/service/service.h"
#include <uv.h>

struct offload {
    uv_loop_t *loop;
    uv_work_t request;
};

/* The service's hook; its context is a struct offload. */
void offload_errand(struct errand *errand, void *context);

#endif
