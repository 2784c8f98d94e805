#include "proto/wire/object_json.h"

#include "proto/base/json.h"
#include "proto/wire/unpack.h"
#include <inttypes.h>

static void add_map(struct buffer *out, const msgpack_object_map *map) {
    buffer_add_char(out, '{');
    for (uint32_t i = 0; i < map->size; i++) {
        if (i) buffer_add_char(out, ',');
        json_add_string(out, object_text(&map->ptr[i].key));
        buffer_add_char(out, ':');
        object_json(out, &map->ptr[i].val);
    }
    buffer_add_char(out, '}');
}

void object_json(struct buffer *out, const msgpack_object *object) {
    if (!object) {
        buffer_add_text(out, "null");
        return;
    }
    switch (object->type) {
    case MSGPACK_OBJECT_BOOLEAN: buffer_add_text(out, object->via.boolean ? "true" : "false"); break;
    case MSGPACK_OBJECT_POSITIVE_INTEGER: buffer_printf(out, "%" PRIu64, object->via.u64); break;
    case MSGPACK_OBJECT_NEGATIVE_INTEGER: buffer_printf(out, "%" PRId64, object->via.i64); break;
    case MSGPACK_OBJECT_FLOAT32:
    case MSGPACK_OBJECT_FLOAT64: json_add_number(out, object->via.f64); break;
    case MSGPACK_OBJECT_STR:
    case MSGPACK_OBJECT_BIN: json_add_string(out, object_text(object)); break;
    case MSGPACK_OBJECT_MAP: add_map(out, &object->via.map); break;
    case MSGPACK_OBJECT_ARRAY:
        buffer_add_char(out, '[');
        for (size_t i = 0; i < object_count(object); i++) {
            if (i) buffer_add_char(out, ',');
            object_json(out, object_at(object, i));
        }
        buffer_add_char(out, ']');
        break;
    default: buffer_add_text(out, "null");
    }
}
