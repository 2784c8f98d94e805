/* An event on the wire. */
#ifndef PROTO_WIRE_EVENT_CODEC_H
#define PROTO_WIRE_EVENT_CODEC_H

#include "proto/wire/details_codec.h"

/* An unknown kind and unknown keys are written as they came. */
void event_pack(struct buffer *out, const struct event *event);

/* The rare keys are `via`, the details, the amends, and those that this version does not know. */
static inline bool event_has_rare_keys(const struct event *event) {
    return event->via || event->raw || event->amends || details_any(&event->details);
}

void event_pack_rare_keys(struct map map, const struct event *event);

/* The event points into the object. False unless it has a known channel and texts within limits. Its details
 * are left in `raw`. */
bool event_unpack(const msgpack_object *object, struct event *event);

/* Each reads more of an event that was just unpacked, and is false unless that is well formed. */
bool event_unpack_details(struct event *event, struct blobs *blobs);
bool event_unpack_amends(const struct event *event, struct blobs *blobs, struct amends *amends);
/* Fills in `via`, the details and the amends from `raw`. Also false if memory ran out. */
bool event_unpack_rare_keys(struct event *event, struct blobs *blobs);

#endif
