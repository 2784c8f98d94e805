#include "client/src/values/game_event.h"

static const char *text_of(slice text) {
    return text.len ? text.ptr : "";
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
        .has_frame = event->has_frame,
        .replayed = event->replayed,
    };
}
