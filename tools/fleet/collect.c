#include "tools/fleet/collect.h"

#include "proto/os/clock.h"
#include "proto/os/process.h"
#include "tools/fleet/collection.h"
#include "tools/fleet/patience.h"
#include "tools/fleet/post.h"
#include "tools/fleet/reader.h"
#include <inttypes.h>

/* A commit copies each recording that it adds to, so the next waits this many times as long as it took. */
#define REST_PER_COMMIT 2

struct collector {
    const struct settings *settings;
    struct reader reader;
    struct collection collection;
    struct patience patience;
    struct bookmark end; /* of the batch */
    bool is_dirty;       /* that is not yet the ledger's */
    int64_t commit_due_us;
};

static int commit(struct collector *collector, struct trouble *trouble) {
    if (!collector->is_dirty) return 0;
    int64_t began_us = clock_steady_us();
    if (collection_commit(&collector->collection, collector->end, trouble)) return -1;
    int64_t now_us = clock_steady_us(), rest_us = (now_us - began_us) * REST_PER_COMMIT;
    if (rest_us < collector->settings->interval_us) rest_us = collector->settings->interval_us;
    collector->commit_due_us = now_us + rest_us;
    collector->is_dirty = false;
    patience_note_progress(&collector->patience);
    return 0;
}

static noreturn void stop_at_newer(struct collector *collector, int64_t sequence) {
    struct trouble trouble;
    if (commit(collector, &trouble)) warn("%s", trouble.fault.message);
    quit(STATUS_USAGE,
         "Message %" PRId64 " of the stream is of a newer version. Upgrade GameFlow, and collect again.",
         sequence);
}

static int read_one(struct collector *collector, struct trouble *trouble) {
    struct filing *filing = &collector->collection.filing;
    struct reading reading;
    enum reading_kind kind = reader_next(&collector->reader, &reading, trouble);
    if (kind == READ_TROUBLE) return -1;
    if (kind == READ_NOTHING) return 0;
    patience_note_progress(&collector->patience);
    if (kind == READ_END && !reading.last_lost) return 0;
    if (kind == READ_NEW_STREAM)
        filing_note_gap(
            filing,
            "The stream '%s' was made anew. What the old one had that was not collected, and is not "
            "published again, is lost.",
            collector->settings->stream);
    /* They may have been a history's end or all of it, which no later message would tell. */
    if (reading.last_lost)
        filing_note_gap(filing,
                        "Gap: messages %" PRId64 " to %" PRId64
                        " expired, or were removed from the stream, before they were read.",
                        reading.first_lost, reading.last_lost);
    const struct delivery *delivery = &reading.delivery;
    bool is_of_history = kind == READ_MESSAGE && !delivery->is_parcel;
    if (is_of_history && !collection_add(&collector->collection, delivery->sequence, delivery->bytes))
        stop_at_newer(collector, delivery->sequence);
    collector->end = collector->reader.bookmark;
    collector->is_dirty = true;
    return 0;
}

static bool has_read_all(const struct collector *collector) {
    return collector->settings->once && reader_has_reached_goal(&collector->reader);
}

static int work(struct collector *collector, struct trouble *trouble) {
    if (has_read_all(collector)) return commit(collector, trouble);
    bool is_due = !collector->settings->once && clock_steady_us() >= collector->commit_due_us;
    bool must_commit = is_due || collection_is_full(&collector->collection);
    if (must_commit && commit(collector, trouble)) return -1;
    return read_one(collector, trouble);
}

static void sum_up(const struct collector *collector) {
    const struct tally *tally = &collector->collection.filing.tally;
    if (collector->settings->json)
        say("{\"events\":%" PRId64 ",\"recordings\":%" PRId64 ",\"gaps\":%" PRId64 "}", tally->events,
            tally->recordings, tally->gaps);
    else
        say("Collected %" PRId64 " events; new recordings: %" PRId64 "; gaps: %" PRId64 ".", tally->events,
            tally->recordings, tally->gaps);
}

enum status collect(struct broker *broker) {
    const struct settings *settings = broker->settings;
    struct collector collector = {.settings = settings, .reader.intake.broker = broker};
    struct trouble trouble;
    collection_open(&collector.collection, settings->folder, &settings->filter, post_as_source(broker));
    collector.reader.bookmark = ledger_bookmark(collector.collection.archive.ledger);
    collector.patience = patience_begin(settings);
    if (!settings->once) process_catch_stops();
    while (!process_caught_stop() && (collector.is_dirty || !has_read_all(&collector)))
        if (work(&collector, &trouble)) patience_bear(&collector.patience, &trouble);
    /* If this fails, the next start reads the batch again. */
    if (commit(&collector, &trouble)) quit(trouble.status, "%s", trouble.fault.message);
    sum_up(&collector);
    reader_close(&collector.reader);
    collection_close(&collector.collection);
    return settings->once && collector.collection.filing.tally.gaps ? STATUS_NO : STATUS_DONE;
}
