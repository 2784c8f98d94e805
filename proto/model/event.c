#include "proto/model/event.h"

#include "proto/model/tag.h"

slice event_kind_word(const struct event *event) {
    return event->kind == KIND_OTHER ? event->other_kind : slice_of(kind_words[event->kind]);
}

bool event_matches(const struct event *event, unsigned channels, slice under) {
    if (!(channels >> event->channel & 1)) return false;
    return !under.len || tag_is_under(event->to, under) || tag_is_under(event->from, under);
}
