/* A state as a snapshot carries it. */
#ifndef PROTO_WIRE_STATE_CODEC_H
#define PROTO_WIRE_STATE_CODEC_H
#include "proto/model/state.h"
#include "proto/wire/unpack.h"

/* The state points into the snapshot. False unless it has eight channels, and a seq and texts within limits.
 */
bool state_unpack(const msgpack_object *snapshot, struct state *state);

#endif
