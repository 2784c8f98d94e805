/* The events that are not in chunks yet: one array for all instances, in which each instance's are linked. */
#include "server/store/db.h"
#include <assert.h>

#define ROW_DETAILS_BYTES (256 * KIB)

static uint32_t keep_source(struct tail *tail, const struct record *last, slice source) {
    if (last && slice_equal((slice){tail->pool.data + last->source_at, last->source_len}, source))
        return last->source_at;
    uint32_t at = (uint32_t)tail->pool.len;
    buffer_add_slice(&tail->pool, source);
    return at;
}

int tail_keep_committed(struct store *store, struct timeline *timeline) {
    if (!timeline->dirty || timeline->has_committed_texts) return 0;
    if (!state_texts_assign(&timeline->committed_texts, &timeline->committed, &timeline->committed))
        return db_fail_memory(store);
    timeline->has_committed_texts = true;
    return 0;
}

int tail_add(struct store *store, struct timeline *timeline, struct record record,
             const struct event *event) {
    struct tail *tail = &store->tail;
    assert(record.seq == timeline->head.seq + 1 && event->source.len <= LIMIT_NAME);
    record.has_details = details_any(&event->details);
    size_t bytes = event->source.len + (record.has_details ? details_size(&event->details) : 0);
    if (!buffer_reserve(&tail->records, sizeof record) || !buffer_reserve(&tail->pool, bytes))
        return db_fail_memory(store);
    struct record *last = timeline->tail.last ? tail_record(store, timeline->tail.last) : NULL;
    record.source_at = keep_source(tail, last, event->source);
    record.source_len = (uint8_t)event->source.len;
    record.details_at = (uint32_t)tail->pool.len;
    if (record.has_details) details_add_to_pool(&tail->pool, &event->details);
    record.next = 0;
    bool must_keep = !timeline->has_committed_texts && !state_texts_stay(&timeline->head_texts, event);
    if (must_keep && tail_keep_committed(store, timeline)) return -1;
    if (!state_texts_apply(&timeline->head_texts, &timeline->head, event)) return db_fail_memory(store);
    buffer_add(&tail->records, &record, sizeof record);
    timeline->tail.last = (uint32_t)BUFFER_COUNT(&tail->records, struct record);
    if (last)
        last->next = timeline->tail.last;
    else
        timeline->tail.first = timeline->tail.last;
    timeline->state_ids[record.channel] = record.to;
    return 0;
}

uint32_t tail_gather(struct store *store, uint32_t at) {
    struct block *block = &store->block;
    int64_t run = tail_record(store, at)->run;
    store->block_owner = NULL;
    block->pool = store->tail.pool.data;
    block->count = 0;
    while (at && block->count < BLOCK_EVENTS && tail_record(store, at)->run == run) {
        block->records[block->count++] = *tail_record(store, at);
        at = tail_record(store, at)->next;
    }
    return at;
}

uint32_t tail_gather_row(struct store *store, uint32_t at) {
    struct block *block = &store->block;
    uint32_t next = tail_gather(store, at);
    size_t bytes = 0;
    for (size_t i = 0; store->tail.pool.len > ROW_DETAILS_BYTES && i < block->count; i++) {
        const struct record *record = &block->records[i];
        if (!record->has_details) continue;
        struct event_details details;
        details_from_pool(block->pool + record->details_at, &details);
        bytes += details_size(&details);
        if (bytes < ROW_DETAILS_BYTES) continue;
        block->count = i + 1;
        return record->next;
    }
    return next;
}
