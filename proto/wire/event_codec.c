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
    AT_VIA,
    AT_COUNT
};

#define WORD(key)                                                                                            \
    { key, sizeof(key) - 1 }
static const slice key_words[AT_COUNT] = {
    WORD(KEY_INSTANCE), WORD(KEY_SEQ),      WORD(KEY_RUN),  WORD(KEY_TIME_US), WORD(KEY_CHANNEL),
    WORD(KEY_FROM),     WORD(KEY_TO),       WORD(KEY_KIND), WORD(KEY_SOURCE),  WORD(KEY_FRAME),
    WORD(KEY_BATCH),    WORD(KEY_REPLAYED), WORD(KEY_VIA)};

/* Its index, or -1. Keys mostly come in the order above, so the search starts at a guess. */
static int find_key(slice key, size_t guess) {
    for (size_t i = 0; i < AT_COUNT; i++) {
        size_t index = (guess + i) % AT_COUNT;
        if (slice_equal(key, key_words[index])) return (int)index;
    }
    return -1;
}

/* Those of `raw` that the event's own fields have not given. */
static void pack_other_keys(struct map map, const struct event *event) {
    const msgpack_object_map *raw = &((const msgpack_object *)event->raw)->via.map;
    bool has_details = details_any(&event->details);
    for (size_t i = 0; i < raw->size; i++) {
        slice key = object_text(&raw->ptr[i].key);
        int known = find_key(key, i);
        bool is_packed = known == AT_VIA ? event->via != VIA_NONE : known >= 0;
        if (!key.len || is_packed || (has_details && details_have_key(key))) continue;
        if (event->amends && (slice_is(key, KEY_AMENDS) || slice_is(key, KEY_AMENDED))) continue;
        pack_object(map_key_slice(map, key), &raw->ptr[i].val);
    }
}

static void pack_previous_states(struct buffer *out, const struct amends *amends) {
    struct map map = map_open(out);
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        if (amends->channels >> channel & 1)
            map_optional(map, channel_words[channel], amends->previous[channel]);
}

static void pack_amended(struct buffer *out, const struct amends *amends) {
    struct map map = map_open(out);
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        if (!(amends->detailed >> channel & 1)) continue;
        const struct amended *details = &amends->details[channel];
        struct map entry = map_open(map_key(map, channel_words[channel]));
        stack_pack_keys(entry, details->stack);
        map_int(entry, KEY_ELAPSED_US, details->elapsed_us);
        map_bool(entry, KEY_HELD, details->is_held);
    }
}

void event_pack_rare_keys(struct map map, const struct event *event) {
    if (event->via) map_text(map, KEY_VIA, via_words[event->via]);
    if (details_any(&event->details)) details_pack_keys(map, &event->details);
    if (event->raw) pack_other_keys(map, event);
    const struct amends *amends = event->amends;
    if (amends && amends->channels) pack_previous_states(map_key(map, KEY_AMENDS), amends);
    if (amends && amends->detailed) pack_amended(map_key(map, KEY_AMENDED), amends);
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
    if (event_has_rare_keys(event)) event_pack_rare_keys(map, event);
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

static enum via read_via(const msgpack_object *value) {
    int via = value ? word_index(via_words, object_text(value)) : VIA_NONE;
    return via < 0 ? VIA_NONE : (enum via)via;
}

bool event_unpack(const msgpack_object *object, struct event *event) {
    const msgpack_object *values[AT_COUNT] = {0};
    bool has_others = find_values(object, values) || values[AT_VIA];
    *event = (struct event){
        .raw = has_others ? object : NULL,
        .seq = object_int(values[AT_SEQ]),
        .run = object_int(values[AT_RUN]),
        .time_us = object_int(values[AT_TIME]),
        .frame = object_int(values[AT_FRAME]),
        .batch = object_int(values[AT_BATCH]),
        .channel = object_channel(values[AT_CHANNEL]),
        .kind = KIND_SET,
        .via = read_via(values[AT_VIA]),
        .has_frame = object_is_int(values[AT_FRAME]),
        .replayed = object_bool(values[AT_REPLAYED]),
    };
    if (event->channel < 0 || event->seq < 0 || event->seq == INT64_MAX) return false;
    if (!event_time_fits(event->time_us)) return false;
    if (!read_kind(values[AT_KIND], event)) return false;
    if (!read_name(values[AT_INSTANCE], &event->instance)) return false;
    if (!read_name(values[AT_FROM], &event->from)) return false;
    if (!read_name(values[AT_TO], &event->to)) return false;
    return read_name(values[AT_SOURCE], &event->source);
}

bool event_unpack_details(struct event *event, struct blobs *blobs) {
    return !event->raw || details_unpack(event->raw, blobs, &event->details);
}

static bool read_amended(const msgpack_object *entry, struct blobs *blobs, struct amended *details) {
    details->is_held = object_bool(object_get(entry, KEY_HELD));
    details->elapsed_us = object_int(object_get(entry, KEY_ELAPSED_US));
    if (details->elapsed_us < -LONGEST_ELAPSED_US || details->elapsed_us > LONGEST_ELAPSED_US) return false;
    return object_is_map(entry) && stack_unpack_keys(entry, blobs, &details->stack);
}

/* Sorts a map's values by the channels that are its keys, and notes those in the mask. */
static bool sort_by_channel(const msgpack_object *map, const msgpack_object *values[CHANNEL_COUNT],
                            unsigned *mask) {
    *mask = 0;
    if (!map) return true;
    if (!object_is_map(map)) return false;
    for (uint32_t i = 0; i < map->via.map.size; i++) {
        int channel = object_channel(&map->via.map.ptr[i].key);
        if (channel < 0) return false;
        *mask |= 1U << channel;
        values[channel] = &map->via.map.ptr[i].val;
    }
    return true;
}

bool event_unpack_amends(const struct event *event, struct blobs *blobs, struct amends *amends) {
    const msgpack_object *previous[CHANNEL_COUNT] = {0}, *amended[CHANNEL_COUNT] = {0};
    amends->channels = amends->detailed = 0;
    if (!event->raw) return true;
    if (!sort_by_channel(object_get(event->raw, KEY_AMENDS), previous, &amends->channels)) return false;
    if (!sort_by_channel(object_get(event->raw, KEY_AMENDED), amended, &amends->detailed)) return false;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        if (!tag_unpack(previous[channel], &amends->previous[channel])) return false;
        if (amended[channel] && !read_amended(amended[channel], blobs, &amends->details[channel]))
            return false;
    }
    return true;
}

static const struct amends *keep_amends(struct blobs *blobs, const struct amends *amends) {
    return (const void *)blobs_copy(blobs, (slice){(const char *)amends, sizeof *amends}).ptr;
}

bool event_unpack_rare_keys(struct event *event, struct blobs *blobs) {
    struct amends amends;
    if (!event->raw) return true;
    event->via = read_via(object_get(event->raw, KEY_VIA));
    if (!event_unpack_details(event, blobs) || !event_unpack_amends(event, blobs, &amends)) return false;
    if (amends_any(&amends)) event->amends = keep_amends(blobs, &amends);
    return !blobs->kept.failed;
}
