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

const msgpack_object *object_get(const msgpack_object *map, const char *key) {
    if (!object_is_map(map)) return NULL;
    slice wanted = slice_of(key);
    for (uint32_t i = 0; i < map->via.map.size; i++) {
        const msgpack_object_kv *entry = &map->via.map.ptr[i];
        if (!slice_equal(object_text(&entry->key), wanted)) continue;
        if (object_is_nil(&entry->val)) return NULL;
        return &entry->val;
    }
    return NULL;
}

int object_channel(const msgpack_object *object) {
    if (!object_is_int(object)) return channel_find(object_text(object));
    int64_t number = object_int(object);
    if (number < 0 || number >= CHANNEL_COUNT) return -1;
    return (int)number;
}
