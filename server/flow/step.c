#include "server/flow/step.h"

#include "server/flow/carry.h"
#include "server/flow/changes.h"
#include <assert.h>

static slice initial_state(const struct rules *rules, int channel) {
    const struct known_tag *initial = rules->channels[channel].initial;
    return initial ? initial->name : NO_SLICE;
}

static void begin_channel(struct stepping *stepping, int channel, slice initial) {
    struct event *event = stepping_add(stepping, channel, KIND_INITIAL, initial);
    if (!event) return;
    stepping_give_stack(stepping, event, NO_SLICE);
    stepping_apply(stepping, event);
}

static void start(struct stepping *stepping) {
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        slice initial = initial_state(stepping->rules, channel);
        if (initial.len) begin_channel(stepping, channel, initial);
    }
}

static void start_run(struct stepping *stepping) {
    bool is_empty = stepping->command->kind == COMMAND_EMPTY_RUN;
    stepping->run++;
    stepping_begin_move(stepping);
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        begin_channel(stepping, channel, is_empty ? NO_SLICE : initial_state(stepping->rules, channel));
    stepping_end_move(stepping, true);
}

enum step_status flow_step(const struct rules *rules, const struct state *state,
                           const struct flow_command *command, int64_t time_us, struct step *step) {
    assert(state != &step->after);
    struct stepping stepping = {.rules = rules,
                                .before = state,
                                .command = command,
                                .step = step,
                                .run = state->run,
                                .time_us = time_us};
    buffer_clear(&step->events);
    blobs_clear(&step->blobs);
    verdict_begin(&step->verdict, NO_CHANNEL, NO_SLICE);
    step->after = *state;
    step->amends.channels = step->amends.detailed = 0;
    step->judged = step->failed_at = 0;
    step->has_undeclared = false;
    switch (command->kind) {
    case COMMAND_CHANGE: changes_make(&stepping); break;
    case COMMAND_TIMEOUT: changes_fire_timeout(&stepping); break;
    case COMMAND_RESTORE: carry_restore(&stepping); break;
    case COMMAND_START: start(&stepping); break;
    case COMMAND_NEW_RUN:
    case COMMAND_EMPTY_RUN: start_run(&stepping); break;
    case COMMAND_ADOPT_RULES: carry_adopt_rules(&stepping); break;
    }
    step->deadline_us = rules->timed ? timeouts_deadline(rules, &step->after, ALL_CHANNELS) : NO_DEADLINE;
    if (step->events.failed || step->blobs.kept.failed) return STEP_NO_MEMORY;
    return step->blobs.bytes > LIMIT_MOVE_BYTES ? STEP_TOO_LARGE : STEP_DONE;
}

void step_free(struct step *step) {
    buffer_free(&step->events);
    blobs_free(&step->blobs);
}
