#include "server/service/sessions/config_query.h"

#include <stdlib.h>

#define STEPS_IN_AN_EFFORT 4

enum stage { STAGE_QUEUED, STAGE_RUNNING, STAGE_DONE };

/* While it runs, the other thread owns all from `study` on. */
struct errand {
    struct job job;
    enum stage stage;
    struct service *service;
    struct session *session; /* NULL if it closed while the errand ran */
    struct chain in_queue;

    struct study study;
    struct config *config;
    const struct method *method;
    struct buffer request, out;
    enum rpc_error error;
    struct fault fault;
};

static void clear_study(struct study *study) {
    buffer_free(&study->lines);
    config_free(study->loaded);
    diagnostics_free(&study->diagnostics);
}

static void free_errand(struct job *job) {
    struct errand *errand = (struct errand *)job;
    errand->session = NULL;
    if (errand->stage == STAGE_RUNNING) return;
    errand->service->errand_bytes -= errand->request.len;
    chain_remove(&errand->in_queue);
    clear_study(&errand->study);
    config_free(errand->config);
    buffer_free(&errand->request);
    buffer_free(&errand->out);
    free(errand);
}

void errand_run(struct errand *errand) {
    msgpack_zone zone;
    msgpack_object message;
    struct call call = {.config = errand->config,
                        .zone = &zone,
                        .method = errand->method,
                        .out = &errand->out,
                        .error = &errand->fault};
    slice frame = buffer_slice(&errand->request);
    errand->error = REFUSE_NO_MEMORY(&call);
    if (!msgpack_zone_init(&zone, MSGPACK_ZONE_CHUNK_SIZE)) return;
    if (request_unpack(frame, &zone, &message))
        errand->error = call_bind(&call, object_at(&message, object_count(&message) - 1));
    if (!errand->error) errand->error = errand->study.work(&call, &errand->study);
    msgpack_zone_destroy(&zone);
}

static void start_next(struct service *service) {
    if (service->errand_running || chain_is_empty(&service->errands)) return;
    struct errand *errand = CHAIN_ITEM(chain_take(&service->errands), struct errand, in_queue);
    errand->stage = STAGE_RUNNING;
    service->errand_running = true;
    service->options.offload(errand, service->options.offload_context);
}

void errand_return(struct errand *errand) {
    struct service *service = errand->service;
    errand->stage = STAGE_DONE;
    errand->job.asleep = false;
    if (errand->session)
        chain_add(&service->busy, &errand->session->in_busy);
    else
        free_errand(&errand->job);
    service->errand_running = false;
    start_next(service);
}

static enum rpc_error collect(struct job *job, struct call *call, bool *done) {
    struct errand *errand = (struct errand *)job;
    *done = errand->stage == STAGE_DONE;
    if (!*done) return RPC_OK;
    if (errand->error) return REFUSE(call, errand->error, "%s", errand->fault.message);
    call_answer_with(call, &errand->out);
    return errand->study.finish ? errand->study.finish(call, &errand->study) : RPC_OK;
}

static enum rpc_error send_away(struct call *call, const struct study *study) {
    struct service *service = call->service;
    if (service->errand_bytes + call->frame.len > LIMIT_UNFINISHED_INPUT)
        return REFUSE(
            call, RPC_LIMIT,
            "Requests that wait to be worked on have reached the limit of 64 MiB. Try again shortly.");
    struct buffer request = {0};
    buffer_add_slice(&request, call->frame);
    struct errand *errand = request.failed ? NULL : malloc(sizeof *errand);
    if (!errand) {
        buffer_free(&request);
        return REFUSE_NO_MEMORY(call);
    }
    *errand = (struct errand){.job = {.step = collect, .free = free_errand, .asleep = true},
                              .service = service,
                              .session = call->session,
                              .study = *study,
                              .config = config_share(service->config),
                              .method = call->method,
                              .request = request};
    call->session->job = &errand->job;
    service->errand_bytes += request.len;
    chain_add(&service->errands, &errand->in_queue);
    start_next(service);
    return RPC_OK;
}

bool study_would_wait(const struct call *call, size_t cost) {
    return cost > STUDY_SHORT && call->service->options.offload;
}

enum rpc_error study_run(struct call *call, struct study *study, size_t cost) {
    if (study_would_wait(call, cost)) return send_away(call, study);
    enum rpc_error error = study->work(call, study);
    if (!error && study->finish) error = study->finish(call, study);
    clear_study(study);
    call->effort += cost / STEPS_IN_AN_EFFORT;
    return error;
}
