/* An event, and its form on the wire. */
#ifndef PROTO_EVENT_H
#define PROTO_EVENT_H

#include "proto/codes.h"
#include "proto/pack.h"

struct event {
    slice instance, from, to, source;
    int64_t seq, run, time_us, frame;
    int64_t batch; /* the first seq of its parallel batch, or 0 */
    int channel;
    enum kind kind;
    bool has_frame, replayed;
};

void event_pack(struct buffer *out, const struct event *event);

/* The slices point into the object. False unless it has a channel, a known kind, and texts within limits. */
bool event_unpack(const msgpack_object *object, struct event *event);

/* `channels` is a bit mask. `under`, if any, must hold the event's `from` or `to`. */
bool event_matches(const struct event *event, unsigned channels, slice under);

#endif
