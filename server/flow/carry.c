#include "server/flow/carry.h"

static slice carry_tag(struct stepping *stepping, int channel, slice tag) {
    return stepping_keep_tag(stepping, judge_carry_over(stepping->rules, channel, tag));
}

/* Without what now lies outside the channel. Where redirects have made two states one, it is unwound, as if
 * the game had gone the same way under these rules. */
static slice carry_stack(struct stepping *stepping, int channel, slice stack, slice current) {
    struct blobs *blobs = &stepping->step->blobs;
    for (struct stack_entry entry; stack_next(&stack, &entry);) {
        slice state = rules_spell(stepping->rules, judge_carry_over(stepping->rules, channel, entry.state));
        if (entry.state.len && !state.len) continue;
        entry.state = state;
        stack_unwind(&blobs->stack, state);
        stack_add(&blobs->stack, &entry);
    }
    stack_unwind(&blobs->stack, current);
    return blobs_take(blobs, &blobs->stack);
}

static bool has_place(struct stepping *stepping, slice tag) {
    struct verdict *verdict = &stepping->step->verdict;
    slice to = rules_redirect(stepping->rules, tag);
    name_set(&verdict->to, to);
    verdict->given = tag;
    verdict->known = rules_find(stepping->rules, to);
    return !tag.len || judge_place(stepping->rules, verdict);
}

static bool restore_channel(struct stepping *stepping, int channel) {
    struct step *step = stepping->step;
    const struct state *saved = stepping->command->saved;
    const struct channel_state *own = &saved->channels[channel];
    verdict_begin(&step->verdict, channel, stepping_keep_tag(stepping, step->after.channels[channel].state));
    step->verdict.op = OP_RESTORE;
    slice rest = own->stack;
    for (struct stack_entry entry; stack_next(&rest, &entry);)
        if (!has_place(stepping, entry.state)) return false;
    if (!has_place(stepping, own->state)) return false;
    struct event *event =
        stepping_add(stepping, channel, KIND_FORCE, carry_tag(stepping, channel, own->state));
    if (!event) return false;
    struct event_details *details = &event->details;
    event->via = VIA_RESTORE;
    details->has_previous = details->has_stack = true;
    details->previous = carry_tag(stepping, channel, own->previous);
    if (details->previous.len) details->previous_data = own->previous_data;
    if (event->to.len) details->data = own->data;
    details->stack = carry_stack(stepping, channel, own->stack, event->to);
    details->elapsed_us = state_elapsed(saved, channel, saved->time_us);
    stepping_apply(stepping, event);
    return true;
}

void carry_restore(struct stepping *stepping) {
    const struct flow_command *command = stepping->command;
    struct verdict *verdict = &stepping->step->verdict;
    bool is_sound = true;
    stepping_begin_move(stepping);
    for (int channel = 0; channel < CHANNEL_COUNT && is_sound; channel++)
        if (command->channels >> channel & 1) is_sound = restore_channel(stepping, channel);
    if (is_sound && (command->force || stepping_check_conditions(stepping))) {
        stepping_end_move(stepping, false);
        return;
    }
    stepping_drop_move(stepping);
    if (!verdict->condition) return;
    verdict->channel = verdict->holder;
    verdict->from = stepping_keep_tag(stepping, stepping->before->channels[verdict->holder].state);
    name_set(&verdict->to, verdict->holder_state);
}

static void rename_channel(struct stepping *stepping, int channel) {
    struct step *step = stepping->step;
    const struct channel_state *own = &step->after.channels[channel];
    const struct known_tag *initial = stepping->rules->channels[channel].initial;
    slice to = carry_tag(stepping, channel, own->state);
    bool is_same_state = to.len > 0;
    if (!is_same_state && initial) to = initial->name;
    if (slice_equal_fold(to, own->state)) return;
    struct event *event = stepping_add(stepping, channel, own->state.len ? KIND_RENAME : KIND_INITIAL, to);
    if (!event) return;
    if (is_same_state) event->details.data = blobs_copy(&step->blobs, own->data);
    slice stack = NO_SLICE;
    if (event->kind == KIND_RENAME) stack = carry_stack(stepping, channel, own->stack, to);
    stepping_give_stack(stepping, event, stack);
    stepping_apply(stepping, event);
}

void carry_adopt_rules(struct stepping *stepping) {
    struct step *step = stepping->step;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) rename_channel(stepping, channel);
    struct state carried = step->after;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        struct channel_state *own = &carried.channels[channel];
        own->previous = carry_tag(stepping, channel, own->previous);
        own->stack = carry_stack(stepping, channel, own->stack, own->state);
    }
    struct states states = states_of(&carried);
    state_hold(&carried, conditions_held(stepping->rules, &states), stepping_now(stepping));
    state_find_amends(&step->after, &carried, &step->amends);
    state_amend(&step->after, &step->amends);
}
