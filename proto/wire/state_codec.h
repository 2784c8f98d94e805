/* A state as a snapshot carries it. */
#ifndef PROTO_WIRE_STATE_CODEC_H
#define PROTO_WIRE_STATE_CODEC_H
#include "proto/model/state.h"
#include "proto/wire/details_codec.h"

/* The state points into the snapshot and the blobs. False unless it has eight channels, and all is within
 * limits. Times in state are read as of the snapshot's `now_us`, or without that, of its event. */
bool state_unpack(const msgpack_object *snapshot, struct blobs *blobs, struct state *state);

/* The keys of a channel's entry that tell of its data, stack and time in state. */
void state_pack_details(struct map entry, const struct state *state, int channel, int64_t time_us);

#endif
