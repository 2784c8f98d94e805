/* An event on the wire. */
#ifndef PROTO_WIRE_EVENT_CODEC_H
#define PROTO_WIRE_EVENT_CODEC_H

#include "proto/model/event.h"
#include "proto/wire/pack.h"
#include "proto/wire/unpack.h"

/* An unknown kind and unknown keys are written as they came. */
void event_pack(struct buffer *out, const struct event *event);

/* The event points into the object. False unless it has a known channel and texts within limits. */
bool event_unpack(const msgpack_object *object, struct event *event);

/* Reads an event's `amends`, if it has any. False unless they are channels with a text or nil each. */
bool event_unpack_amends(const msgpack_object *event, struct amends *amends);

#endif
