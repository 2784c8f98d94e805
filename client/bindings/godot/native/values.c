#include "client/bindings/godot/native/values.h"

#include <string.h>

#define DEEPEST 24

static variant of_list(const gf_value *list) {
    variant array = variant_empty(TYPE(ARRAY));
    for (size_t i = 0; i < gf_value_count(list); i++)
        variant_append(&array, values_to_variant(gf_value_at(list, i)));
    return array;
}

static variant of_map(const gf_value *map, const char *left_out) {
    variant dictionary = variant_empty(TYPE(DICTIONARY));
    for (size_t i = 0; i < gf_value_count(map); i++) {
        const char *key = gf_value_key(map, i);
        if (!left_out || strcmp(key, left_out) != 0)
            variant_put(&dictionary, key, values_to_variant(gf_value_at(map, i)));
    }
    return dictionary;
}

variant values_to_variant(const gf_value *value) {
    switch (gf_value_type_of(value)) {
    case GF_BOOL: return variant_of_bool(gf_value_bool(value));
    case GF_INT: return variant_of_int(gf_value_int(value));
    case GF_FLOAT: return variant_of_float(gf_value_float(value));
    case GF_STRING: return variant_of_text(gf_value_string(value));
    case GF_LIST: return of_list(value);
    case GF_MAP: return of_map(value, NULL);
    default: return (variant){0};
    }
}

variant values_of_event(const gf_client *flow, const gf_event *event) {
    variant made = variant_empty(TYPE(DICTIONARY));
    variant_put(&made, "index", variant_of_int(event->channel));
    variant_put(&made, "channel", variant_of_text(gf_channel_name(event->channel)));
    variant_put(&made, "from", variant_of_text(gf_short_tag(flow, event->channel, event->from)));
    variant_put(&made, "to", variant_of_text(gf_short_tag(flow, event->channel, event->to)));
    variant_put(&made, "kind", variant_of_text(event->kind_name));
    variant_put(&made, "via", variant_of_text(gf_via_name(event->via)));
    variant_put(&made, "source", variant_of_text(event->source));
    variant_put(&made, "seq", variant_of_int(event->seq));
    variant_put(&made, "replayed", variant_of_bool(event->replayed));
    variant_put(&made, "data", of_map(event->data, NULL));
    return made;
}

variant values_of_reply(gf_result error, const gf_value *result, const char *message) {
    variant reply = variant_empty(TYPE(DICTIONARY));
    variant_put(&reply, "error", variant_of_text(error ? gf_result_name(error) : ""));
    variant_put(&reply, "message", variant_of_text(error ? message : ""));
    bool is_map = gf_value_type_of(result) == GF_MAP;
    variant_put(&reply, "result", is_map ? of_map(result, "snapshot") : values_to_variant(result));
    return reply;
}

static bool build(struct call *call, gf_builder *builder, const variant *value, int depth);

static bool build_list(struct call *call, gf_builder *builder, const variant *array, int depth) {
    bool is_sound = true;
    gf_build_list(builder);
    for (size_t i = 0, count = variant_count(array); i < count && is_sound; i++) {
        variant item = variant_at(array, i);
        is_sound = build(call, builder, &item, depth + 1);
        variant_free(&item);
    }
    gf_build_end(builder);
    return is_sound;
}

static bool build_map(struct call *call, gf_builder *builder, const variant *dictionary, int depth) {
    bool is_sound = true;
    variant keys = variant_keys(dictionary);
    gf_build_map(builder);
    for (size_t i = 0, count = variant_count(&keys); i < count && is_sound; i++) {
        variant key = variant_at(&keys, i), value = {0};
        GDExtensionBool is_there;
        engine.variant_get(dictionary, &key, &value, &is_there);
        gf_build_string(builder, call_text_of(call, &key));
        is_sound = variant_is_text(&key) && build(call, builder, &value, depth + 1);
        variant_free(&value);
        variant_free(&key);
    }
    gf_build_end(builder);
    variant_free(&keys);
    return is_sound;
}

static void build_bytes(struct call *call, gf_builder *builder, const variant *value) {
    size_t size;
    const char *bytes = call_bytes_of(call, value, &size);
    gf_build_bytes(builder, bytes, size);
}

static bool build(struct call *call, gf_builder *builder, const variant *value, int depth) {
    if (depth > DEEPEST) return false;
    switch (variant_type(value)) {
    case TYPE(NIL): gf_build_nil(builder); return true;
    case TYPE(BOOL): gf_build_bool(builder, variant_bool(value)); return true;
    case TYPE(INT): gf_build_int(builder, variant_int(value)); return true;
    case TYPE(FLOAT): gf_build_float(builder, variant_float(value)); return true;
    case TYPE(STRING):
    case TYPE(STRING_NAME): gf_build_string(builder, call_text_of(call, value)); return true;
    case TYPE(PACKED_BYTE_ARRAY): build_bytes(call, builder, value); return true;
    case TYPE(ARRAY):
    case TYPE(PACKED_INT64_ARRAY):
    case TYPE(PACKED_STRING_ARRAY): return build_list(call, builder, value, depth);
    case TYPE(DICTIONARY): return build_map(call, builder, value, depth);
    default: return false;
    }
}

bool values_build(struct call *call, gf_builder *builder, const variant *value) {
    return build(call, builder, value, 0);
}
