#include "server/host/offload.h"

static void work(uv_work_t *request) {
    errand_run(request->data);
}

static void on_worked(uv_work_t *request, int status) {
    (void)status;
    errand_return(request->data);
}

void offload_errand(struct errand *errand, void *context) {
    struct offload *offload = context;
    offload->request.data = errand;
    uv_queue_work(offload->loop, &offload->request, work, on_worked);
}
