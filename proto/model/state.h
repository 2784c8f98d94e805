/* The state of the eight channels, and the only function that applies an event to it. */
#ifndef PROTO_MODEL_STATE_H
#define PROTO_MODEL_STATE_H
#include "proto/model/event.h"

/* Tags are full, and an empty one is none. data.h and stack.h read the other slices. */
struct channel_state {
    slice state, previous;
    slice data, previous_data, stack;
    int64_t since_us; /* 0 if it has never changed */
    int64_t
        clock_us; /* for state_elapsed: when its time in state was zero, or while that is held, the time */
};

/* An instance after its event `seq`. It borrows its texts, so assigning one copies it; state_texts.h can make
 * it outlive them. */
struct state {
    int64_t seq, run, time_us;
    unsigned held; /* a bit for each channel whose time stands still */
    bool replayed; /* that event was */
    struct channel_state channels[CHANNEL_COUNT];
};

/* A channel's time in state, at a time of its run. */
int64_t state_elapsed(const struct state *state, int channel, int64_t time_us);
void state_set_elapsed(struct state *state, int channel, int64_t elapsed_us, int64_t time_us);

/* Stops the time of the channels in the mask, and lets that of the others run. */
void state_hold(struct state *state, unsigned held, int64_t time_us);

/* Needs no rules, as an event carries all that cannot be told from the state before it. The state then
 * borrows from the event. */
void state_apply(struct state *state, const struct event *event);

/* What a new configuration changes without an event. */
void state_amend(struct state *state, const struct amends *amends);

/* The amends that turn `before` into `after`, from which they borrow. */
void state_find_amends(const struct state *before, const struct state *after, struct amends *amends);

#endif
