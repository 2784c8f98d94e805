#include "server/service/sessions/config_query.h"

#include "server/service/sessions/sessions.h"
#include <stdlib.h>

#define STEPS_IN_AN_EFFORT 4

enum stage { STAGE_QUEUED, STAGE_RUNNING, STAGE_DONE };

/* While it runs, the other thread owns all from `query` on. */
struct config_task {
    struct job job;
    enum stage stage;
    struct sessions *sessions;
    struct session *session; /* NULL if it closed while the task ran */
    struct chain in_queue;

    struct config_query query;
    struct config *config;
    const struct wire_method *signature; /* NULL if it is part of another job */
    struct buffer request, out;
    enum rpc_error error;
    struct fault fault;
};

void config_query_clear(struct config_query *query) {
    state_texts_free(&query->texts);
    config_files_free(&query->files);
    buffer_free(&query->lines);
    config_free(query->loaded);
    diagnostics_free(&query->diagnostics);
}

void config_task_free(struct config_task *task) {
    task->session = NULL;
    if (task->stage == STAGE_RUNNING) return;
    task->sessions->config_tasks->bytes -= task->request.len;
    chain_remove(&task->in_queue);
    config_query_clear(&task->query);
    config_free(task->config);
    buffer_free(&task->request);
    buffer_free(&task->out);
    free(task);
}

static void free_task(struct job *job) {
    config_task_free((struct config_task *)job);
}

void config_task_run(struct config_task *task) {
    if (!task->signature) {
        task->query.work(NULL, &task->query);
        return;
    }
    msgpack_zone zone;
    msgpack_object message;
    struct call call = {.config = task->config,
                        .zone = &zone,
                        .signature = task->signature,
                        .out = &task->out,
                        .error = &task->fault};
    slice frame = buffer_slice(&task->request);
    task->error = REFUSE_NO_MEMORY(&call);
    if (!msgpack_zone_init(&zone, MSGPACK_ZONE_CHUNK_SIZE)) return;
    if (request_unpack(frame, &zone, &message))
        task->error = call_bind(&call, object_at(&message, object_count(&message) - 1));
    if (!task->error) task->error = task->query.work(&call, &task->query);
    msgpack_zone_destroy(&zone);
}

static void start_next(struct sessions *sessions) {
    if (sessions->config_tasks->running || chain_is_empty(&sessions->config_tasks->waiting)) return;
    struct config_task *task =
        CHAIN_ITEM(chain_take(&sessions->config_tasks->waiting), struct config_task, in_queue);
    task->stage = STAGE_RUNNING;
    sessions->config_tasks->running = true;
    sessions->options->offload(task, sessions->options->offload_context);
}

void config_task_return(struct config_task *task) {
    struct sessions *sessions = task->sessions;
    task->stage = STAGE_DONE;
    if (task->session) {
        task->session->job->asleep = false;
        chain_add(&sessions->busy, &task->session->in_busy);
    } else {
        config_task_free(task);
    }
    sessions->config_tasks->running = false;
    start_next(sessions);
}

static enum rpc_error collect(struct job *job, struct call *call, bool *done) {
    struct config_task *task = (struct config_task *)job;
    *done = task->stage == STAGE_DONE;
    if (!*done) return RPC_OK;
    if (task->error) return REFUSE(call, task->error, "%s", task->fault.message);
    call_answer_with(call, &task->out);
    return task->query.finish ? task->query.finish(call, &task->query) : RPC_OK;
}

static enum rpc_error send_away(struct call *call, const struct config_query *query) {
    struct sessions *sessions = call->sessions;
    if (sessions->config_tasks->bytes + call->frame.len > LIMIT_UNFINISHED_INPUT)
        return REFUSE(
            call, RPC_LIMIT,
            "Requests that wait to be worked on have reached the limit of 64 MiB. Try again shortly.");
    struct buffer request = {0};
    buffer_add_slice(&request, call->frame);
    struct config_task *task = request.failed ? NULL : malloc(sizeof *task);
    if (!task) {
        buffer_free(&request);
        return REFUSE_NO_MEMORY(call);
    }
    *task = (struct config_task){.job = {.step = collect, .free = free_task, .asleep = true},
                                 .sessions = sessions,
                                 .session = call->session,
                                 .query = *query,
                                 .config = config_share((struct config *)call->config),
                                 .signature = call->signature,
                                 .request = request};
    call->session->job = &task->job;
    sessions->config_tasks->bytes += request.len;
    chain_add(&sessions->config_tasks->waiting, &task->in_queue);
    start_next(sessions);
    return RPC_OK;
}

bool config_query_would_wait(const struct call *call, size_t cost) {
    return cost > CONFIG_QUERY_SHORT && call->sessions->options->offload;
}

enum rpc_error config_query_run(struct call *call, struct config_query *query, size_t cost) {
    if (config_query_would_wait(call, cost)) {
        enum rpc_error refused = send_away(call, query);
        if (refused) config_query_clear(query);
        return refused;
    }
    enum rpc_error error = query->work(call, query);
    if (!error && query->finish) error = query->finish(call, query);
    config_query_clear(query);
    call->effort += cost / STEPS_IN_AN_EFFORT;
    return error;
}

struct config_task *config_task_start(struct call *call, struct config_query *query) {
    struct sessions *sessions = call->sessions;
    struct config_task *task = malloc(sizeof *task);
    if (!task) return NULL;
    *task = (struct config_task){.sessions = sessions, .session = call->session, .query = *query};
    *query = (struct config_query){.revision = query->revision};
    if (sessions->options->offload) {
        chain_add(&sessions->config_tasks->waiting, &task->in_queue);
        start_next(sessions);
    } else {
        config_task_run(task);
        task->stage = STAGE_DONE;
    }
    return task;
}

struct config_query *config_task_result(struct config_task *task) {
    return task->stage == STAGE_DONE ? &task->query : NULL;
}
