#include "client/analysis/opening.h"

#include "client/analysis/query.h"

static bool is_blank(const gf_value *entry) {
    if (TEXT_OF(entry, "state").len || TEXT_OF(entry, "previous").len) return false;
    return !gf_value_count(gf_value_get(entry, "stack")) && !BOOL_OF(entry, "held");
}

static void copy_key(gf_builder *event, const gf_value *entry, const char *key) {
    if (gf_value_count(gf_value_get(entry, key))) entry_value(event, key, gf_value_get(entry, key));
}

static void build_details(gf_builder *event, const gf_value *entry) {
    copy_key(event, entry, "data");
    copy_key(event, entry, "stack");
    copy_key(event, entry, "stack_data");
    copy_key(event, entry, "stack_elapsed_us");
    if (INT_OF(entry, "elapsed_us")) entry_int(event, "elapsed_us", INT_OF(entry, "elapsed_us"));
    if (!gf_value_count(gf_value_get(entry, "previous_data"))) return;
    /* `amends` has no room for data. */
    entry_text(event, "via", via_words[VIA_RESTORE]);
    entry_optional(event, "previous", TEXT_OF(entry, "previous"));
    copy_key(event, entry, "previous_data");
}

static void build_held(gf_builder *event, const gf_value *snapshot) {
    unsigned held = answer_held(snapshot);
    if (held) entry_channels(event, "held", held);
}

static void build_amends(gf_builder *event, const gf_value *snapshot) {
    bool any = false;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        slice previous = TEXT_OF(answer_entry(snapshot, channel), "previous");
        if (!previous.len) continue;
        if (!any) entry_map(event, "amends");
        any = true;
        entry_optional(event, channel_words[channel], previous);
    }
    if (any) gf_build_end(event);
}

size_t opening_build(gf_builder *events, const gf_value *snapshot) {
    int last = NO_CHANNEL;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        if (!is_blank(answer_entry(snapshot, channel))) last = channel;
    size_t count = 0;
    for (int channel = 0; channel <= last; channel++) {
        const gf_value *entry = answer_entry(snapshot, channel);
        if (is_blank(entry)) continue;
        gf_build_map(events);
        entry_text(events, "channel", channel_words[channel]);
        entry_text(events, "kind", kind_words[KIND_INITIAL]);
        entry_optional(events, "to", TEXT_OF(entry, "state"));
        entry_text(events, "source", "replay");
        entry_int(events, "batch", INT64_MAX); /* which no recorded event has */
        build_details(events, entry);
        if (!count) build_held(events, snapshot);
        if (channel == last) build_amends(events, snapshot);
        gf_build_end(events);
        count++;
    }
    return count;
}
