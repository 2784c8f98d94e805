/* One change of one channel. Its texts are borrowed. */
#ifndef PROTO_MODEL_EVENT_H
#define PROTO_MODEL_EVENT_H

#include "proto/model/codes.h"

/* No time in state, or jump of a clock, is longer either way. */
#define LONGEST_ELAPSED_US ((int64_t)1 << 53)

/* Whether sums and differences of a few such times cannot overflow. */
static inline bool event_time_fits(int64_t time_us) {
    return time_us >= INT64_MIN / 4 && time_us <= INT64_MAX / 4;
}

/* What a new configuration changed right after an event. The masks have a bit for each channel. */
struct amends {
    unsigned channels; /* those with another previous state */
    slice previous[CHANNEL_COUNT];
    unsigned detailed; /* those with another stack, or whose time was stopped or started */
    struct amended {
        slice stack;
        int64_t elapsed_us; /* as of the event; below zero if it began to run much later */
        bool is_held;
    } details[CHANNEL_COUNT];
};

static inline bool amends_any(const struct amends *amends) {
    return amends->channels || amends->detailed;
}

/* What cannot be told from the state before an event. A plain one has none. */
struct event_details {
    slice data;
    slice previous, previous_data; /* if has_previous; else they are those of the state that was left */
    slice stack;                   /* if has_stack; else it stays */
    int64_t elapsed_us;            /* the new state's time goes on from here */
    int64_t jump_us;               /* the run's clock leapt so far just before, which is no time in state */
    unsigned held;                 /* if has_held: the channels whose time stands still from here on */
    bool has_previous, has_stack, has_held;
    bool asked_to_push; /* the set had `push`; no state depends on this, but a check under other rules does */
};

static inline bool details_any(const struct event_details *details) {
    if (details->has_previous || details->has_stack || details->has_held || details->asked_to_push)
        return true;
    return details->data.len || details->elapsed_us || details->jump_us;
}

struct event {
    slice instance, from, to, source;
    slice other_kind; /* the word of a KIND_OTHER */
    const void *raw;  /* the message that it was read from, if that has details or unknown keys; else NULL */
    int64_t seq, run, time_us, frame;
    int64_t batch;               /* the first seq of its parallel batch or of its move of several, or 0 */
    const struct amends *amends; /* or NULL; state_apply leaves them to state_amend */
    int channel;
    enum kind kind;
    enum via via;
    bool has_frame, replayed;
    struct event_details details;
};

slice event_kind_word(const struct event *event);

/* False for a newer peer's event that is on an unknown channel, or of an unknown kind and names no state. */
static inline bool event_moves_channel(const struct event *event) {
    if (event->channel == NO_CHANNEL) return false;
    return event->kind != KIND_OTHER || event->from.len || event->to.len;
}

/* `channels` is a bit mask. `under`, if any, must hold the event's `from` or `to`. */
bool event_matches(const struct event *event, unsigned channels, slice under);

#endif
