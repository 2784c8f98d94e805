/* Data, stacks and an event's other details on the wire. What is read borrows from the object and the blobs,
 * whose `kept.failed` tells if memory ran out. */
#ifndef PROTO_WIRE_DETAILS_CODEC_H
#define PROTO_WIRE_DETAILS_CODEC_H

#include "proto/model/blobs.h"
#include "proto/model/event.h"
#include "proto/wire/pack.h"
#include "proto/wire/unpack.h"

/* Nil for none. */
void data_pack(struct buffer *out, slice data);

/* NULL and nil are none. Returns NULL, or what is wrong, worded to follow "it". */
const char *data_unpack(const msgpack_object *map, struct blobs *blobs, slice *data);

/* The key `stack`, and unless they would say nothing, `stack_data` and `stack_elapsed_us`. */
void stack_pack_keys(struct map map, slice stack);

/* These are false unless the tags are well formed, and all is within its limits. What is absent is none. */
bool stack_unpack_keys(const msgpack_object *map, struct blobs *blobs, slice *stack);
bool tag_unpack(const msgpack_object *value, slice *tag);
bool elapsed_unpack(const msgpack_object *value, int64_t *elapsed_us);
bool details_unpack(const msgpack_object *event, struct blobs *blobs, struct event_details *details);

/* A list of the names of the channels in a mask. */
void channels_pack(struct buffer *out, unsigned channels);

void details_pack_keys(struct map event, const struct event_details *details);
bool details_have_key(slice key);

#endif
