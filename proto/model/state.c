#include "proto/model/state.h"
#include <assert.h>

static void move_channel(struct channel_state *channel, const struct event *event) {
    /* A rename leaves the previous state to the amends of the configuration that caused it. */
    if (event->kind == KIND_INITIAL)
        channel->previous = NO_SLICE;
    else if (event->kind != KIND_RENAME)
        channel->previous = event->from;
    channel->state = event->to;
    channel->since_us = event->time_us;
}

void state_apply(struct state *state, const struct event *event) {
    assert(event->channel >= NO_CHANNEL && event->channel < CHANNEL_COUNT);
    state->seq = event->seq;
    state->run = event->run;
    state->time_us = event->time_us;
    if (event_moves_channel(event)) move_channel(&state->channels[event->channel], event);
}

void state_amend(struct state *state, const struct amends *amends) {
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        if (amends->channels >> channel & 1) state->channels[channel].previous = amends->previous[channel];
}

void state_find_amends(const struct state *before, const struct state *after, struct amends *amends) {
    amends->channels = 0;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        amends->previous[channel] = after->channels[channel].previous;
        if (!slice_equal_fold(amends->previous[channel], before->channels[channel].previous))
            amends->channels |= 1U << channel;
    }
}
