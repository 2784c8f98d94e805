#include "proto/wire/event_codec.h"

#include "proto/base/limits.h"
#include "proto/wire/keys.h"
#include <assert.h>

enum {
    AT_INSTANCE,
    AT_SEQ,
    AT_RUN,
    AT_TIME,
    AT_CHANNEL,
    AT_FROM,
    AT_TO,
    AT_KIND,
    AT_SOURCE,
    AT_FRAME,
    AT_BATCH,
    AT_REPLAYED,
    AT_COUNT
};

#define WORD(key)                                                                                            \
    { key, sizeof(key) - 1 }
static const slice key_words[AT_COUNT] = {WORD(KEY_INSTANCE), WORD(KEY_SEQ),     WORD(KEY_RUN),
                                          WORD(KEY_TIME_US),  WORD(KEY_CHANNEL), WORD(KEY_FROM),
                                          WORD(KEY_TO),       WORD(KEY_KIND),    WORD(KEY_SOURCE),
                                          WORD(KEY_FRAME),    WORD(KEY_BATCH),   WORD(KEY_REPLAYED)};

/* Its index, or -1. Keys mostly come in the order above, so the search starts at a guess. */
static int find_key(slice key, size_t guess) {
    for (size_t i = 0; i < AT_COUNT; i++) {
        size_t index = (guess + i) % AT_COUNT;
        if (slice_equal(key, key_words[index])) return (int)index;
    }
    return -1;
}

static void pack_unknown_keys(struct map map, const msgpack_object_map *raw) {
    for (size_t i = 0; i < raw->size; i++) {
        slice key = object_text(&raw->ptr[i].key);
        if (key.len && find_key(key, i) < 0) pack_object(map_key_slice(map, key), &raw->ptr[i].val);
    }
}

static void pack_amends(struct buffer *out, const struct amends *amends) {
    struct map map = map_open(out);
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        if (amends->channels >> channel & 1)
            map_optional(map, channel_words[channel], amends->previous[channel]);
}

void event_pack(struct buffer *out, const struct event *event) {
    assert(event->channel >= 0 && event->channel < CHANNEL_COUNT);
    struct map map = map_open(out);
    map_slice(map, KEY_INSTANCE, event->instance);
    map_int(map, KEY_SEQ, event->seq);
    map_int(map, KEY_RUN, event->run);
    map_int(map, KEY_TIME_US, event->time_us);
    map_text(map, KEY_CHANNEL, channel_words[event->channel]);
    map_optional(map, KEY_FROM, event->from);
    map_optional(map, KEY_TO, event->to);
    map_slice(map, KEY_KIND, event_kind_word(event));
    if (event->source.len) map_slice(map, KEY_SOURCE, event->source);
    if (event->has_frame) map_int(map, KEY_FRAME, event->frame);
    if (event->batch) map_int(map, KEY_BATCH, event->batch);
    if (event->replayed) map_bool(map, KEY_REPLAYED, true);
    if (event->raw) pack_unknown_keys(map, &((const msgpack_object *)event->raw)->via.map);
    if (event->amends) pack_amends(map_key(map, KEY_AMENDS), event->amends);
}

static bool read_name(const msgpack_object *value, slice *name) {
    *name = object_text(value);
    return !value || (object_is_text(value) && name->len <= LIMIT_NAME);
}

/* Nil values stay NULL. Returns whether there are other keys too. */
static bool find_values(const msgpack_object *object, const msgpack_object *values[AT_COUNT]) {
    bool has_others = false;
    for (size_t i = 0; object_is_map(object) && i < object->via.map.size; i++) {
        const msgpack_object_kv *entry = &object->via.map.ptr[i];
        int key = find_key(object_text(&entry->key), i);
        if (key < 0)
            has_others = true;
        else if (!values[key] && !object_is_nil(&entry->val))
            values[key] = &entry->val;
    }
    return has_others;
}

static bool read_kind(const msgpack_object *value, struct event *event) {
    if (!value) return true;
    int kind = word_index(kind_words, object_text(value));
    if (kind >= 0) {
        event->kind = (enum kind)kind;
        return true;
    }
    event->kind = KIND_OTHER;
    return read_name(value, &event->other_kind);
}

bool event_unpack(const msgpack_object *object, struct event *event) {
    const msgpack_object *values[AT_COUNT] = {0};
    bool has_others = find_values(object, values);
    *event = (struct event){
        .raw = has_others ? object : NULL,
        .seq = object_int(values[AT_SEQ]),
        .run = object_int(values[AT_RUN]),
        .time_us = object_int(values[AT_TIME]),
        .frame = object_int(values[AT_FRAME]),
        .batch = object_int(values[AT_BATCH]),
        .channel = object_channel(values[AT_CHANNEL]),
        .kind = KIND_SET,
        .has_frame = object_is_int(values[AT_FRAME]),
        .replayed = object_bool(values[AT_REPLAYED]),
    };
    if (event->channel < 0 || event->seq < 0 || event->seq == INT64_MAX) return false;
    if (!read_kind(values[AT_KIND], event)) return false;
    if (!read_name(values[AT_INSTANCE], &event->instance)) return false;
    if (!read_name(values[AT_FROM], &event->from)) return false;
    if (!read_name(values[AT_TO], &event->to)) return false;
    return read_name(values[AT_SOURCE], &event->source);
}

bool event_unpack_amends(const msgpack_object *event, struct amends *amends) {
    const msgpack_object *map = object_get(event, KEY_AMENDS);
    amends->channels = 0;
    if (!map) return true;
    if (map->type != MSGPACK_OBJECT_MAP) return false;
    for (uint32_t i = 0; i < map->via.map.size; i++) {
        const msgpack_object_kv *entry = &map->via.map.ptr[i];
        int channel = object_channel(&entry->key);
        if (channel < 0 || !(object_is_text(&entry->val) || object_is_nil(&entry->val))) return false;
        amends->channels |= 1U << channel;
        amends->previous[channel] = object_text(&entry->val);
    }
    return true;
}
