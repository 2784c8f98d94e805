/* Events as they are stored: tags are ids, and up to 256 events of one run share a row as JSON. */
#ifndef STORE_SPAN_H
#define STORE_SPAN_H

#include "proto/base/buffer.h"
#include "proto/codes.h"

#define SPAN_EVENTS 256
/* No stored count or time reaches this, so sums of a few cannot overflow even in a damaged file. */
#define SPAN_MAX_NUMBER ((int64_t)1 << 60)

/* An instance after one event. A tag id of 0 is none. */
struct position {
    int64_t seq, run, time_us;
    struct {
        int64_t state, previous, since_us;
    } channels[CHANNEL_COUNT];
};

struct record {
    int64_t seq, run, time_us, from, to, frame, batch;
    uint32_t source_at; /* in the sources that go with the record */
    uint32_t next;      /* in the tail: the instance's next record, counted from 1 */
    uint8_t source_len, channel, kind;
    bool has_frame, replayed;
};

struct span {
    struct position opening; /* before the first record */
    const char *sources;
    size_t count;
    struct record records[SPAN_EVENTS];
    /* Previous states that a configuration changed after the last record: a mask, and the new ones. */
    unsigned amended_channels;
    int64_t amended_previous[CHANNEL_COUNT];
};

void position_advance(struct position *position, const struct record *record);
void position_encode(const struct position *position, struct buffer *out);
bool position_decode(slice text, struct position *position);

static inline slice span_source(const struct span *span, const struct record *record) {
    return record->source_len ? (slice){span->sources + record->source_at, record->source_len} : NO_SLICE;
}

void span_encode(const struct span *span, struct buffer *sources, struct buffer *events);

struct span_row {
    int64_t seq, run, time_us;
    slice sources, events;
};

/* Adds the span to a journal row, which is whole after each call. */
void span_add_to_journal(struct buffer *row, int64_t instance, const struct span *span,
                         struct buffer *scratch);

/* Takes the next span off a journal row, and sets `rest` to empty after the last. Otherwise like span_decode.
 */
bool span_take_from_journal(slice *rest, int64_t *instance, struct span *span, struct buffer *pool);

/* Fills all but the opening. The span borrows `pool` for its sources. False if the row is damaged. */
bool span_decode(const struct span_row *row, struct span *span, struct buffer *pool);

#endif
