/* Decoded MessagePack as JSON. */
#ifndef PROTO_WIRE_OBJECT_JSON_H
#define PROTO_WIRE_OBJECT_JSON_H

#include "proto/base/buffer.h"
#include <msgpack.h>

/* One line, whatever the locale. NULL, and what JSON cannot say, become null. */
void object_json(struct buffer *out, const msgpack_object *object);

#endif
