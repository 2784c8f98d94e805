/* Reads MessagePack that the frame scanner has passed. Objects point into the zone and into the bytes.
 * Every accessor takes NULL or an object of another type, and then gives an empty answer. */
#ifndef PROTO_WIRE_UNPACK_H
#define PROTO_WIRE_UNPACK_H

#include "proto/base/slice.h"
#include <msgpack.h>

/* Decodes the first value and steps over it. False if it is cut short or memory ran out. */
bool unpack_next(slice *bytes, msgpack_zone *zone, msgpack_object *object);

/* The method of a request or notification of which only the start has come; empty if it cannot be told. */
slice unpack_method(slice start, msgpack_zone *zone);

static inline bool object_is_nil(const msgpack_object *object) {
    return !object || object->type == MSGPACK_OBJECT_NIL;
}

static inline bool object_is_text(const msgpack_object *object) {
    return object && (object->type == MSGPACK_OBJECT_STR || object->type == MSGPACK_OBJECT_BIN);
}

static inline bool object_is_int(const msgpack_object *object) {
    return object && (object->type == MSGPACK_OBJECT_NEGATIVE_INTEGER ||
                      (object->type == MSGPACK_OBJECT_POSITIVE_INTEGER && object->via.u64 <= INT64_MAX));
}

static inline bool object_is_float(const msgpack_object *object) {
    return object && (object->type == MSGPACK_OBJECT_FLOAT32 || object->type == MSGPACK_OBJECT_FLOAT64);
}

static inline bool object_is_array(const msgpack_object *object) {
    return object && object->type == MSGPACK_OBJECT_ARRAY;
}

static inline bool object_is_map(const msgpack_object *object) {
    return object && object->type == MSGPACK_OBJECT_MAP;
}

static inline slice object_text(const msgpack_object *object) {
    if (!object_is_text(object)) return NO_SLICE;
    if (object->type == MSGPACK_OBJECT_BIN) return (slice){object->via.bin.ptr, object->via.bin.size};
    return (slice){object->via.str.ptr, object->via.str.size};
}

static inline int64_t object_int(const msgpack_object *object) {
    return object_is_int(object) ? object->via.i64 : 0;
}

static inline bool object_bool(const msgpack_object *object) {
    return object && object->type == MSGPACK_OBJECT_BOOLEAN && object->via.boolean;
}

static inline size_t object_count(const msgpack_object *array) {
    return object_is_array(array) ? array->via.array.size : 0;
}

static inline const msgpack_object *object_at(const msgpack_object *array, size_t index) {
    return index < object_count(array) ? &array->via.array.ptr[index] : NULL;
}

/* NULL if the key is absent or its value is nil. */
const msgpack_object *object_find(const msgpack_object *map, slice key);

/* The same. Inline, so that a literal's length is known beforehand. */
static inline const msgpack_object *object_get(const msgpack_object *map, const char *key) {
    return object_find(map, slice_of(key));
}

/* A channel by name or number; -1 if it is neither. */
int object_channel(const msgpack_object *object);

#endif
