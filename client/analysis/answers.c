#include "client/analysis/answers.h"

slice answer_text(const gf_value *value) {
    slice text;
    text.ptr = gf_value_text(value, &text.len);
    return text;
}

struct event event_from_library(const gf_event *event) {
    struct event read = {
        .instance = slice_of(event->instance),
        .from = slice_of(event->from),
        .to = slice_of(event->to),
        .source = slice_of(event->source),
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
    if (read.kind == KIND_OTHER) read.other_kind = slice_of(event->kind_name);
    if (event->via != GF_VIA_OTHER) read.via = (enum via)event->via;
    return read;
}

static const char *text_or_empty(slice text) {
    return text.len ? text.ptr : "";
}

gf_event event_for_library(const struct event *event) {
    return (gf_event){
        .instance = text_or_empty(event->instance),
        .from = text_or_empty(event->from),
        .to = text_or_empty(event->to),
        .source = text_or_empty(event->source),
        .kind_name = text_or_empty(event_kind_word(event)),
        .raw = event->raw,
        .seq = event->seq,
        .run = event->run,
        .time_us = event->time_us,
        .batch = event->batch,
        .frame = event->frame,
        .channel = (gf_channel)event->channel,
        .kind = (gf_kind)event->kind,
        .has_frame = event->has_frame,
        .replayed = event->replayed,
    };
}

bool answer_event(const gf_value *value, struct event *event) {
    gf_event read;
    if (!gf_value_event(value, &read)) return false;
    *event = event_from_library(&read);
    return true;
}

const gf_value *answer_entry(const gf_value *snapshot, int channel) {
    return gf_value_at(gf_value_get(snapshot, "channels"), (size_t)channel);
}

unsigned answer_held(const gf_value *snapshot) {
    unsigned held = 0;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        if (BOOL_OF(answer_entry(snapshot, channel), "held")) held |= GF_BIT(channel);
    return held;
}

struct state answer_state(const gf_value *snapshot) {
    struct state state = {.seq = INT_OF(snapshot, "seq"),
                          .run = INT_OF(snapshot, "run"),
                          .time_us = INT_OF(snapshot, "time_us")};
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        const gf_value *entry = answer_entry(snapshot, channel);
        state.channels[channel] = (struct channel_state){.state = TEXT_OF(entry, "state"),
                                                         .previous = TEXT_OF(entry, "previous"),
                                                         .since_us = INT_OF(entry, "since_us")};
    }
    return state;
}

void answer_roots(const gf_value *snapshot, struct roots *roots) {
    *roots = (struct roots){0};
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        name_set(&roots->of[channel], TEXT_OF(answer_entry(snapshot, channel), "root"));
}
