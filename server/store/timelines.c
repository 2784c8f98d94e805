/* The instances in memory: adding to them, and loading them at the start. */
#include "proto/base/utf8.h"
#include "server/store/db.h"
#include <assert.h>
#include <stdlib.h>

/* Far more than a fold leaves: a longer journal was not written by us. */
#define LONGEST_JOURNAL 262144

struct timeline *store_timelines(const struct store *store) {
    return store->timelines;
}

void timeline_free(struct timeline *timeline) {
    if (!timeline) return;
    chain_remove(&timeline->in_unfolded);
    chain_remove(&timeline->in_unswept);
    state_texts_free(&timeline->head_texts);
    state_texts_free(&timeline->committed_texts);
    buffer_free(&timeline->folded);
    buffer_free(&timeline->folding);
    free(timeline);
}

/* `snapshot` is what is stored of it. */
static struct timeline *make_timeline(struct store *store, int64_t id, slice name, slice snapshot) {
    struct state start;
    if (snapshot_decode(store, snapshot, tags_read, &store->opening_blobs, &start)) return NULL;
    struct timeline *timeline = calloc(1, sizeof *timeline);
    if (timeline) buffer_add_slice(&timeline->folded, snapshot);
    if (!timeline || timeline->folded.failed ||
        !state_texts_assign(&timeline->head_texts, &timeline->head, &start)) {
        timeline_free(timeline);
        db_fail_memory(store);
        return NULL;
    }
    timeline->id = id;
    name_set(&timeline->name, name);
    timeline->first_seq = timeline->committed_first_seq = start.seq + 1;
    timeline->folded_seq = start.seq;
    timeline->next = store->timelines;
    if (timeline->next) timeline->next->previous = timeline;
    store->timelines = timeline;
    return timeline;
}

void timeline_touch(struct store *store, struct timeline *timeline) {
    store->dirty = true;
    if (timeline->dirty) return;
    timeline->committed = timeline->head;
    timeline->has_committed_texts = false;
    timeline->dirty = true;
    timeline->next_dirty = store->dirty_timelines;
    store->dirty_timelines = timeline;
    chain_add(&store->unfolded, &timeline->in_unfolded);
}

struct timeline *store_add_timeline(struct store *store, slice name, const struct state *start) {
    struct buffer *snapshot = &store->opening;
    store->dirty = true;
    store->block_owner = NULL;
    if (snapshot_encode(store, start, snapshot) ||
        db_write(store, "INSERT INTO instances (name, first_seq, position) VALUES (?, ?, ?)",
                 PARAMS(TEXT(name), INT(start->seq + 1), TEXT(buffer_slice(snapshot)))) < 0)
        return NULL;
    struct timeline *timeline =
        make_timeline(store, sqlite3_last_insert_rowid(store->db), name, buffer_slice(snapshot));
    if (!timeline) return NULL;
    timeline->added = true;
    timeline_touch(store, timeline);
    histories_add(store, timeline);
    return timeline;
}

void store_delete_timeline(struct store *store, struct timeline *timeline) {
    timeline_touch(store, timeline);
    timeline->deleted = true;
    store->tail.must_fold = true;
    db_write(store, "UPDATE instances SET name = NULL WHERE id = ?", PARAMS(INT(timeline->id)));
}

void store_append(struct store *store, struct timeline *timeline, const struct event *given) {
    assert(given->channel >= 0 && given->channel < CHANNEL_COUNT && given->kind != KIND_OTHER);
    timeline_touch(store, timeline);
    struct event event = *given;
    event.seq = timeline->head.seq + 1;
    event.from = timeline->head.channels[event.channel].state;
    int64_t from = timeline->state_ids[event.channel];
    if (!from) from = tags_intern(store, event.from, NULL);
    int64_t to = tags_intern(store, given->to, &event.to);
    struct record record = {.seq = event.seq,
                            .run = event.run,
                            .time_us = event.time_us,
                            .from = from,
                            .to = to,
                            .frame = event.frame,
                            .batch = event.batch,
                            .channel = (uint8_t)event.channel,
                            .kind = (uint8_t)event.kind,
                            .via = (uint8_t)event.via,
                            .has_frame = event.has_frame,
                            .replayed = event.replayed};
    if (!store->doomed) tail_add(store, timeline, record, &event);
}

void store_amend(struct store *store, struct timeline *timeline, const struct amends *given) {
    if (!amends_any(given)) return;
    timeline_touch(store, timeline);
    struct amends amends = *given;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        if (amends.channels >> channel & 1)
            tags_intern(store, given->previous[channel], &amends.previous[channel]);
    struct state amended = timeline->head;
    state_amend(&amended, &amends);
    if (tail_keep_committed(store, timeline)) return;
    if (!state_texts_assign(&timeline->head_texts, &timeline->head, &amended)) db_fail_memory(store);
    /* No event tells of this, so the head itself must be stored. */
    store->tail.must_fold = true;
}

static int load_instance(struct store *store, sqlite3_stmt *row, struct table *by_id) {
    slice name = db_text(row, 1);
    int64_t first_seq = sqlite3_column_int64(row, 2);
    if (!name.len || name.len > LIMIT_NAME || !utf8_is_text(name) || first_seq < 1 ||
        by_id->count > 2 * (size_t)LIMIT_INSTANCES)
        return db_fail_damaged(store, "an instance cannot be read");
    struct timeline *timeline = make_timeline(store, sqlite3_column_int64(row, 0), name, db_text(row, 3));
    if (!timeline) return -1;
    timeline->first_seq = timeline->committed_first_seq = first_seq;
    slice key = {(const char *)&timeline->id, sizeof timeline->id};
    return table_put(by_id, key, timeline) ? 0 : db_fail_memory(store);
}

static int load_journal_block(struct store *store, slice *rest, const struct table *by_id) {
    int64_t id;
    const struct block *block = &store->block;
    if (!block_take_from_journal(rest, &id, &store->block, &store->block_memory))
        return db_fail_damaged(store, "the journal cannot be read");
    struct timeline *timeline = table_find(by_id, (slice){(const char *)&id, sizeof id});
    if (!timeline || block_first(block) != timeline->head.seq + 1 ||
        BUFFER_COUNT(&store->tail.records, struct record) > LONGEST_JOURNAL)
        return db_fail_damaged(store, "the journal does not follow on from the history");
    for (size_t i = 0; i < block->count; i++) {
        struct event event;
        if (store_event(store, block, &block->records[i], &event) ||
            tail_add(store, timeline, block->records[i], &event))
            return -1;
    }
    timeline->committed_tail = timeline->tail;
    chain_add(&store->unfolded, &timeline->in_unfolded);
    return 0;
}

static int load_journal_row(struct store *store, sqlite3_stmt *row, struct table *by_id) {
    slice rest = db_text(row, 0);
    store->stamps.journal_rows = sqlite3_column_int64(row, 1);
    if (store->stamps.journal_rows >= STORE_MAX_NUMBER)
        return db_fail_damaged(store, "the journal cannot be read");
    do {
        if (load_journal_block(store, &rest, by_id)) return -1;
    } while (rest.len);
    return 0;
}

static int load_rows(struct store *store, const char *sql,
                     int (*load)(struct store *, sqlite3_stmt *, struct table *), struct table *by_id) {
    sqlite3_stmt *row = db_query(store, sql, NULL);
    int status;
    while ((status = db_step(store, row)) > 0) {
        status = load(store, row, by_id);
        store_trim_tags(store);
        if (status) break;
    }
    sqlite3_reset(row);
    return status;
}

/* In one transaction, as a daemon may be folding the journal of a file that we only read. */
static int load_all(struct store *store, struct table *by_id) {
    if (db_step(store, db_query(store, "BEGIN", NULL))) return -1;
    if (load_rows(store, "SELECT id, name, first_seq, position FROM instances WHERE name IS NOT NULL",
                  load_instance, by_id))
        return -1;
    if (load_rows(store, "SELECT spans, id FROM journal ORDER BY id", load_journal_row, by_id)) return -1;
    return db_step(store, db_query(store, "COMMIT", NULL));
}

int timelines_load(struct store *store) {
    struct table by_id = {0};
    int status = load_all(store, &by_id);
    table_free(&by_id);
    if (status) return -1;
    store->tail.committed_records = store->tail.records.len;
    store->tail.committed_pool = store->tail.pool.len;
    for (const struct timeline *timeline = store->timelines; timeline; timeline = timeline->next)
        if (timeline->first_seq > timeline->head.seq + 1)
            return db_fail_damaged(store, "an instance ends before it starts");
    return 0;
}
