#include "server/host/offload.h"

static void work(uv_work_t *request) {
    config_task_run(request->data);
}

static void on_worked(uv_work_t *request, int status) {
    (void)status;
    config_task_return(request->data);
}

void offload_task(struct config_task *task, void *context) {
    struct offload *offload = context;
    offload->request.data = task;
    uv_queue_work(offload->loop, &offload->request, work, on_worked);
}
