#include "server/service/sessions/note_feed.h"

#include "proto/wire/keys.h"
#include "proto/wire/pack.h"
#include "server/service/core/note_codec.h"

#define BYTES_IN_A_SLICE (64 * KIB)

static bool hears_redundant(const struct note_choice *choice) {
    return choice->refusals && !choice->skip_redundant;
}

void note_feed_choose(struct note_feed *feed, struct instance *instance, const struct note_choice *choice) {
    struct note_choice was = feed->choice;
    if (hears_redundant(&was)) instance->refusals.listeners--;
    if (hears_redundant(choice)) instance->refusals.listeners++;
    feed->choice = *choice;
    if (was.refusals) feed->choice.after_refusal = was.after_refusal;
    if (was.markers) feed->choice.after_marker = was.after_marker;
    note_feed_wake(feed);
}

/* The next note of one kind. */
struct next_note {
    const struct note_feed *feed;
    const struct note_reader *reader;
    const char *notification;
    bool *may_be_there;
    int64_t *cursor;
    struct buffer *packed;
    bool is_found;
    int64_t key, seq, time_us;
};

static bool admits(const struct note_reader *reader, const struct refusal *refusal) {
    if (filter_is_open(reader->filter)) return true;
    const struct rules *rules = reader->instance->context->rules;
    struct event event = {.channel = channel_find(refusal->texts[REFUSAL_CHANNEL]),
                          .from = refusal->texts[REFUSAL_FROM],
                          .to = refusal->texts[REFUSAL_TO]};
    if (event.channel == NO_CHANNEL) return false;
    slice renamed[CHANNEL_COUNT];
    filter_renamed(reader->filter, rules, renamed);
    return filter_matches_either(reader->filter, rules, renamed, &event);
}

/* False if it is too early to be wanted. */
static bool note_found(struct next_note *next, int64_t key, int64_t seq, int64_t time_us) {
    next->is_found = seq >= next->feed->least_seq;
    next->key = key;
    next->seq = seq;
    next->time_us = time_us;
    buffer_clear(next->packed);
    return next->is_found;
}

static bool take_refusal(const struct refusal *refusal, void *context) {
    struct next_note *next = context;
    const struct occurrence *latest = &refusal->latest;
    if (refusal->is_redundant && next->feed->choice.skip_redundant) return true;
    if (!admits(next->reader, refusal)) return true;
    if (note_found(next, latest->number, latest->seq, latest->time_us))
        note_pack_refusal(next->packed, refusal);
    return !next->is_found;
}

static bool take_marker(const struct marker *marker, void *context) {
    struct next_note *next = context;
    if (note_found(next, marker->id, marker->seq, marker->time_us)) note_pack_marker(next->packed, marker);
    return !next->is_found;
}

static bool is_unknown(const struct next_note *next) {
    return *next->may_be_there && !next->is_found;
}

/* Takes a walk's status. The cursor stays before what was found, until that is sent. */
static int end_walk(struct next_note *next, int status) {
    if (next->is_found)
        *next->cursor = next->key - 1;
    else if (!status)
        *next->may_be_there = false;
    if (next->is_found && next->packed->failed) return -1;
    return status < 0 ? -1 : 0;
}

static void begin_notification(const struct note_reader *reader, const char *name) {
    pack_notification(reader->out, name);
    pack_array(reader->out, 2);
    pack_int(reader->out, reader->id);
}

static void send_note(struct next_note *next) {
    begin_notification(next->reader, next->notification);
    buffer_add_slice(next->reader->out, buffer_slice(next->packed));
    *next->cursor = next->key;
    next->is_found = false;
}

static int tell_of_dropped(struct note_feed *feed, const struct note_reader *reader) {
    struct refusal_totals totals;
    if (refusals_read_totals(reader->store, reader->instance->timeline, &totals)) return -1;
    if (totals.dropped_number <= feed->choice.after_refusal || totals.dropped_seq < feed->least_seq) return 0;
    if (totals.dropped_number == feed->told_dropped) return 0;
    feed->told_dropped = totals.dropped_number;
    begin_notification(reader, NOTIFY_DROPPED);
    note_pack_loss(reader->out, &totals);
    return 0;
}

/* NULL if neither was found. */
static struct next_note *earlier(struct next_note *refusal, struct next_note *marker) {
    if (!marker->is_found) return refusal->is_found ? refusal : NULL;
    if (!refusal->is_found) return marker;
    if (marker->seq != refusal->seq) return marker->seq < refusal->seq ? marker : refusal;
    return marker->time_us < refusal->time_us ? marker : refusal;
}

int64_t note_feed_send(struct note_feed *feed, const struct note_reader *reader) {
    const struct timeline *timeline = reader->instance->timeline;
    struct next_note refusal = {.feed = feed,
                                .reader = reader,
                                .notification = NOTIFY_REFUSAL,
                                .may_be_there = &feed->may_have_refusals,
                                .cursor = &feed->choice.after_refusal,
                                .packed = &reader->scratch[0]};
    struct next_note marker = {.feed = feed,
                               .reader = reader,
                               .notification = NOTIFY_MARKER,
                               .may_be_there = &feed->may_have_markers,
                               .cursor = &feed->choice.after_marker,
                               .packed = &reader->scratch[1]};
    size_t before = reader->out->len, effort_before = store_effort(reader->store);
    if (feed->may_have_refusals && tell_of_dropped(feed, reader)) return -1;
    while (store_effort(reader->store) - effort_before < SLICE_EFFORT &&
           reader->out->len - before < BYTES_IN_A_SLICE) {
        if (is_unknown(&refusal)) {
            int status = refusals_walk(reader->store, timeline, REFUSALS_BY_NUMBER, refusal.cursor,
                                       take_refusal, &refusal);
            if (end_walk(&refusal, status)) return -1;
        } else if (is_unknown(&marker)) {
            int status = markers_walk(reader->store, timeline, 0, marker.cursor, take_marker, &marker);
            if (end_walk(&marker, status)) return -1;
        } else {
            struct next_note *next = earlier(&refusal, &marker);
            if (!next) return timeline->head.seq;
            if (next->seq > reader->seq) return next->seq;
            send_note(next);
        }
    }
    return reader->seq;
}
