#include "server/flow/stepping.h"

slice stepping_keep_tag(struct stepping *stepping, slice tag) {
    const struct known_tag *known = rules_find(stepping->rules, tag);
    return known ? known->name : blobs_copy(&stepping->step->blobs, tag);
}

int64_t stepping_now(const struct stepping *stepping) {
    /* The first event takes the jump out of the clocks. */
    if (step_event_count(stepping->step)) return stepping->time_us;
    return stepping->time_us - stepping->command->jump_us;
}

struct event *stepping_add(struct stepping *stepping, int channel, enum kind kind, slice to) {
    struct step *step = stepping->step;
    const struct flow_command *command = stepping->command;
    if (step->blobs.bytes > LIMIT_MOVE_BYTES || !buffer_reserve(&step->events, sizeof(struct event)))
        return NULL;
    struct event *event = BUFFER_ITEMS(&step->events, struct event) + step_event_count(step);
    *event = (struct event){.from = step->after.channels[channel].state,
                            .to = to,
                            .source = command->source,
                            .seq = step->after.seq + 1,
                            .run = stepping->run,
                            .time_us = stepping->time_us,
                            .frame = command->frame,
                            .channel = channel,
                            .kind = kind,
                            .has_frame = command->has_frame,
                            .replayed = command->kind == COMMAND_EMPTY_RUN};
    if (!step->events.len) event->details.jump_us = command->jump_us;
    return event;
}

void stepping_apply(struct stepping *stepping, struct event *event) {
    struct step *step = stepping->step;
    if (stepping->rules->has_holds || step->after.held) {
        struct states states = states_of(&step->after);
        states.of[event->channel] = event->to;
        unsigned held = conditions_held(stepping->rules, &states);
        event->details.has_held = held != step->after.held;
        if (event->details.has_held) event->details.held = held;
    }
    step->events.len += sizeof *event;
    state_apply(&step->after, event);
}

void stepping_give_stack(struct stepping *stepping, struct event *event, slice stack) {
    if (slice_equal(stack, stepping->step->after.channels[event->channel].stack)) return;
    event->details.has_stack = true;
    event->details.stack = blobs_copy(&stepping->step->blobs, stack);
}

void stepping_begin_move(struct stepping *stepping) {
    stepping->first_event = step_event_count(stepping->step);
    if (stepping->rules->fields & FIELD_CONDITIONS) stepping->start = states_of(&stepping->step->after);
}

bool stepping_check_conditions(struct stepping *stepping) {
    if (!(stepping->rules->fields & FIELD_CONDITIONS)) return true;
    struct verdict *verdict = &stepping->step->verdict;
    struct states end = states_of(&stepping->step->after);
    verdict->condition = conditions_find_broken(stepping->rules, &stepping->start, &end, &verdict->holder);
    if (!verdict->condition) return true;
    verdict->holder_state = stepping_keep_tag(stepping, end.of[verdict->holder]);
    verdict->other_state = stepping_keep_tag(stepping, end.of[verdict->condition->channel]);
    return verdict_refuse(verdict, CODE_VALIDATION_ERROR, REASON_CONDITION);
}

void stepping_end_move(struct stepping *stepping, bool always) {
    struct event *events = BUFFER_ITEMS(&stepping->step->events, struct event);
    size_t first = stepping->first_event, end = step_event_count(stepping->step);
    if (end - first < 2 && !always) return;
    for (size_t i = first; i < end; i++) events[i].batch = events[first].seq;
}

void stepping_drop_move(struct stepping *stepping) {
    struct step *step = stepping->step;
    if (step_event_count(step) == stepping->first_event) return;
    step->events.len = stepping->first_event * sizeof(struct event);
    step->after = *stepping->before;
    for (size_t i = 0; i < stepping->first_event; i++) state_apply(&step->after, &step_events(step)[i]);
}
