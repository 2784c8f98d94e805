/* The state of the eight channels, and the only function that applies an event to it. */
#ifndef PROTO_MODEL_STATE_H
#define PROTO_MODEL_STATE_H
#include "proto/model/event.h"

/* Tags are full, and an empty one is none. */
struct channel_state {
    slice state, previous;
    int64_t since_us; /* 0 if it has never changed */
};

/* An instance after its event `seq`. It borrows its texts, so assigning one copies it; state_texts.h can make
 * it outlive them. */
struct state {
    int64_t seq, run, time_us;
    struct channel_state channels[CHANNEL_COUNT];
};

/* Needs no rules, as an event carries all that cannot be told from the state before it. The state then
 * borrows from the event. */
void state_apply(struct state *state, const struct event *event);

/* What a new configuration changes without an event. */
void state_amend(struct state *state, const struct amends *amends);

/* The amends that turn `before` into `after`, from which they borrow. */
void state_find_amends(const struct state *before, const struct state *after, struct amends *amends);

#endif
