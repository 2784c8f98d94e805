/* Events as they are stored: tags are ids, and up to 256 events of one run share a row as JSON. */
#ifndef STORE_BLOCK_H
#define STORE_BLOCK_H

#include "server/store/details.h"
#include "server/store/json_row.h"

#define BLOCK_EVENTS 256

struct record {
    int64_t seq, run, time_us, from, to, frame, batch;
    uint32_t source_at, details_at; /* in the pool that goes with the record */
    uint32_t next;                  /* in the tail: the instance's next record, counted from 1 */
    uint8_t source_len, channel, kind, via;
    bool has_frame, replayed, has_details;
};

struct block {
    const char *pool;
    size_t count;
    struct record records[BLOCK_EVENTS];
};

static inline int64_t block_first(const struct block *block) {
    return block->records[0].seq;
}

static inline int64_t block_last(const struct block *block) {
    return block_first(block) + (int64_t)block->count - 1;
}

static inline slice block_source(const struct block *block, const struct record *record) {
    return record->source_len ? (slice){block->pool + record->source_at, record->source_len} : NO_SLICE;
}

/* Without `instance`, and without the tags, which only the store can look up. It borrows from the block. */
static inline void block_event(const struct block *block, const struct record *record, struct event *event) {
    *event = (struct event){
        .source = block_source(block, record),
        .seq = record->seq,
        .run = record->run,
        .time_us = record->time_us,
        .frame = record->frame,
        .batch = record->batch,
        .channel = record->channel,
        .kind = (enum kind)record->kind,
        .via = (enum via)record->via,
        .has_frame = record->has_frame,
        .replayed = record->replayed,
    };
    if (record->has_details) details_from_pool(block->pool + record->details_at, &event->details);
}

void block_encode(const struct block *block, struct buffer *sources, struct buffer *events);

/* What a decoded block borrows. Zero-initialise one to start. */
struct block_memory {
    struct buffer pool;
    struct blobs blobs;
};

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
bool block_take_from_journal(slice *rest, int64_t *instance, struct block *block,
                             struct block_memory *memory);

/* False if the row is damaged, or memory ran out. */
bool block_decode(const struct block_row *row, struct block *block, struct block_memory *memory);

#endif
