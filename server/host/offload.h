/* Runs the service's tasks on libuv's thread pool. */
#ifndef HOST_OFFLOAD_H
#define HOST_OFFLOAD_H

#include "server/service/service.h"
#include <uv.h>

struct offload {
    uv_loop_t *loop;
    uv_work_t request;
};

/* The service's hook; its context is a struct offload. */
void offload_task(struct config_task *task, void *context);

#endif
