#include "tools/fleet/collect.h"

#include "proto/os/clock.h"
#include "proto/os/process.h"
#include "tools/fleet/collection.h"
#include "tools/fleet/intake.h"
#include "tools/fleet/patience.h"
#include "tools/fleet/post.h"
#include <inttypes.h>

/* A commit copies each recording that it adds to, so the next waits this many times as long as it took. */
#define REST_PER_COMMIT 2
/* How long a consumer may give nothing, while the stream has more, before it is taken for dead. */
#define SILENCE_US (2 * SECOND_US)

struct collector {
    const struct settings *settings;
    struct broker *broker;
    struct intake intake;
    struct collection collection;
    struct patience patience;
    struct bookmark bookmark; /* of the batch's end */
    bool is_dirty;            /* that is not yet the ledger's */
    int64_t goal;             /* for `once`; -1 until it is known */
    int64_t commit_due_us, heard_us;
};

static int commit(struct collector *collector, struct trouble *trouble) {
    if (!collector->is_dirty) return 0;
    int64_t began_us = clock_steady_us();
    if (collection_commit(&collector->collection, collector->bookmark, trouble)) return -1;
    int64_t now_us = clock_steady_us(), rest_us = (now_us - began_us) * REST_PER_COMMIT;
    if (rest_us < collector->settings->interval_us) rest_us = collector->settings->interval_us;
    collector->commit_due_us = now_us + rest_us;
    collector->is_dirty = false;
    patience_note_progress(&collector->patience);
    return 0;
}

static void move_to(struct collector *collector, int64_t sequence, int64_t stored_ns) {
    collector->bookmark.sequence = sequence;
    collector->bookmark.stored_ns = stored_ns;
    collector->is_dirty = true;
}

/* What is lost may have been a history's end or all of it, which no later message would tell. */
static void pass_lost(struct collector *collector, int64_t last) {
    filing_note_gap(&collector->collection.filing,
                    "Gap: messages %" PRId64 " to %" PRId64
                    " expired, or were removed from the stream, before they were read.",
                    collector->bookmark.sequence + 1, last);
    move_to(collector, last, 0);
}

/* What has been collected is known again, and passed over. */
static void start_again(struct collector *collector, const char *why) {
    filing_note_gap(
        &collector->collection.filing,
        "The stream '%s' %s, so it is read from its start. What it had that was not collected, and is not "
        "published again, is lost.",
        collector->settings->stream, why);
    intake_close(&collector->intake);
    move_to(collector, 0, 0);
    collector->goal = -1;
}

static int look(struct collector *collector, struct trouble *trouble) {
    const struct stream *stream = &collector->broker->stream;
    struct bookmark *bookmark = &collector->bookmark;
    int found = broker_look(collector->broker, trouble);
    if (found < 0) return -1;
    if (!found)
        return TROUBLE(trouble, STATUS_DAEMON_ERROR, "The stream '%s' %s. 'gameflow publish' makes it.",
                       collector->settings->stream,
                       bookmark->stream_created_ns ? "was deleted" : "does not exist");
    if (bookmark->stream_created_ns && bookmark->stream_created_ns != stream->created_ns)
        start_again(collector, "was made anew");
    bookmark->stream_created_ns = stream->created_ns;
    return 0;
}

/* Before a consumer starts: is the stream still the one that the bookmark was put in? */
static int check_bookmark(struct collector *collector, struct trouble *trouble) {
    const struct bookmark *bookmark = &collector->bookmark;
    if (look(collector, trouble)) return -1;
    int64_t stored_ns = bookmark->stored_ns;
    if (stored_ns && intake_find(&collector->intake, bookmark->sequence, &stored_ns, trouble) < 0) return -1;
    if (stored_ns != bookmark->stored_ns || collector->broker->stream.last < bookmark->sequence)
        start_again(collector, "has gone back, as to a backup");
    if (collector->goal < 0) collector->goal = collector->broker->stream.last;
    collector->heard_us = clock_steady_us();
    return 0;
}

/* Passes those before `end` that the stream's leader has not got. Gives 1 if it has the next: a consumer that
 * skips that one, or stays silent, is on a server that is behind or gone. */
static int pass_missing(struct collector *collector, int64_t end, struct trouble *trouble) {
    int64_t sequence = collector->bookmark.sequence + 1, stored_ns;
    if (sequence < collector->broker->stream.first) sequence = collector->broker->stream.first;
    int found = 0;
    while (sequence < end && !(found = intake_find(&collector->intake, sequence, &stored_ns, trouble)))
        sequence++;
    if (sequence > end) sequence = end;
    if (sequence > collector->bookmark.sequence + 1) pass_lost(collector, sequence - 1);
    return found;
}

static int bear_silence(struct collector *collector, struct trouble *trouble) {
    if (look(collector, trouble)) return -1;
    if (!collector->intake.subscription) return 0;
    int found = pass_missing(collector, collector->broker->stream.last + 1, trouble);
    if (found < 0) return -1;
    if (!found) {
        patience_note_progress(&collector->patience);
        collector->heard_us = clock_steady_us();
    } else if (clock_steady_us() - collector->heard_us > SILENCE_US) {
        return TROUBLE(trouble, STATUS_TIMED_OUT, "NATS has more messages, and does not deliver them.");
    }
    return 0;
}

static noreturn void stop_at_newer(struct collector *collector, int64_t sequence) {
    struct trouble trouble;
    if (commit(collector, &trouble)) warn("%s", trouble.fault.message);
    quit(STATUS_USAGE,
         "Message %" PRId64 " of the stream is of a newer version. Upgrade GameFlow, and collect again.",
         sequence);
}

static int take(struct collector *collector, const struct delivery *delivery, struct trouble *trouble) {
    if (delivery->sequence > collector->bookmark.sequence + 1) {
        if (look(collector, trouble)) return -1;
        if (!collector->intake.subscription) return 0;
        if (pass_missing(collector, delivery->sequence, trouble) < 0) return -1;
    }
    if (delivery->sequence != collector->bookmark.sequence + 1)
        return TROUBLE(trouble, STATUS_DAEMON_ERROR, "NATS delivered a message out of order.");
    if (!delivery->is_parcel && !collection_add(&collector->collection, delivery->sequence, delivery->bytes))
        stop_at_newer(collector, delivery->sequence);
    move_to(collector, delivery->sequence, delivery->stored_ns);
    patience_note_progress(&collector->patience);
    collector->heard_us = clock_steady_us();
    return 0;
}

static bool has_reached_goal(const struct collector *collector) {
    return collector->settings->once && collector->goal >= 0 &&
           collector->bookmark.sequence >= collector->goal;
}

static int work(struct collector *collector, struct trouble *trouble) {
    bool is_due = !collector->settings->once && clock_steady_us() >= collector->commit_due_us;
    bool must_commit = is_due || collection_is_full(&collector->collection);
    if (must_commit && commit(collector, trouble)) return -1;
    if (!collector->intake.subscription && !has_reached_goal(collector) && check_bookmark(collector, trouble))
        return -1;
    if (has_reached_goal(collector)) return commit(collector, trouble);
    struct delivery delivery;
    int came = intake_next(&collector->intake, collector->bookmark.sequence + 1, &delivery, trouble);
    if (came < 0) return -1;
    return came ? take(collector, &delivery, trouble) : bear_silence(collector, trouble);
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
    struct collector collector = {
        .settings = settings, .broker = broker, .intake.broker = broker, .goal = -1};
    struct trouble trouble;
    collection_open(&collector.collection, settings->folder, &settings->filter, post_as_source(broker));
    collector.bookmark = ledger_bookmark(collector.collection.archive.ledger);
    collector.patience = patience_begin(settings);
    if (!settings->once) process_catch_stops();
    while (!process_caught_stop() && (collector.is_dirty || !has_reached_goal(&collector))) {
        if (!work(&collector, &trouble)) continue;
        intake_close(&collector.intake);
        patience_bear(&collector.patience, &trouble);
    }
    /* If this fails, the next start reads the batch again. */
    if (commit(&collector, &trouble)) quit(trouble.status, "%s", trouble.fault.message);
    sum_up(&collector);
    intake_close(&collector.intake);
    collection_close(&collector.collection);
    return settings->once && collector.collection.filing.tally.gaps ? STATUS_NO : STATUS_DONE;
}
