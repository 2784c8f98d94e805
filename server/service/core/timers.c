#include "server/service/core/timers.h"

#include "server/service/core/outcome.h"
#include "server/service/core/turn.h"

#define INSTANCES_IN_A_TURN 32

/* Fails if memory ran out. */
static int fire(struct instance *instance, int channel) {
    struct flow_command command = {
        .kind = COMMAND_TIMEOUT, .channel = channel, .source = slice_of("timeout")};
    const struct step *step;
    if (instance_step(instance, &command, &step)) return -1;
    if (!step->verdict.code) {
        instance_take_step(instance);
        return 0;
    }
    unsigned bit = 1U << channel;
    if (!(instance->reported_timeouts & bit)) outcome_note_refusal(instance, &command);
    instance->reported_timeouts |= bit;
    instance->refused_timeouts |= bit;
    instance_schedule(instance);
    return 0;
}

static bool is_due(const struct instance *instance) {
    return instance->timer.place && instance->timer.due_us <= instance->context->turn->now.steady_us;
}

/* Stops at the first that makes a move, which may have cleared the way for a channel before it. Fails if
 * memory ran out. */
static int fire_first(struct instance *instance) {
    const struct state *head = &instance->timeline->head;
    int64_t seq = head->seq;
    for (int channel = 0; channel < CHANNEL_COUNT && head->seq == seq; channel++) {
        if (instance->refused_timeouts >> channel & 1) continue;
        int64_t deadline_us = timeout_deadline(instance->context->rules, head, channel);
        if (deadline_us <= instance_clock_time(instance) && fire(instance, channel)) return -1;
    }
    return 0;
}

void timers_fire(struct instance *instance) {
    /* A move lets the refused ones try again. Each that fires starts from zero, so this ends. */
    while (is_due(instance)) {
        int64_t seq = instance->timeline->head.seq;
        int status = fire_first(instance);
        instance_schedule(instance);
        if (!status && instance->timeline->head.seq != seq) continue;
        if (is_due(instance)) timers_back_off(instance->context);
        return;
    }
}

void timers_work(struct instance_context *context) {
    for (int i = 0; i < INSTANCES_IN_A_TURN && timers_deadline(context) <= context->turn->now.steady_us;
         i++) {
        if (context->turn->failing) store_look_again(context->turn->store);
        timers_fire(CHAIN_ITEM(deadlines_first(&context->timers), struct instance, timer));
    }
}

int64_t timers_deadline(const struct instance_context *context) {
    const struct deadline *first = deadlines_first(&context->timers);
    if (!first) return INT64_MAX;
    return first->due_us > context->retry_at_us ? first->due_us : context->retry_at_us;
}

void timers_back_off(struct instance_context *context) {
    context->retry_at_us = context->turn->now.steady_us + SECOND_US;
}
