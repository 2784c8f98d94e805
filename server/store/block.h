/* Events as they are stored: tags are ids, and up to 256 events of one run share a row as JSON. */
#ifndef STORE_BLOCK_H
#define STORE_BLOCK_H

#include "proto/base/buffer.h"
#include "proto/model/codes.h"

#define BLOCK_EVENTS 256
/* No stored count or time reaches this, so sums of a few cannot overflow even in a damaged file. */
#define STORE_MAX_NUMBER ((int64_t)1 << 60)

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

struct block {
    struct position opening; /* before the first record */
    const char *sources;
    size_t count;
    struct record records[BLOCK_EVENTS];
    /* Previous states that a configuration changed after the last record: a mask, and the new ones. */
    unsigned amended_channels;
    int64_t amended_previous[CHANNEL_COUNT];
};

void position_advance(struct position *position, const struct record *record);
void position_encode(const struct position *position, struct buffer *out);
bool position_decode(slice text, struct position *position);

static inline slice block_source(const struct block *block, const struct record *record) {
    return record->source_len ? (slice){block->sources + record->source_at, record->source_len} : NO_SLICE;
}

void block_encode(const struct block *block, struct buffer *sources, struct buffer *events);

struct block_row {
    int64_t seq, run, time_us;
    slice sources, events;
};

/* Adds the block to a journal row, which is whole after each call. */
void block_add_to_journal(struct buffer *row, int64_t instance, const struct block *block,
                          struct buffer *scratch);

/* Takes the next block off a journal row, and sets `rest` to empty after the last. Otherwise like
 * block_decode.
 */
bool block_take_from_journal(slice *rest, int64_t *instance, struct block *block, struct buffer *pool);

/* Fills all but the opening. The block borrows `pool` for its sources. False if the row is damaged. */
bool block_decode(const struct block_row *row, struct block *block, struct buffer *pool);

#endif
