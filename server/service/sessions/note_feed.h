/* A subscription's refusals and markers. As for its events, it keeps only a cursor into the store. */
#ifndef SERVICE_NOTE_FEED_H
#define SERVICE_NOTE_FEED_H

#include "server/service/sessions/filter.h"

/* What a subscriber asks for, and where that starts. */
struct note_choice {
    bool refusals, markers, skip_redundant;
    int64_t after_refusal, after_marker; /* a number, and an id */
};

/* Zero-initialise one. */
struct note_feed {
    struct note_choice choice; /* its starts move on */
    int64_t least_seq;         /* earlier ones are passed over */
    int64_t told_dropped;      /* the number of the last loss that it was told of */
    bool may_have_refusals, may_have_markers;
};

/* What it has been getting already goes on from where it is. A zeroed choice ends the feed. */
void note_feed_choose(struct note_feed *feed, struct instance *instance, const struct note_choice *choice);

/* When the store may have more for it. */
static inline void note_feed_wake(struct note_feed *feed) {
    feed->may_have_refusals = feed->choice.refusals;
    feed->may_have_markers = feed->choice.markers;
}

static inline bool note_feed_lags(const struct note_feed *feed) {
    return feed->may_have_refusals || feed->may_have_markers;
}

/* A subscription, as far as a feed must know it. */
struct note_reader {
    int64_t id;
    struct store *store;
    const struct instance *instance;
    const struct filter *filter;
    int64_t seq; /* of the last event that it has passed */
    struct buffer *out;
    struct buffer *scratch; /* two */
};

/* Writes a slice of the notifications that come before the reader's next event. Returns the seq up to which
 * events may then follow, or -1 if the store cannot be read. */
int64_t note_feed_send(struct note_feed *feed, const struct note_reader *reader);

#endif
