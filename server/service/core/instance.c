#include "proto/base/suggest.h"
#include "server/service/sessions/call.h"
#include "server/store/revisions.h"
#include "server/store/runs.h"
#include <inttypes.h>
#include <stdlib.h>

struct instance *instance_adopt(struct service *service, struct timeline *timeline) {
    struct instance *instance = calloc(1, sizeof *instance);
    if (instance) instance->name = timeline->name;
    if (!instance || !table_put(&service->instance_index, name_slice(&instance->name), instance)) {
        free(instance);
        return NULL;
    }
    /* If the clock was set back while we were down, the run goes on from its last event. */
    int64_t start =
        service->now.wall_us > timeline->head.time_us ? service->now.wall_us : timeline->head.time_us;
    instance->anchor_us = start - service->now.steady_us;
    if (start - service->now.wall_us > DAY_US && service->options.store.mode == STORE_SERVE)
        service_log(service, LOG_WARNING,
                    "The instance '%s' is dated %" PRId64
                    " days ahead of the system's clock, and time never goes back "
                    "within a run. If the clock is right, 'gameflow reset' starts a run that follows it.",
                    instance->name.text, (start - service->now.wall_us) / DAY_US);
    instance->misdated_last = timeline->head.seq;
    instance->timeline = timeline;
    instance->published_seq = timeline->head.seq;
    chain_init(&instance->subscriptions);
    chain_init(&instance->worlds);
    chain_add(&service->instances, &instance->in_all);
    return instance;
}

int instances_load(struct service *service, struct fault *fault) {
    for (struct timeline *timeline = store_timelines(service->store); timeline; timeline = timeline->next)
        if (!instance_adopt(service, timeline)) return FAULT(fault, "Out of memory.");
    return 0;
}

void instance_free(struct instance *instance) {
    chain_remove(&instance->in_all);
    chain_remove(&instance->in_changed);
    for (size_t i = 0; instance->refusals && i < LIMIT_REFUSALS; i++) buffer_free(&instance->refusals[i]);
    free(instance->refusals);
    free(instance);
}

static void append_step(struct service *service, struct timeline *timeline) {
    const struct step *step = &service->step;
    for (size_t i = 0; i < step_event_count(step); i++)
        store_append(service->store, timeline, &step_events(step)[i]);
    store_amend(service->store, timeline, &step->amends);
    service->turn_events += step_event_count(step);
}

static struct timeline *write_new_timeline(struct service *service, slice name, slice source) {
    struct store *store = service->store;
    int64_t now_us = service->now.wall_us;
    struct state empty = {.run = 1, .time_us = now_us};
    struct flow_command start = {.kind = COMMAND_START, .source = source};
    if (flow_step(&service->config->rules, &empty, &start, now_us, &service->step)) {
        store_fail_memory(store);
        return NULL;
    }
    struct timeline *timeline = store_add_timeline(store, name, &empty);
    if (!timeline) return NULL;
    runs_add(store, timeline, &(struct run){.run = 1, .first_seq = 1, .time_us = now_us, .source = source});
    revisions_adopt(store, timeline, 0, service->revision);
    append_step(service, timeline);
    return timeline;
}

static enum rpc_error create(struct call *call, slice name) {
    struct service *service = call->service;
    if (service->instance_index.count >= LIMIT_INSTANCES)
        return REFUSE(
            call, RPC_LIMIT,
            "The daemon has its limit of %d instances. Delete one: gameflow instances --delete NAME.",
            LIMIT_INSTANCES);
    service_commit(service);
    /* A timeline is left without an instance if memory ran out the last time. */
    struct timeline *timeline = store_timelines(service->store);
    while (timeline && !slice_equal(name_slice(&timeline->name), name)) timeline = timeline->next;
    if (!timeline) timeline = write_new_timeline(service, name, name_slice(&call->session->name));
    if (service_commit(service) || !timeline) return call_storage_error(call);
    call->instance = instance_adopt(service, timeline);
    if (!call->instance) return REFUSE_NO_MEMORY(call);
    call->instance->misdated_last = 0; /* its first events too are dated by today's clock */
    return RPC_OK;
}

enum rpc_error instance_refuse_missing(struct call *call, slice name) {
    struct suggestion nearest = suggest_for(name);
    CHAIN_EACH (link, &call->service->instances)
        suggest_consider(&nearest, name_slice(&CHAIN_ITEM(link, struct instance, in_all)->name));
    return REFUSE(call, RPC_NOT_FOUND, "There is no instance '%.*s'.%s 'gameflow instances' lists them.",
                  SLICE_ARG(name), suggest_hint(&nearest));
}

enum rpc_error instance_attach(struct call *call) {
    struct session *session = call->session;
    struct service *service = call->service;
    call->instance = session->instance;
    if (call->instance) return RPC_OK;
    bool named = session->instance_name.len > 0;
    slice name = named ? name_slice(&session->instance_name) : slice_of(DEFAULT_INSTANCE);
    call->instance = table_find(&service->instance_index, name);
    if (!named && service->options.store.mode == STORE_READ_ONLY && service->instance_index.count == 1)
        call->instance = CHAIN_ITEM(service->instances.next, struct instance, in_all);
    enum rpc_error error = RPC_OK;
    if (!call->instance) {
        bool may_create = !session_may_write(call) && !session->must_exist;
        error = may_create ? create(call, name) : instance_refuse_missing(call, name);
    }
    session->instance = call->instance;
    return error;
}

void instances_end_replay(struct session *session) {
    if (!session->has_replayed) return;
    CHAIN_EACH (link, &session->service->instances) {
        struct instance *instance = CHAIN_ITEM(link, struct instance, in_all);
        if (instance->replayer == session) instance->replayer = NULL;
    }
}

/* How far the run's clock is behind the system's, if that is far; else 0. */
static int64_t far_behind_us(const struct service *service, const struct instance *instance) {
    int64_t behind_us = service->now.wall_us - (service->now.steady_us + instance->anchor_us);
    return behind_us > DAY_US ? behind_us : 0;
}

int64_t instance_time(const struct service *service, const struct instance *instance) {
    int64_t time_us = service->now.steady_us + instance->anchor_us + far_behind_us(service, instance);
    int64_t latest_us = instance->timeline->head.time_us;
    return time_us > latest_us ? time_us : latest_us;
}

void instance_check_clock(struct service *service, struct instance *instance) {
    int64_t behind_us = far_behind_us(service, instance);
    if (!behind_us) return;
    instance->anchor_us += behind_us;
    if (instance->misdated_last == instance->timeline->head.seq) return;
    instance->misdated_first = instance->misdated_last + 1;
    instance->misdated_last = instance->timeline->head.seq;
    instance->misdated_by_us = behind_us;
    service_log(service, LOG_WARNING,
                "The system's clock has moved %" PRId64 " days ahead, and the instance '%s' follows it. Its "
                "events from seq %" PRId64 " to %" PRId64 " keep their earlier dates.",
                behind_us / DAY_US, instance->name.text, instance->misdated_first, instance->misdated_last);
}

int instance_step(struct service *service, struct instance *instance, const struct flow_command *command) {
    instance_check_clock(service, instance);
    return flow_step(&service->config->rules, &instance->timeline->head, command,
                     instance_time(service, instance), &service->step);
}

void instance_take_step(struct service *service, struct instance *instance) {
    append_step(service, instance->timeline);
    if (step_event_count(&service->step)) chain_add(&service->changed_instances, &instance->in_changed);
}

void instance_append(struct service *service, struct instance *instance, struct event *event) {
    instance_check_clock(service, instance);
    event->run = instance->timeline->head.run;
    event->time_us = instance_time(service, instance);
    store_append(service->store, instance->timeline, event);
    chain_add(&service->changed_instances, &instance->in_changed);
    service->turn_events++;
}

int instance_start_run(struct service *service, struct instance *instance, const struct flow_command *command,
                       slice label) {
    const struct state *head = &instance->timeline->head;
    instance_check_clock(service, instance);
    /* A new run follows the system's clock again, but not for mere jitter between the two clocks. */
    int64_t time_us = service->now.wall_us;
    if (time_us < head->time_us && head->time_us - time_us < SECOND_US) time_us = head->time_us;
    if (flow_step(&service->config->rules, head, command, time_us, &service->step)) return -1;
    instance->anchor_us = time_us - service->now.steady_us;
    struct run run = {.run = head->run + 1,
                      .first_seq = head->seq + 1,
                      .time_us = time_us,
                      .label = label,
                      .source = command->source};
    runs_add(service->store, instance->timeline, &run);
    instance_take_step(service, instance);
    return 0;
}

int instance_event(struct service *service, const struct instance *instance, const struct block *block,
                   const struct record *record, struct event *event) {
    if (store_event(service->store, block, record, event)) return -1;
    event->instance = name_slice(&instance->name);
    event->from = rules_spell(&service->config->rules, event->from);
    event->to = rules_spell(&service->config->rules, event->to);
    return 0;
}

int64_t instance_batch_end(struct service *service, const struct instance *instance, int64_t seq) {
    const struct block *block = NULL;
    for (int64_t start = seq; seq < instance->timeline->head.seq; seq++) {
        if (!block || seq == block_last(block))
            block = store_block(service->store, instance->timeline, seq + 1);
        if (!block) return -1;
        const struct record *next = &block->records[seq + 1 - block_first(block)];
        if (!next->batch || next->batch > start) break;
    }
    return seq;
}
