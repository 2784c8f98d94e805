#include "client/src/values/value.h"

#include "client/src/values/game_event.h"
#include "client/src/values/sized.h"
#include "proto/base/limits.h"
#include "proto/wire/event_codec.h"
#include "proto/wire/object_json.h"
#include <stdlib.h>

/* Objects are laid out from the start of the allocation, and texts after them all. */
struct layout {
    size_t objects, texts;
};

_Static_assert(sizeof(msgpack_object_kv) == 2 * sizeof(msgpack_object),
               "a map is its keys and values in turn");

static const msgpack_object *children_of(const msgpack_object *object, size_t *count) {
    if (object_is_map(object)) {
        *count = 2 * (size_t)object->via.map.size;
        return (const msgpack_object *)object->via.map.ptr;
    }
    *count = object_count(object);
    return object_at(object, 0);
}

static void measure_children(const msgpack_object *container, struct layout *size);

/* Inline, as is move_in, so that only lists and maps cost a call. */
static inline void measure(const msgpack_object *object, struct layout *size) {
    if (object_is_text(object))
        size->texts += object_text(object).len + 1;
    else if (object_is_array(object) || object_is_map(object))
        measure_children(object, size);
}

static void measure_children(const msgpack_object *container, struct layout *size) {
    size_t count;
    const msgpack_object *children = children_of(container, &count);
    size->objects += count * sizeof *children;
    for (size_t i = 0; i < count; i++) measure(&children[i], size);
}

static void move_in_children(msgpack_object *container, char *memory, struct layout *at);

/* `object` is a shallow copy, whose parts this moves into the allocation. */
static inline void move_in(msgpack_object *object, char *memory, struct layout *at) {
    if (object_is_text(object)) {
        slice text = object_text(object);
        char *copy = memory + at->texts;
        if (text.len) memcpy(copy, text.ptr, text.len);
        copy[text.len] = '\0';
        at->texts += text.len + 1;
        if (object->type == MSGPACK_OBJECT_BIN)
            object->via.bin.ptr = copy;
        else
            object->via.str.ptr = copy;
    } else if (object->type == MSGPACK_OBJECT_EXT) {
        object->type = MSGPACK_OBJECT_NIL;
    } else if (object_is_array(object) || object_is_map(object)) {
        move_in_children(object, memory, at);
    }
}

static void move_in_children(msgpack_object *container, char *memory, struct layout *at) {
    size_t count;
    const msgpack_object *children = children_of(container, &count);
    if (!count) return;
    msgpack_object *copies = memcpy(memory + at->objects, children, count * sizeof *children);
    at->objects += count * sizeof *children;
    if (object_is_map(container))
        container->via.map.ptr = (msgpack_object_kv *)copies;
    else
        container->via.array.ptr = copies;
    for (size_t i = 0; i < count; i++) move_in(&copies[i], memory, at);
}

static struct layout layout_of(const msgpack_object *object) {
    struct layout size = {sizeof *object, 0};
    measure(object, &size);
    return size;
}

static msgpack_object *copy_to(void *memory, const msgpack_object *object, struct layout size) {
    msgpack_object *copy = memory;
    *copy = *object;
    move_in(copy, memory, &(struct layout){sizeof *object, size.objects});
    return copy;
}

msgpack_object *object_copy(const msgpack_object *object) {
    struct layout size = layout_of(object);
    void *memory = malloc(size.objects + size.texts);
    return memory ? copy_to(memory, object, size) : NULL;
}

const msgpack_object *object_copy_into(struct buffer *memory, const msgpack_object *object) {
    struct layout size = layout_of(object);
    buffer_clear(memory);
    return buffer_reserve(memory, size.objects + size.texts) ? copy_to(memory->data, object, size) : NULL;
}

msgpack_object *object_unpack_copy(slice bytes) {
    msgpack_zone zone;
    msgpack_object object;
    if (!bytes.len || !msgpack_zone_init(&zone, KIB)) return NULL;
    msgpack_object *copy = unpack_next(&bytes, &zone, &object) ? object_copy(&object) : NULL;
    msgpack_zone_destroy(&zone);
    return copy;
}

gf_value *gf_value_copy(const gf_value *value) {
    return value ? (gf_value *)object_copy(OBJECT(value)) : NULL;
}

void gf_value_free(gf_value *root) {
    free(root);
}

void gf_free(void *text) {
    free(text);
}

gf_value_type gf_value_type_of(const gf_value *value) {
    switch (value ? OBJECT(value)->type : MSGPACK_OBJECT_NIL) {
    case MSGPACK_OBJECT_BOOLEAN: return GF_BOOL;
    case MSGPACK_OBJECT_POSITIVE_INTEGER:
    case MSGPACK_OBJECT_NEGATIVE_INTEGER: return GF_INT;
    case MSGPACK_OBJECT_FLOAT32:
    case MSGPACK_OBJECT_FLOAT64: return GF_FLOAT;
    case MSGPACK_OBJECT_BIN:
    case MSGPACK_OBJECT_STR: return GF_STRING;
    case MSGPACK_OBJECT_ARRAY: return GF_LIST;
    case MSGPACK_OBJECT_MAP: return GF_MAP;
    default: return GF_NIL;
    }
}

const gf_value *gf_value_get(const gf_value *map, const char *key) {
    return VALUE(object_get(OBJECT(map), key));
}

size_t gf_value_count(const gf_value *value) {
    const msgpack_object *object = OBJECT(value);
    if (object_is_map(object)) return object->via.map.size;
    if (object_is_text(object)) return object_text(object).len;
    return object_count(object);
}

static const msgpack_object_kv *entry_at(const gf_value *map, size_t index) {
    return object_is_map(OBJECT(map)) && index < OBJECT(map)->via.map.size ? &OBJECT(map)->via.map.ptr[index]
                                                                           : NULL;
}

const gf_value *gf_value_at(const gf_value *value, size_t index) {
    const msgpack_object_kv *entry = entry_at(value, index);
    return VALUE(entry ? &entry->val : object_at(OBJECT(value), index));
}

const char *gf_value_key(const gf_value *map, size_t index) {
    const msgpack_object_kv *entry = entry_at(map, index);
    return entry ? gf_value_string(VALUE(&entry->key)) : "";
}

bool gf_value_bool(const gf_value *value) {
    return object_bool(OBJECT(value));
}

int64_t gf_value_int(const gf_value *value) {
    return object_int(OBJECT(value));
}

double gf_value_float(const gf_value *value) {
    return value && gf_value_type_of(value) == GF_FLOAT ? OBJECT(value)->via.f64
                                                        : (double)gf_value_int(value);
}

const char *gf_value_string(const gf_value *value) {
    return object_is_text(OBJECT(value)) ? object_text(OBJECT(value)).ptr : "";
}

const char *gf_value_text(const gf_value *value, size_t *size) {
    if (size) *size = object_text(OBJECT(value)).len;
    return gf_value_string(value);
}

char *gf_value_json(const gf_value *value) {
    struct buffer json = {0};
    object_json(&json, OBJECT(value));
    buffer_add_char(&json, '\0');
    if (json.failed) buffer_free(&json);
    return json.data;
}

bool gf_value_event_sized(const gf_value *value, gf_event *event, size_t event_size) {
    struct event read;
    if (!event_unpack(OBJECT(value), &read)) return false;
    gf_event shown = event_for_game(&read);
    SIZED_WRITE(event, event_size, shown);
    return true;
}
