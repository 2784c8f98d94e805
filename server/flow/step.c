#include "server/flow/step.h"
#include <assert.h>

/* One call of flow_step. */
struct stepping {
    const struct rules *rules;
    const struct flow_command *command;
    struct step *step;
    int64_t run, time_us, batch;
};

static slice keep(struct step *step, slice text) {
    return text.len ? arena_copy(&step->texts, text) : NO_SLICE;
}

static void emit(struct stepping *stepping, int channel, enum kind kind, slice to) {
    struct step *step = stepping->step;
    const struct flow_command *command = stepping->command;
    struct event event = {.from = step->after.channels[channel].state,
                          .to = to,
                          .source = command->source,
                          .seq = step->after.seq + 1,
                          .run = stepping->run,
                          .time_us = stepping->time_us,
                          .frame = command->frame,
                          .batch = stepping->batch,
                          .channel = channel,
                          .kind = kind,
                          .has_frame = command->has_frame,
                          .replayed = command->kind == COMMAND_EMPTY_RUN};
    buffer_add(&step->events, &event, sizeof event);
    state_apply(&step->after, &event);
}

static enum kind kind_of(const struct change *change) {
    if (change->revert) return KIND_REVERT;
    return change->force ? KIND_FORCE : KIND_SET;
}

/* False if it is refused. */
static bool make_change(struct stepping *stepping, const struct change *change) {
    struct step *step = stepping->step;
    struct verdict *verdict = &step->verdict;
    judge_change(stepping->rules, &step->after, change, verdict);
    step->judged++;
    if (!verdict->known || !verdict->known->declared) step->has_undeclared = true;
    if (verdict->code == CODE_REDUNDANT_STATE && stepping->command->skip_redundant) {
        verdict_begin(verdict, change->channel, NO_SLICE);
        return true;
    }
    if (verdict->code != CODE_SUCCESS) return false;
    slice to = verdict->known ? verdict->known->name : keep(step, name_slice(&verdict->to));
    emit(stepping, change->channel, kind_of(change), to);
    return true;
}

static void make_changes(struct stepping *stepping, const struct state *before) {
    const struct flow_command *command = stepping->command;
    struct step *step = stepping->step;
    assert(command->count <= LIMIT_BATCH);
    if (!command->count) verdict_refuse(&step->verdict, CODE_INVALID_CONTEXT, REASON_EMPTY_BATCH);
    if (command->parallel) stepping->batch = before->seq + 1;
    for (size_t i = 0; i < command->count; i++) {
        if (make_change(stepping, &command->changes[i])) continue;
        step->verdict.from = keep(step, step->verdict.from);
        if (command->parallel) {
            step->events.len = 0;
            step->after = *before;
        }
        return;
    }
}

static slice initial_state(const struct rules *rules, int channel) {
    const struct known_tag *initial = rules->channels[channel].initial;
    return initial ? initial->name : NO_SLICE;
}

static void start(struct stepping *stepping) {
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        slice initial = initial_state(stepping->rules, channel);
        if (initial.len) emit(stepping, channel, KIND_INITIAL, initial);
    }
}

static void start_run(struct stepping *stepping) {
    bool is_empty = stepping->command->kind == COMMAND_EMPTY_RUN;
    stepping->run++;
    stepping->batch = stepping->step->after.seq + 1;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        emit(stepping, channel, KIND_INITIAL, is_empty ? NO_SLICE : initial_state(stepping->rules, channel));
}

static void adopt_rules(struct stepping *stepping) {
    struct step *step = stepping->step;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        slice state = step->after.channels[channel].state;
        slice to = judge_carry_over(stepping->rules, channel, state);
        if (!to.len) to = initial_state(stepping->rules, channel);
        if (!slice_equal_fold(to, state)) emit(stepping, channel, state.len ? KIND_RENAME : KIND_INITIAL, to);
    }
    struct state carried = step->after;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        slice *previous = &carried.channels[channel].previous;
        *previous = keep(step, judge_carry_over(stepping->rules, channel, *previous));
    }
    state_find_amends(&step->after, &carried, &step->amends);
    step->after = carried;
}

int flow_step(const struct rules *rules, const struct state *state, const struct flow_command *command,
              int64_t time_us, struct step *step) {
    assert(state != &step->after);
    struct stepping stepping = {
        .rules = rules, .command = command, .step = step, .run = state->run, .time_us = time_us};
    buffer_clear(&step->events);
    arena_clear(&step->texts);
    verdict_begin(&step->verdict, NO_CHANNEL, NO_SLICE);
    step->after = *state;
    step->amends.channels = 0;
    step->judged = 0;
    step->has_undeclared = false;
    step->deadline_us = STEP_NO_DEADLINE;
    switch (command->kind) {
    case COMMAND_CHANGE: make_changes(&stepping, state); break;
    case COMMAND_START: start(&stepping); break;
    case COMMAND_NEW_RUN:
    case COMMAND_EMPTY_RUN: start_run(&stepping); break;
    case COMMAND_ADOPT_RULES: adopt_rules(&stepping); break;
    }
    return step->events.failed || step->texts.failed ? -1 : 0;
}

void step_free(struct step *step) {
    buffer_free(&step->events);
    arena_free(&step->texts);
}
