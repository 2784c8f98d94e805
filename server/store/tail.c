/* The events that are not in chunks yet: one array for all instances, in which each instance's are linked. */
#include "server/store/db.h"
#include <assert.h>

static uint32_t keep_source(struct tail *tail, const struct record *last, slice source) {
    if (last && slice_equal((slice){tail->sources.data + last->source_at, last->source_len}, source))
        return last->source_at;
    uint32_t at = (uint32_t)tail->sources.len;
    buffer_add_slice(&tail->sources, source);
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
    if (!buffer_reserve(&tail->records, sizeof record) || !buffer_reserve(&tail->sources, event->source.len))
        return db_fail_memory(store);
    struct record *last = timeline->tail.last ? tail_record(store, timeline->tail.last) : NULL;
    record.source_at = keep_source(tail, last, event->source);
    record.source_len = (uint8_t)event->source.len;
    record.next = 0;
    if (!state_texts_stay(&timeline->head_texts, event) && tail_keep_committed(store, timeline)) return -1;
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
    block->sources = store->tail.sources.data;
    block->count = 0;
    while (at && block->count < BLOCK_EVENTS && tail_record(store, at)->run == run) {
        block->records[block->count++] = *tail_record(store, at);
        at = tail_record(store, at)->next;
    }
    return at;
}
