/* An event, and its form on the wire. */
#ifndef PROTO_EVENT_H
#define PROTO_EVENT_H

#include "proto/codes.h"
#include "proto/pack.h"

/* Previous states that a new configuration changed right after an event. */
struct amends {
    unsigned channels; /* a bit mask */
    slice previous[CHANNEL_COUNT];
};

struct event {
    slice instance, from, to, source;
    slice other_kind;          /* the word of a KIND_OTHER */
    const msgpack_object *raw; /* the map that it was read from, if that has unknown keys; else NULL */
    int64_t seq, run, time_us, frame;
    int64_t batch;               /* the first seq of its parallel batch, or 0 */
    const struct amends *amends; /* or NULL; only packed */
    int channel;
    enum kind kind;
    bool has_frame, replayed;
};

slice event_kind_word(const struct event *event);

/* An unknown kind and unknown keys are written as they came. */
void event_pack(struct buffer *out, const struct event *event);

/* The event points into the object. False unless it has a known channel and texts within limits. */
bool event_unpack(const msgpack_object *object, struct event *event);

/* An event of an unknown kind that names no state leaves its channel as it is. */
static inline bool event_moves_channel(const struct event *event) {
    return event->kind != KIND_OTHER || event->from.len || event->to.len;
}

/* Reads an event's `amends`, if it has any. False unless they are channels with a text or nil each. */
bool event_unpack_amends(const msgpack_object *event, struct amends *amends);

/* `channels` is a bit mask. `under`, if any, must hold the event's `from` or `to`. */
bool event_matches(const struct event *event, unsigned channels, slice under);

#endif
