#include "client/src/values/game_event.h"

#include "proto/wire/event_codec.h"
#include "proto/wire/keys.h"
#include <stdlib.h>

static const char *text_of(slice text) {
    return text.len ? text.ptr : "";
}

static gf_via via_of(const struct event *event) {
    if (event->via == VIA_NONE && object_text(object_get(event->raw, KEY_VIA)).len) return GF_VIA_OTHER;
    return (gf_via)event->via;
}

gf_event event_for_game(const struct event *event) {
    return (gf_event){
        .instance = text_of(event->instance),
        .from = text_of(event->from),
        .to = text_of(event->to),
        .source = text_of(event->source),
        .seq = event->seq,
        .run = event->run,
        .time_us = event->time_us,
        .batch = event->batch,
        .frame = event->frame,
        .channel = (gf_channel)event->channel,
        .kind = (gf_kind)event->kind,
        .has_frame = event->has_frame,
        .replayed = event->replayed,
        .kind_name = text_of(event_kind_word(event)),
        .raw = (const gf_value *)event->raw,
        .data = (const gf_value *)object_get(event->raw, KEY_DATA),
        .via = via_of(event),
    };
}

struct event event_from_game(const gf_event *event) {
    return (struct event){
        .instance = slice_of(event->instance),
        .from = slice_of(event->from),
        .to = slice_of(event->to),
        .source = slice_of(event->source),
        .other_kind = slice_of(event->kind_name),
        .raw = event->raw,
        .seq = event->seq,
        .run = event->run,
        .time_us = event->time_us,
        .batch = event->batch,
        .frame = event->frame,
        .channel = (int)event->channel,
        .kind = (enum kind)event->kind,
        .via = event->via == GF_VIA_OTHER ? VIA_NONE : (enum via)event->via,
        .has_frame = event->has_frame,
        .replayed = event->replayed,
    };
}

bool game_event_is_sound(const gf_event *event) {
    if ((unsigned)event->channel >= CHANNEL_COUNT) return false;
    if (event->kind != GF_KIND_OTHER && (unsigned)event->kind >= KIND_COUNT) return false;
    return event->via == GF_VIA_OTHER || (unsigned)event->via < VIA_COUNT;
}

/* Packs the event as if its `raw` had this data. */
static void pack_with_data(struct buffer *out, struct event event, const msgpack_object *data) {
    const msgpack_object *raw = event.raw;
    uint32_t count = raw ? raw->via.map.size : 0;
    msgpack_object_kv *entries = calloc((size_t)count + 1, sizeof *entries);
    if (!entries) {
        out->failed = true;
        return;
    }
    entries[0].key = (msgpack_object){MSGPACK_OBJECT_STR, {.str = {sizeof KEY_DATA - 1, KEY_DATA}}};
    entries[0].val = *data;
    msgpack_object changed = {MSGPACK_OBJECT_MAP, {.map = {1, entries}}};
    for (uint32_t i = 0; i < count; i++)
        if (!slice_is(object_text(&raw->via.map.ptr[i].key), KEY_DATA))
            entries[changed.via.map.size++] = raw->via.map.ptr[i];
    event.raw = &changed;
    event_pack(out, &event);
    free(entries);
}

void game_event_pack(struct buffer *out, const gf_event *given) {
    struct event event = event_from_game(given);
    const msgpack_object *data = (const msgpack_object *)given->data;
    if (!object_is_map(event.raw)) event.raw = NULL;
    if (data && data != object_get(event.raw, KEY_DATA))
        pack_with_data(out, event, data);
    else
        event_pack(out, &event);
}
