#include "proto/model/state.h"
#include <assert.h>

static bool is_held(const struct state *state, int channel) {
    return state->held >> channel & 1;
}

/* Below zero for a time before the channel's began to run. */
static int64_t read_clock(const struct state *state, int channel, int64_t time_us) {
    int64_t clock_us = state->channels[channel].clock_us;
    return is_held(state, channel) ? clock_us : time_us - clock_us;
}

int64_t state_elapsed(const struct state *state, int channel, int64_t time_us) {
    int64_t elapsed_us = read_clock(state, channel, time_us);
    if (elapsed_us < 0 || !state->channels[channel].state.len) return 0;
    return elapsed_us < LONGEST_ELAPSED_US ? elapsed_us : LONGEST_ELAPSED_US;
}

void state_set_elapsed(struct state *state, int channel, int64_t elapsed_us, int64_t time_us) {
    state->channels[channel].clock_us = is_held(state, channel) ? elapsed_us : time_us - elapsed_us;
}

void state_hold(struct state *state, unsigned held, int64_t time_us) {
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        if (!((state->held ^ held) >> channel & 1)) continue;
        int64_t elapsed_us = state_elapsed(state, channel, time_us);
        state->held ^= 1U << channel;
        state_set_elapsed(state, channel, elapsed_us, time_us);
    }
}

static void leave_out_jump(struct state *state, int64_t jump_us, int64_t time_us) {
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        state_set_elapsed(state, channel, state_elapsed(state, channel, time_us - jump_us), time_us);
}

static void move_channel(struct channel_state *channel, const struct event *event) {
    const struct event_details *details = &event->details;
    /* A rename leaves the previous state to the amends of the configuration that caused it. */
    if (details->has_previous) {
        channel->previous = details->previous;
        channel->previous_data = details->previous_data;
    } else if (event->kind == KIND_INITIAL) {
        channel->previous = channel->previous_data = NO_SLICE;
    } else if (event->kind != KIND_RENAME) {
        channel->previous = event->from;
        channel->previous_data = channel->data;
    }
    if (details->has_stack)
        channel->stack = details->stack;
    else if (event->kind == KIND_INITIAL)
        channel->stack = NO_SLICE;
    channel->state = event->to;
    channel->data = details->data;
    channel->since_us = event->time_us;
}

void state_apply(struct state *state, const struct event *event) {
    assert(event->channel >= NO_CHANNEL && event->channel < CHANNEL_COUNT);
    const struct event_details *details = &event->details;
    state->seq = event->seq;
    state->run = event->run;
    state->time_us = event->time_us;
    state->replayed = event->replayed;
    if (details->jump_us) leave_out_jump(state, details->jump_us, event->time_us);
    if (details->has_held) state_hold(state, details->held, event->time_us);
    if (!event_moves_channel(event)) return;
    move_channel(&state->channels[event->channel], event);
    state_set_elapsed(state, event->channel, details->elapsed_us, event->time_us);
}

static void amend_details(struct state *state, int channel, const struct amended *details) {
    state->channels[channel].stack = details->stack;
    state->held &= ~(1U << channel);
    if (details->is_held) state->held |= 1U << channel;
    state_set_elapsed(state, channel, details->elapsed_us, state->time_us);
}

void state_amend(struct state *state, const struct amends *amends) {
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        struct channel_state *own = &state->channels[channel];
        if (amends->channels >> channel & 1) own->previous = amends->previous[channel];
        if (!own->previous.len) own->previous_data = NO_SLICE;
        if (amends->detailed >> channel & 1) amend_details(state, channel, &amends->details[channel]);
    }
}

static bool details_differ(const struct state *before, const struct state *after, int channel) {
    const struct channel_state *old = &before->channels[channel], *new = &after->channels[channel];
    if (!slice_equal(old->stack, new->stack) || is_held(before, channel) != is_held(after, channel))
        return true;
    return new->state.len && old->clock_us != new->clock_us;
}

void state_find_amends(const struct state *before, const struct state *after, struct amends *amends) {
    amends->channels = amends->detailed = 0;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        amends->previous[channel] = after->channels[channel].previous;
        if (!slice_equal_fold(amends->previous[channel], before->channels[channel].previous))
            amends->channels |= 1U << channel;
        if (!details_differ(before, after, channel)) continue;
        amends->detailed |= 1U << channel;
        amends->details[channel] =
            (struct amended){.stack = after->channels[channel].stack, .is_held = is_held(after, channel)};
        if (after->channels[channel].state.len)
            amends->details[channel].elapsed_us = read_clock(after, channel, after->time_us);
    }
}
