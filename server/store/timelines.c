/* The instances in memory, and the tail of their events that is not in chunks yet. */
#include "proto/base/utf8.h"
#include "server/store/db.h"
#include <stdlib.h>

/* Far more than a fold leaves: a longer journal was not written by us. */
#define LONGEST_JOURNAL 262144

struct timeline *store_timelines(const struct store *store) {
    return store->timelines;
}

static struct timeline *make_timeline(struct store *store, int64_t id, slice name,
                                      const struct position *start) {
    struct timeline *timeline = malloc(sizeof *timeline);
    if (!timeline) {
        db_fail_memory(store);
        return NULL;
    }
    *timeline = (struct timeline){.id = id,
                                  .first_seq = start->seq + 1,
                                  .committed_first_seq = start->seq + 1,
                                  .head = *start,
                                  .committed = *start,
                                  .folded = *start,
                                  .next = store->timelines};
    name_set(&timeline->name, name);
    store->timelines = timeline;
    return timeline;
}

void timelines_free(struct timeline *first) {
    for (struct timeline *next; first; first = next) {
        next = first->next;
        free(first);
    }
}

void timeline_touch(struct store *store, struct timeline *timeline) {
    store->dirty = true;
    if (timeline->dirty) return;
    timeline->dirty = true;
    timeline->next_dirty = store->dirty_timelines;
    store->dirty_timelines = timeline;
}

struct timeline *store_add_timeline(struct store *store, slice name, const struct position *start) {
    struct buffer *position = &store->encoded[0];
    buffer_clear(position);
    position_encode(start, position);
    store->dirty = true;
    if (position->failed) db_fail_memory(store);
    if (db_write(store, "INSERT INTO instances (name, first_seq, position) VALUES (?, ?, ?)",
                 PARAMS(TEXT(name), INT(start->seq + 1), TEXT(buffer_slice(position)))) < 0)
        return NULL;
    struct timeline *timeline = make_timeline(store, sqlite3_last_insert_rowid(store->db), name, start);
    if (!timeline) return NULL;
    timeline->added = true;
    timeline_touch(store, timeline);
    return timeline;
}

void store_delete_timeline(struct store *store, struct timeline *timeline) {
    timeline_touch(store, timeline);
    timeline->deleted = true;
    store->tail.must_fold = true;
    db_write(store, "UPDATE instances SET name = NULL WHERE id = ?", PARAMS(INT(timeline->id)));
}

bool tail_add(struct store *store, struct timeline *timeline, struct record record, slice source) {
    struct tail *tail = &store->tail;
    if (!buffer_reserve(&tail->records, sizeof record) || !buffer_reserve(&tail->sources, source.len))
        return db_fail_memory(store) == 0;
    struct record *last = timeline->tail.last ? tail_record(store, timeline->tail.last) : NULL;
    bool same_source =
        last && slice_equal((slice){tail->sources.data + last->source_at, last->source_len}, source);
    record.source_at = same_source ? last->source_at : (uint32_t)tail->sources.len;
    record.source_len = (uint8_t)source.len;
    record.next = 0;
    if (!same_source) buffer_add_slice(&tail->sources, source);
    buffer_add(&tail->records, &record, sizeof record);
    timeline->tail.last = (uint32_t)BUFFER_COUNT(&tail->records, struct record);
    *(last ? &last->next : &timeline->tail.first) = timeline->tail.last;
    position_advance(&timeline->head, &record);
    return true;
}

uint32_t tail_gather(struct store *store, uint32_t at) {
    struct block *block = &store->block;
    store->block_owner = NULL;
    block->sources = store->tail.sources.data;
    block->count = 0;
    block->amended_channels = 0;
    for (int64_t run = tail_record(store, at)->run;
         at && block->count < BLOCK_EVENTS && tail_record(store, at)->run == run;) {
        block->records[block->count++] = *tail_record(store, at);
        at = tail_record(store, at)->next;
    }
    return at;
}

void store_append(struct store *store, struct timeline *timeline, const struct event *event) {
    timeline_touch(store, timeline);
    struct record record = {
        .seq = timeline->head.seq + 1,
        .run = event->run,
        .time_us = event->time_us,
        .from = timeline->head.channels[event->channel].state,
        .to = store_tag_id(store, event->to),
        .frame = event->frame,
        .batch = event->batch,
        .channel = (uint8_t)event->channel,
        .kind = (uint8_t)event->kind,
        .has_frame = event->has_frame,
        .replayed = event->replayed,
    };
    if (!store->doomed) tail_add(store, timeline, record, event->source);
}

void store_amend_previous(struct store *store, struct timeline *timeline, int channel, slice previous) {
    timeline_touch(store, timeline);
    timeline->head.channels[channel].previous = store_tag_id(store, previous);
    /* No event tells of this, so the head itself must be stored. */
    store->tail.must_fold = true;
}

static int load_instance(struct store *store, sqlite3_stmt *row, struct table *by_id) {
    struct position position;
    slice name = db_text(row, 1);
    int64_t first_seq = sqlite3_column_int64(row, 2);
    if (!position_decode(db_text(row, 3), &position) || !name.len || name.len > LIMIT_NAME ||
        !utf8_is_text(name) || first_seq < 1 || by_id->count > 4 * (size_t)LIMIT_INSTANCES)
        return db_fail_damaged(store, "an instance cannot be read");
    struct timeline *timeline = make_timeline(store, sqlite3_column_int64(row, 0), name, &position);
    if (!timeline) return -1;
    timeline->first_seq = timeline->committed_first_seq = first_seq;
    return table_put(by_id, (slice){(const char *)&timeline->id, sizeof timeline->id}, timeline)
               ? 0
               : db_fail_memory(store);
}

static int load_journal_block(struct store *store, slice *rest, const struct table *by_id) {
    int64_t id;
    if (!block_take_from_journal(rest, &id, &store->block, &store->block_sources))
        return db_fail_damaged(store, "the journal cannot be read");
    struct timeline *timeline = table_find(by_id, (slice){(const char *)&id, sizeof id});
    const struct block *block = &store->block;
    if (!timeline || block->records[0].seq != timeline->head.seq + 1 ||
        BUFFER_COUNT(&store->tail.records, struct record) > LONGEST_JOURNAL)
        return db_fail_damaged(store, "the journal does not follow on from the history");
    for (size_t i = 0; i < block->count; i++)
        if (!tail_add(store, timeline, block->records[i], block_source(block, &block->records[i]))) return -1;
    timeline->committed = timeline->head;
    timeline->committed_tail = timeline->tail;
    return 0;
}

static int load_journal_row(struct store *store, sqlite3_stmt *row, struct table *by_id) {
    slice rest = db_text(row, 0);
    store->stamps.journal_rows = sqlite3_column_int64(row, 1);
    if (store->stamps.journal_rows >= STORE_MAX_NUMBER)
        return db_fail_damaged(store, "the journal cannot be read");
    int status;
    do status = load_journal_block(store, &rest, by_id);
    while (!status && rest.len);
    return status;
}

static int load_rows(struct store *store, const char *sql,
                     int (*load)(struct store *, sqlite3_stmt *, struct table *), struct table *by_id) {
    sqlite3_stmt *row = db_query(store, sql, NULL);
    int status;
    while ((status = db_step(store, row)) > 0 && (status = load(store, row, by_id)) == 0) continue;
    sqlite3_reset(row);
    return status;
}

int timelines_load(struct store *store) {
    struct table by_id = {0};
    /* One transaction, as a daemon may be folding the journal of a file that we only read. */
    int status =
        db_step(store, db_query(store, "BEGIN", NULL)) ||
        load_rows(store, "SELECT id, name, first_seq, position FROM instances WHERE name IS NOT NULL",
                  load_instance, &by_id) ||
        load_rows(store, "SELECT spans, id FROM journal ORDER BY id", load_journal_row, &by_id) ||
        db_step(store, db_query(store, "COMMIT", NULL));
    table_free(&by_id);
    store->tail.committed_records = store->tail.records.len;
    store->tail.committed_sources = store->tail.sources.len;
    for (const struct timeline *timeline = store->timelines; timeline && !status; timeline = timeline->next)
        if (timeline->first_seq > timeline->head.seq + 1)
            status = db_fail_damaged(store, "an instance ends before it starts");
    /* The last writer may have left rows to sweep. */
    if (store->options.mode == STORE_SERVE) sweep_again(store);
    return status ? -1 : 0;
}
