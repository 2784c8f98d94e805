#include "server/service/core/instance.h"

#include "server/service/core/turn.h"
#include "server/store/revisions.h"
#include "server/store/runs.h"
#include <assert.h>
#include <inttypes.h>

/* How far the run's clock is behind the system's, if that is far; else 0. */
static int64_t far_behind_us(const struct instance *instance) {
    struct turn *turn = instance->context->turn;
    int64_t behind_us = turn->now.wall_us - (turn->now.steady_us + instance->anchor_us);
    return behind_us > DAY_US ? behind_us : 0;
}

int64_t instance_time(const struct instance *instance) {
    int64_t time_us = instance->context->turn->now.steady_us + instance->anchor_us + far_behind_us(instance);
    int64_t latest_us = instance->timeline->head.time_us;
    return time_us > latest_us ? time_us : latest_us;
}

static int64_t pending_jump_us(const struct instance *instance) {
    return instance->jump_seq == instance->timeline->head.seq ? instance->jump_us : 0;
}

int64_t instance_clock_time(const struct instance *instance) {
    if (instance->context->turn->mode != STORE_SERVE) return instance->timeline->head.time_us;
    return instance_time(instance) - far_behind_us(instance) - pending_jump_us(instance);
}

static void schedule_at(struct instance *instance, int64_t deadline_us) {
    if (instance->context->turn->mode != STORE_SERVE) deadline_us = NO_DEADLINE;
    if (deadline_us != NO_DEADLINE) deadline_us += pending_jump_us(instance) - instance->anchor_us;
    if (deadline_us != NO_DEADLINE || instance->timer.place)
        deadlines_set(&instance->context->timers, &instance->timer, deadline_us);
}

void instance_schedule(struct instance *instance) {
    unsigned channels = ALL_CHANNELS & ~instance->refused_timeouts;
    schedule_at(instance, timeouts_deadline(instance->context->rules, &instance->timeline->head, channels));
}

void instance_check_clock(struct instance *instance) {
    int64_t behind_us = far_behind_us(instance);
    if (!behind_us) return;
    instance->anchor_us += behind_us;
    instance->jump_us = pending_jump_us(instance) + behind_us;
    instance->jump_seq = instance->timeline->head.seq;
    if (instance->misdated_last == instance->timeline->head.seq) return;
    instance->misdated_first = instance->misdated_last + 1;
    instance->misdated_last = instance->timeline->head.seq;
    instance->misdated_by_us = behind_us;
    logger_write(&instance->context->turn->logger, LOG_WARNING,
                 "The system's clock has moved %" PRId64 " days ahead, and the instance '%s' follows it. Its "
                 "events from seq %" PRId64 " to %" PRId64 " keep their earlier dates.",
                 behind_us / DAY_US, instance->name.text, instance->misdated_first, instance->misdated_last);
}

void instance_note_use(struct instance *instance) {
    chain_add(&instance->context->used, &instance->in_used);
}

enum step_status instance_step(struct instance *instance, struct flow_command *command,
                               const struct step **step) {
    struct instance_context *context = instance->context;
    instance_check_clock(instance);
    command->jump_us = pending_jump_us(instance);
    *step = &context->step;
    return flow_step(context->rules, &instance->timeline->head, command, instance_time(instance),
                     &context->step);
}

static void append_step(struct instance_context *context, struct timeline *timeline) {
    const struct step *step = &context->step;
    struct turn *turn = context->turn;
    for (size_t i = 0; i < step_event_count(step); i++)
        store_append(turn->store, timeline, &step_events(step)[i]);
    if (amends_any(&step->amends)) store_amend(turn->store, timeline, &step->amends);
    turn->events += step_event_count(step);
}

void instance_take_step(struct instance *instance) {
    struct instance_context *context = instance->context;
    append_step(context, instance->timeline);
    const struct step *step = &context->step;
    if (!step_event_count(step)) return;
    chain_add(&context->changed, &instance->in_changed);
    for (size_t i = 0; instance->reported_timeouts && i < step_event_count(step); i++)
        instance->reported_timeouts &= ~(1U << step_events(step)[i].channel);
    instance->refused_timeouts = 0;
    schedule_at(instance, step->deadline_us);
}

int instance_start_run(struct instance *instance, const struct flow_command *command, slice label) {
    struct turn *turn = instance->context->turn;
    assert(command->kind == COMMAND_NEW_RUN || command->kind == COMMAND_EMPTY_RUN);
    const struct state *head = &instance->timeline->head;
    instance_check_clock(instance);
    /* A new run follows the system's clock again, but not for mere jitter between the two clocks. */
    int64_t time_us = turn->now.wall_us;
    if (time_us < head->time_us && head->time_us - time_us < SECOND_US) time_us = head->time_us;
    if (flow_step(instance->context->rules, head, command, time_us, &instance->context->step)) return -1;
    instance->anchor_us = time_us - turn->now.steady_us;
    struct run run = {.run = head->run + 1,
                      .first_seq = head->seq + 1,
                      .time_us = time_us,
                      .label = label,
                      .source = command->source};
    runs_add(turn->store, instance->timeline, &run);
    instance_take_step(instance);
    return 0;
}

struct timeline *instance_write_timeline(struct instance_context *context, slice name, slice source,
                                         int64_t revision) {
    struct store *store = context->turn->store;
    int64_t now_us = context->turn->now.wall_us;
    struct state empty = {.run = 1, .time_us = now_us};
    struct flow_command start = {.kind = COMMAND_START, .source = source};
    if (flow_step(context->rules, &empty, &start, now_us, &context->step)) {
        store_fail_memory(store);
        return NULL;
    }
    struct timeline *timeline = store_add_timeline(store, name, &empty);
    if (!timeline) return NULL;
    runs_add(store, timeline, &(struct run){.run = 1, .first_seq = 1, .time_us = now_us, .source = source});
    revisions_adopt(store, timeline, 0, revision);
    append_step(context, timeline);
    return timeline;
}

void instance_append(struct instance *instance, struct event *event) {
    struct turn *turn = instance->context->turn;
    instance_check_clock(instance);
    event->run = instance->timeline->head.run;
    event->time_us = instance_time(instance);
    event->details.jump_us = pending_jump_us(instance);
    store_append(turn->store, instance->timeline, event);
    instance->refused_timeouts = instance->reported_timeouts = 0;
    instance_schedule(instance);
    chain_add(&instance->context->changed, &instance->in_changed);
    turn->events++;
}

struct marker instance_mark(struct instance *instance, slice text, slice source) {
    const struct timeline *timeline = instance->timeline;
    struct marker marker = {.seq = timeline->head.seq,
                            .run = timeline->head.run,
                            .time_us = instance_time(instance),
                            .text = text,
                            .source = source};
    marker.id = markers_add(instance->context->turn->store, timeline, &marker);
    instance->last_marker = marker.id;
    chain_add(&instance->context->noted, &instance->in_noted);
    return marker;
}

bool instance_add_refusal(struct instance *instance, const struct refusal *refusal, int channel) {
    struct instance_context *context = instance->context;
    bool is_changed = instance->in_changed.next != NULL;
    context->turn->meters.totals[METER_REFUSALS]++;
    if (refusal->is_redundant) context->turn->meters.totals[METER_REDUNDANT]++;
    return refusal_log_add(&context->refusals, &instance->refusals, refusal, channel, is_changed);
}

void instance_store_refusals(struct instance *instance) {
    refusal_log_hasten(&instance->context->refusals, &instance->refusals);
    turn_commit(instance->context->turn);
}

int instance_event(const struct instance *instance, const struct block *block, const struct record *record,
                   struct event *event) {
    if (store_event(instance->context->turn->store, block, record, event)) return -1;
    event->instance = name_slice(&instance->name);
    event->from = rules_spell(instance->context->rules, event->from);
    event->to = rules_spell(instance->context->rules, event->to);
    return 0;
}

int64_t instance_batch_end(const struct instance *instance, int64_t seq) {
    const struct block *block = NULL;
    for (int64_t start = seq; seq < instance->timeline->head.seq; seq++) {
        if (!block || seq == block_last(block))
            block = store_block(instance->context->turn->store, instance->timeline, seq + 1);
        if (!block) return -1;
        const struct record *next = &block->records[seq + 1 - block_first(block)];
        if (!next->batch || next->batch > start) break;
    }
    return seq;
}
