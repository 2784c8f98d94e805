#include "server/service/core/instances.h"

#include "proto/base/limits.h"
#include "server/service/core/turn.h"
#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>

void instances_init(struct instances *instances, struct turn *turn, const struct core_listener *listener) {
    *instances = (struct instances){.context = {.turn = turn, .listener = *listener}};
    chain_init(&instances->all);
    chain_init(&instances->context.changed);
    chain_init(&instances->context.noted);
    refusal_log_init(&instances->context.refusals, turn);
}

/* If the clock was set back while we were down, the run goes on from its last event. */
static void anchor_clock(struct instance *instance) {
    const struct turn *turn = instance->context->turn;
    int64_t start = instance->timeline->head.time_us;
    if (start < turn->now.wall_us) start = turn->now.wall_us;
    instance->anchor_us = start - turn->now.steady_us;
    if (start - turn->now.wall_us > DAY_US && turn->mode == STORE_SERVE)
        logger_write(&turn->logger, LOG_WARNING,
                     "The instance '%s' is dated %" PRId64
                     " days ahead of the system's clock, and time never goes back "
                     "within a run. If the clock is right, 'gameflow reset' starts a run that follows it.",
                     instance->name.text, (start - turn->now.wall_us) / DAY_US);
}

/* Wraps a committed timeline that has had so many refusals. NULL if memory ran out. */
static struct instance *adopt(struct instances *instances, struct timeline *timeline, int64_t refusals) {
    if (!deadlines_reserve(&instances->context.timers, instances->index.count + 1)) return NULL;
    struct instance *instance = malloc(sizeof *instance);
    if (!instance) return NULL;
    *instance = (struct instance){.name = timeline->name,
                                  .context = &instances->context,
                                  .timeline = timeline,
                                  .stored_seq = timeline->head.seq,
                                  .misdated_last = timeline->head.seq};
    refusal_log_join(&instances->context.refusals, &instance->refusals, timeline, refusals);
    if (!table_put(&instances->index, name_slice(&instance->name), instance)) {
        refusal_log_leave(&instances->context.refusals, &instance->refusals);
        free(instance);
        return NULL;
    }
    anchor_clock(instance);
    chain_add(&instances->all, &instance->in_all);
    return instance;
}

int instances_load(struct instances *instances, struct fault *fault) {
    struct store *store = instances->context.turn->store;
    for (struct timeline *timeline = store_timelines(store); timeline; timeline = timeline->next) {
        struct refusal_totals refusals;
        if (refusals_read_totals(store, timeline, &refusals)) return FAULT(fault, "%s", store_error(store));
        if (!adopt(instances, timeline, refusals.total)) return FAULT(fault, "Out of memory.");
    }
    return 0;
}

static void free_instance(struct instance *instance) {
    const struct core_listener *listener = &instance->context->listener;
    if (listener->instance_ending) listener->instance_ending(listener->context, instance);
    deadlines_set(&instance->context->timers, &instance->timer, NO_DEADLINE);
    chain_remove(&instance->in_all);
    chain_remove(&instance->in_changed);
    chain_remove(&instance->in_noted);
    refusal_log_leave(&instance->context->refusals, &instance->refusals);
    free(instance);
}

void instances_free(struct instances *instances) {
    CHAIN_EACH (link, &instances->all) free_instance(CHAIN_ITEM(link, struct instance, in_all));
    table_free(&instances->index);
    step_free(&instances->context.step);
    buffer_free(&instances->context.message);
    buffer_free(&instances->context.lines);
    refusal_log_free(&instances->context.refusals);
    deadlines_free(&instances->context.timers);
}

void instances_schedule(struct instances *instances) {
    CHAIN_EACH (link, &instances->all) {
        struct instance *instance = CHAIN_ITEM(link, struct instance, in_all);
        instance->refused_timeouts = 0;
        instance_schedule(instance);
    }
}

struct instance *instances_find(const struct instances *instances, slice name) {
    return table_find(&instances->index, name);
}

enum create_status instances_create(struct instances *instances, slice name, slice source, int64_t revision,
                                    struct instance **instance) {
    assert(!instances_find(instances, name));
    struct turn *turn = instances->context.turn;
    if (instances->index.count >= LIMIT_INSTANCES) return CREATE_TOO_MANY;
    /* What others wrote has a commit of its own, so that neither can fail the other. */
    turn_commit(turn);
    /* A timeline is left without an instance if memory ran out the last time. */
    struct timeline *timeline = store_timelines(turn->store);
    while (timeline && !slice_equal(name_slice(&timeline->name), name)) timeline = timeline->next;
    if (!timeline) timeline = instance_write_timeline(&instances->context, name, source, revision);
    int status = turn_commit(turn);
    if (status || !timeline) return CREATE_NOT_STORED;
    *instance = adopt(instances, timeline, 0);
    if (!*instance) return CREATE_NO_MEMORY;
    (*instance)->misdated_last = 0; /* its first events too are dated by today's clock */
    instance_schedule(*instance);
    return CREATE_DONE;
}

int instances_delete(struct instances *instances, struct instance *instance) {
    struct turn *turn = instances->context.turn;
    /* The commit frees the timeline, so none may be left to write after it. */
    instance_store_refusals(instance);
    refusal_log_forget(&instances->context.refusals, &instance->refusals);
    store_delete_timeline(turn->store, instance->timeline);
    if (turn_commit(turn)) return -1;
    table_remove(&instances->index, name_slice(&instance->name));
    free_instance(instance);
    return 0;
}

static void settle_notes(struct instance_context *context, bool stored) {
    const struct core_listener *listener = &context->listener;
    refusal_log_settle(&context->refusals, stored);
    for (struct chain *link; (link = chain_take(&context->refusals.written));)
        chain_add(&context->noted, &CHAIN_ITEM(link, struct instance, refusals.in_written)->in_noted);
    for (struct chain *link; (link = chain_take(&context->noted));) {
        struct instance *instance = CHAIN_ITEM(link, struct instance, in_noted);
        if (!stored) continue;
        chain_add(&context->changed, &instance->in_changed);
        if (listener->notes_stored) listener->notes_stored(listener->context, instance);
    }
}

void instances_settle(struct instances *instances, bool stored) {
    const struct core_listener *listener = &instances->context.listener;
    settle_notes(&instances->context, stored);
    while (!chain_is_empty(&instances->context.changed)) {
        struct instance *instance =
            CHAIN_ITEM(chain_take(&instances->context.changed), struct instance, in_changed);
        int64_t seq = instance->stored_seq;
        instance->stored_seq = instance->timeline->head.seq;
        if (!stored) {
            instance->refused_timeouts = instance->reported_timeouts = 0;
            instance_schedule(instance);
        }
        if (stored && listener->events_stored) listener->events_stored(listener->context, instance, seq);
    }
}
