#include "proto/wire/details_codec.h"

#include "proto/model/tag.h"
#include "proto/wire/keys.h"

void data_pack(struct buffer *out, slice data) {
    if (!data.len) {
        pack_nil(out);
        return;
    }
    pack_map(out, data_count(data));
    for (struct datum datum; data_next(&data, &datum);) {
        pack_slice(out, datum.key);
        switch (datum.type) {
        case DATUM_TEXT: pack_slice(out, datum.text); break;
        case DATUM_INT: pack_int(out, datum.whole); break;
        case DATUM_FLOAT: pack_double(out, datum.real); break;
        case DATUM_BOOL: pack_bool(out, datum.whole != 0); break;
        }
    }
}

static const char *add_entry(struct buffer *data, const msgpack_object_kv *entry) {
    const msgpack_object *value = &entry->val;
    struct datum datum = {
        .key = object_text(&entry->key), .text = object_text(value), .whole = object_int(value)};
    if (!object_is_text(&entry->key)) return "has a key that is no text";
    if (object_is_text(value)) {
        datum.type = DATUM_TEXT;
    } else if (object_is_int(value)) {
        datum.type = DATUM_INT;
    } else if (object_is_float(value)) {
        datum.type = DATUM_FLOAT;
        datum.real = value->via.f64;
    } else if (value->type == MSGPACK_OBJECT_BOOLEAN) {
        datum.type = DATUM_BOOL;
        datum.whole = value->via.boolean;
    } else {
        return "has a value that is no text, signed 64-bit number or boolean";
    }
    return data_add(data, &datum);
}

const char *data_unpack(const msgpack_object *map, struct blobs *blobs, slice *data) {
    *data = NO_SLICE;
    /* Lua cannot tell an empty map from an empty list. */
    if (object_is_nil(map) || (object_is_array(map) && !object_count(map))) return NULL;
    if (!object_is_map(map)) return "is no map";
    buffer_clear(&blobs->data);
    for (uint32_t i = 0; i < map->via.map.size; i++) {
        const char *problem = add_entry(&blobs->data, &map->via.map.ptr[i]);
        if (problem) return problem;
    }
    *data = blobs_take(blobs, &blobs->data);
    return NULL;
}

void stack_pack_keys(struct map map, slice stack) {
    size_t depth = stack_depth(stack);
    bool has_data = false, has_times = false;
    struct stack_entry entry;
    pack_array(map_key(map, KEY_STACK), depth);
    for (slice rest = stack; stack_next(&rest, &entry);) {
        pack_optional(map.out, entry.state);
        if (entry.data.len) has_data = true;
        if (entry.elapsed_us) has_times = true;
    }
    if (has_data) pack_array(map_key(map, KEY_STACK_DATA), depth);
    for (slice rest = stack; has_data && stack_next(&rest, &entry);) data_pack(map.out, entry.data);
    if (has_times) pack_array(map_key(map, KEY_STACK_ELAPSED_US), depth);
    for (slice rest = stack; has_times && stack_next(&rest, &entry);) pack_int(map.out, entry.elapsed_us);
}

bool tag_unpack(const msgpack_object *value, slice *tag) {
    *tag = object_text(value);
    if (object_is_nil(value)) return true;
    return object_is_text(value) && (!tag->len || tag_is_normal(*tag));
}

bool elapsed_unpack(const msgpack_object *value, int64_t *elapsed_us) {
    *elapsed_us = object_int(value);
    if (object_is_nil(value)) return true;
    return object_is_int(value) && *elapsed_us >= 0 && *elapsed_us <= LONGEST_ELAPSED_US;
}

static bool is_list_of(const msgpack_object *list, size_t count) {
    return !list || (object_is_array(list) && object_count(list) == count);
}

bool stack_unpack_keys(const msgpack_object *map, struct blobs *blobs, slice *stack) {
    const msgpack_object *states = object_get(map, KEY_STACK);
    size_t depth = object_count(states);
    *stack = NO_SLICE;
    if (!depth) return is_list_of(states, 0);
    const msgpack_object *data = object_get(map, KEY_STACK_DATA),
                         *times = object_get(map, KEY_STACK_ELAPSED_US);
    if (depth > LIMIT_STACK || !is_list_of(data, depth) || !is_list_of(times, depth)) return false;
    buffer_clear(&blobs->stack);
    for (size_t i = 0; i < depth; i++) {
        struct stack_entry entry;
        if (!tag_unpack(object_at(states, i), &entry.state)) return false;
        if (data_unpack(object_at(data, i), blobs, &entry.data)) return false;
        if (!elapsed_unpack(object_at(times, i), &entry.elapsed_us)) return false;
        stack_add(&blobs->stack, &entry);
    }
    *stack = blobs_take(blobs, &blobs->stack);
    return true;
}

void channels_pack(struct buffer *out, unsigned channels) {
    struct items items = items_open(out);
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        if (channels >> channel & 1) pack_text(items_next(&items), channel_words[channel]);
}

/* A newer peer's channel is passed over. */
static unsigned unpack_channels(const msgpack_object *list) {
    unsigned channels = 0;
    for (size_t i = 0; i < object_count(list); i++) {
        int channel = object_channel(object_at(list, i));
        if (channel >= 0) channels |= 1U << channel;
    }
    return channels;
}

void details_pack_keys(struct map event, const struct event_details *details) {
    if (details->data.len) data_pack(map_key(event, KEY_DATA), details->data);
    if (details->has_previous) map_optional(event, KEY_PREVIOUS, details->previous);
    if (details->previous_data.len) data_pack(map_key(event, KEY_PREVIOUS_DATA), details->previous_data);
    if (details->has_stack) stack_pack_keys(event, details->stack);
    if (details->elapsed_us) map_int(event, KEY_ELAPSED_US, details->elapsed_us);
    if (details->jump_us) map_int(event, KEY_JUMP_US, details->jump_us);
    if (details->has_held) channels_pack(map_key(event, KEY_HELD), details->held);
    if (details->asked_to_push) map_bool(event, KEY_PUSH, true);
}

bool details_have_key(slice key) {
    static const char *const keys[] = {KEY_DATA,
                                       KEY_PREVIOUS,
                                       KEY_PREVIOUS_DATA,
                                       KEY_STACK,
                                       KEY_STACK_DATA,
                                       KEY_STACK_ELAPSED_US,
                                       KEY_ELAPSED_US,
                                       KEY_JUMP_US,
                                       KEY_HELD,
                                       KEY_PUSH,
                                       NULL};
    return word_index(keys, key) >= 0;
}

bool details_unpack(const msgpack_object *event, struct blobs *blobs, struct event_details *details) {
    const msgpack_object *held = object_get(event, KEY_HELD);
    slice via = object_text(object_get(event, KEY_VIA));
    /* By `via`, as a previous state of none is nil, which some languages drop from a map. */
    *details = (struct event_details){.has_previous = slice_is(via, via_words[VIA_REENTER]) ||
                                                      slice_is(via, via_words[VIA_RESTORE]),
                                      .has_stack = object_get(event, KEY_STACK) != NULL,
                                      .has_held = held != NULL,
                                      .asked_to_push = object_bool(object_get(event, KEY_PUSH)),
                                      .held = unpack_channels(held)};
    if (held && !object_is_array(held)) return false;
    if (data_unpack(object_get(event, KEY_DATA), blobs, &details->data)) return false;
    if (!stack_unpack_keys(event, blobs, &details->stack)) return false;
    if (!elapsed_unpack(object_get(event, KEY_ELAPSED_US), &details->elapsed_us)) return false;
    if (!elapsed_unpack(object_get(event, KEY_JUMP_US), &details->jump_us)) return false;
    if (object_get(event, KEY_PREVIOUS)) details->has_previous = true;
    if (!details->has_previous) return true;
    if (!tag_unpack(object_get(event, KEY_PREVIOUS), &details->previous)) return false;
    return !data_unpack(object_get(event, KEY_PREVIOUS_DATA), blobs, &details->previous_data);
}
