#include "proto/wire/unpack.h"

#include "proto/model/codes.h"
#include "proto/wire/frame.h"

bool unpack_next(slice *bytes, msgpack_zone *zone, msgpack_object *object) {
    size_t offset = 0;
    msgpack_unpack_return status = msgpack_unpack(bytes->ptr, bytes->len, &offset, zone, object);
    if (status != MSGPACK_UNPACK_SUCCESS && status != MSGPACK_UNPACK_EXTRA_BYTES) return false;
    *bytes = slice_from(*bytes, offset);
    return true;
}

slice unpack_method(slice start, msgpack_zone *zone) {
    static const struct frame_limits small_scalar = {.bytes = 64, .values = 1, .depth = 0};
    msgpack_object item;
    size_t count;
    if (!frame_enter_array(&start, &count)) return NO_SLICE;
    if (count < 3 || count > 4) return NO_SLICE;
    for (size_t i = 1; i < count; i++) {
        struct frame_scanner scanner = {0};
        if (frame_scan(&scanner, start, &small_scalar)) return NO_SLICE;
        if (!unpack_next(&start, zone, &item)) return NO_SLICE;
    }
    return object_text(&item);
}

/* Nearly all keys are `str`, and most differ from the wanted one in length or first letter. */
static inline bool is_key(const msgpack_object *key, slice wanted) {
    if (key->type == MSGPACK_OBJECT_STR) {
        if (key->via.str.size != wanted.len) return false;
        if (wanted.len && key->via.str.ptr[0] != wanted.ptr[0]) return false;
    }
    return slice_equal(object_text(key), wanted);
}

const msgpack_object *object_find(const msgpack_object *map, slice key) {
    if (!object_is_map(map) || !map->via.map.size) return NULL;
    const msgpack_object_kv *end = map->via.map.ptr + map->via.map.size;
    for (const msgpack_object_kv *entry = map->via.map.ptr; entry < end; entry++)
        if (is_key(&entry->key, key)) return object_is_nil(&entry->val) ? NULL : &entry->val;
    return NULL;
}

int object_channel(const msgpack_object *object) {
    if (!object_is_int(object)) return channel_find(object_text(object));
    int64_t number = object_int(object);
    if (number < 0 || number >= CHANNEL_COUNT) return -1;
    return (int)number;
}
