/* One change of one channel. Its texts are borrowed. */
#ifndef PROTO_MODEL_EVENT_H
#define PROTO_MODEL_EVENT_H

#include "proto/model/codes.h"

/* Previous states that a new configuration changed right after an event. */
struct amends {
    unsigned channels; /* a bit mask */
    slice previous[CHANNEL_COUNT];
};

struct event {
    slice instance, from, to, source;
    slice other_kind; /* the word of a KIND_OTHER */
    const void *raw;  /* the message that it was read from, if that has unknown keys; else NULL */
    int64_t seq, run, time_us, frame;
    int64_t batch;               /* the first seq of its parallel batch, or 0 */
    const struct amends *amends; /* or NULL; only packed */
    int channel;
    enum kind kind;
    bool has_frame, replayed;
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
