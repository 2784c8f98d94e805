#include "proto/event.h"

#include "proto/tag.h"
#include "proto/unpack.h"

void event_pack(struct buffer *out, const struct event *event) {
    struct map map = map_open(out);
    map_slice(map, "instance", event->instance);
    map_int(map, "seq", event->seq);
    map_int(map, "run", event->run);
    map_int(map, "time_us", event->time_us);
    map_text(map, "channel", channel_words[event->channel]);
    map_optional(map, "from", event->from);
    map_optional(map, "to", event->to);
    map_text(map, "kind", kind_words[event->kind]);
    if (event->source.len) map_slice(map, "source", event->source);
    if (event->has_frame) map_int(map, "frame", event->frame);
    if (event->batch) map_int(map, "batch", event->batch);
    if (event->replayed) map_bool(map, "replayed", true);
}

static bool read_name(const msgpack_object *object, const char *key, slice *name) {
    const msgpack_object *value = object_get(object, key);
    *name = object_text(value);
    return !value || (object_is_text(value) && name->len <= LIMIT_NAME);
}

bool event_unpack(const msgpack_object *object, struct event *event) {
    const msgpack_object *frame = object_get(object, "frame"), *kind_word = object_get(object, "kind");
    int kind = kind_word ? word_index(kind_words, object_text(kind_word)) : KIND_SET;
    *event = (struct event){
        .seq = object_int(object_get(object, "seq")),
        .run = object_int(object_get(object, "run")),
        .time_us = object_int(object_get(object, "time_us")),
        .frame = object_int(frame),
        .batch = object_int(object_get(object, "batch")),
        .channel = object_channel(object_get(object, "channel")),
        .kind = kind < 0 ? KIND_SET : (enum kind)kind,
        .has_frame = object_is_int(frame),
        .replayed = object_bool(object_get(object, "replayed")),
    };
    return event->channel >= 0 && kind >= 0 && event->seq >= 0 && event->seq < INT64_MAX &&
           read_name(object, "instance", &event->instance) && read_name(object, "from", &event->from) &&
           read_name(object, "to", &event->to) && read_name(object, "source", &event->source);
}

bool event_matches(const struct event *event, unsigned channels, slice under) {
    if (!(channels >> event->channel & 1)) return false;
    return !under.len || tag_is_under(event->to, under) || tag_is_under(event->from, under);
}
