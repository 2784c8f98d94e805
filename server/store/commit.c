/* Writes the uncommitted events: to the journal, or with all of the tail into chunks. Memory takes the new
 * shape only once SQLite has committed. */
#include "server/store/db.h"
#include "server/store/vfs.h"

/* The journal grows longer when many instances share it, so that their chunks are still well filled. */
#define FOLD_AT 4096
#define FOLD_AT_THE_LATEST 16384
/* As JSON these may be six times as long, and a row holds 16 MiB. */
#define FOLD_AT_BYTES (2 * MIB)

enum { SOURCES, EVENTS };

static uint32_t first_uncommitted(const struct store *store, const struct timeline *timeline) {
    if (!timeline->committed_tail.last) return timeline->tail.first;
    return tail_record(store, timeline->committed_tail.last)->next;
}

static void write_journal(struct store *store) {
    struct buffer *row = &store->encoded[SOURCES];
    buffer_clear(row);
    for (const struct timeline *timeline = store->dirty_timelines; timeline;
         timeline = timeline->next_dirty) {
        for (uint32_t at = first_uncommitted(store, timeline); at;) {
            at = tail_gather(store, at);
            block_add_to_journal(row, timeline->id, &store->block, &store->encoded[EVENTS]);
        }
    }
    if (row->failed) db_fail_memory(store);
    if (!row->len || store->doomed) return;
    /* Usually nothing else was written, and then the row commits by itself, with no BEGIN or COMMIT to run.
     * If another writer has been at work, the id is taken or the text is NULL. */
    struct stamps *stamps = &store->stamps;
    if (claim_is_held(&store->claim) && (stamps->is_due || !stamps->writes) && db_begin(store)) return;
    const char *sql = "INSERT INTO journal VALUES (?, ?)";
    struct param params[] = {INT(stamps->journal_rows + 1), TEXT(buffer_slice(row)), {0}, {0}};
    if (claim_is_held(&store->claim) && !stamps->counted) {
        sql = "INSERT INTO journal VALUES (?1, CASE WHEN is_as_left() OR ?3 = "
              "(SELECT seq FROM sqlite_sequence WHERE name = '(writes)') THEN ?2 END)";
        params[2] = (struct param)INT(stamps->writes);
    }
    db_step(store, db_query(store, sql, params));
}

/* Writes the store's block, and moves the state on over it. */
static void write_chunk(struct store *store, const struct timeline *timeline, struct state *state) {
    const struct block *block = &store->block;
    const struct record *first = block->records;
    struct buffer *sources = &store->encoded[SOURCES], *events = &store->encoded[EVENTS];
    buffer_clear(sources);
    buffer_clear(events);
    block_encode(block, sources, events);
    if (sources->failed || events->failed) db_fail_memory(store);
    if (snapshot_encode(store, state, &store->opening) || read_apply_block(store, block_last(block), state))
        return;
    db_write(store, "INSERT INTO chunks VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
             PARAMS(INT(timeline->id), INT(first->seq), INT((int64_t)block->count), INT(first->run),
                    INT(first->time_us), TEXT(buffer_slice(&store->opening)), TEXT(buffer_slice(sources)),
                    TEXT(buffer_slice(events))));
    unsigned channels = 0;
    for (size_t i = 0; i < block->count; i++) channels |= 1U << block->records[i].channel;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        if (channels >> channel & 1)
            db_write(store, "INSERT INTO chunk_channels VALUES (?, ?, ?)",
                     PARAMS(INT(timeline->id), INT(channel), INT(first->seq)));
}

static bool needs_folding(const struct timeline *timeline) {
    return !timeline->deleted && (timeline->tail.first || timeline->dirty);
}

static void fold_timeline(struct store *store, struct timeline *timeline) {
    struct state state;
    if (snapshot_decode(store, buffer_slice(&timeline->folded), tags_read, &store->opening_blobs, &state))
        return;
    for (uint32_t at = timeline->tail.first; at && !store->doomed;) {
        at = tail_gather_row(store, at);
        write_chunk(store, timeline, &state);
    }
    if (snapshot_encode(store, &timeline->head, &timeline->folding)) return;
    db_write(store, "UPDATE instances SET position = ? WHERE id = ?",
             PARAMS(TEXT(buffer_slice(&timeline->folding)), INT(timeline->id)));
}

static void fold(struct store *store) {
    CHAIN_EACH (link, &store->unfolded) {
        struct timeline *timeline = CHAIN_ITEM(link, struct timeline, in_unfolded);
        if (!store->doomed && needs_folding(timeline)) fold_timeline(store, timeline);
    }
    db_write(store, "DELETE FROM journal", NULL);
}

static void keep_fold(struct store *store) {
    for (struct chain *link; (link = chain_take(&store->unfolded));) {
        struct timeline *timeline = CHAIN_ITEM(link, struct timeline, in_unfolded);
        if (!needs_folding(timeline)) continue;
        struct buffer before = timeline->folded;
        timeline->folded = timeline->folding;
        timeline->folding = before;
        timeline->folded_seq = timeline->head.seq;
        timeline->tail = timeline->committed_tail = (struct tail_range){0};
        timeline->recent_at = 0;
    }
    store->tail.records.len = store->tail.pool.len = store->tail.timelines = 0;
    store->stamps.journal_rows = 0;
    store->block_owner = NULL;
}

static void unlink_timeline(struct store *store, const struct timeline *timeline) {
    if (timeline->next) timeline->next->previous = timeline->previous;
    if (timeline->previous)
        timeline->previous->next = timeline->next;
    else
        store->timelines = timeline->next;
}

static void keep_changes(struct store *store, bool folded) {
    struct tail *tail = &store->tail;
    if (folded)
        keep_fold(store);
    else if (tail->records.len > tail->committed_records)
        store->stamps.journal_rows++;
    tail->committed_records = tail->records.len;
    tail->committed_pool = tail->pool.len;
    for (struct timeline *timeline = store->dirty_timelines, *next; timeline; timeline = next) {
        next = timeline->next_dirty;
        if (timeline->deleted || timeline->first_seq != timeline->committed_first_seq) {
            store->needs_sweep = true;
            chain_add(&store->unswept, &timeline->in_unswept);
        }
        if (timeline->tail.first && !timeline->committed_tail.first) tail->timelines++;
        if (!timeline->deleted) timeline->recent_at = first_uncommitted(store, timeline);
        timeline->committed_tail = timeline->tail;
        timeline->committed_first_seq = timeline->first_seq;
        timeline->dirty = timeline->added = false;
        if (!timeline->deleted) continue;
        unlink_timeline(store, timeline);
        timeline_free(timeline);
    }
}

static void roll_back(struct store *store) {
    /* A full disk may already have ended the transaction. */
    if (!sqlite3_get_autocommit(store->db)) sqlite3_exec(store->db, "ROLLBACK", NULL, NULL, NULL);
    store->failed_commits++;
    vfs_discard(store->db);
    store_keep_locks(store, false);
    stamps_end(store, false);
}

static void undo_changes(struct store *store) {
    if (store->is_sweeping) sweep_again(store);
    for (struct timeline *timeline = store->dirty_timelines, *next; timeline; timeline = next) {
        next = timeline->next_dirty;
        timeline->head = timeline->committed;
        if (timeline->has_committed_texts) {
            struct state_texts undone = timeline->head_texts;
            timeline->head_texts = timeline->committed_texts;
            timeline->committed_texts = undone;
        }
        memset(timeline->state_ids, 0, sizeof timeline->state_ids);
        timeline->tail = timeline->committed_tail;
        timeline->first_seq = timeline->committed_first_seq;
        timeline->dirty = timeline->deleted = false;
        if (timeline->tail.last) tail_record(store, timeline->tail.last)->next = 0;
        if (!timeline->added) continue;
        unlink_timeline(store, timeline);
        timeline_free(timeline);
    }
    store->tail.records.len = store->tail.committed_records;
    store->tail.pool.len = store->tail.committed_pool;
    store->block_owner = NULL;
    if (store->tags.has_uncommitted) tag_cache_clear(&store->tags);
}

void store_fail_memory(struct store *store) {
    store->dirty = true;
    db_fail_memory(store);
}

bool store_is_dirty(const struct store *store) {
    return store->dirty;
}

size_t store_uncommitted_bytes(const struct store *store) {
    return store->tail.pool.len - store->tail.committed_pool;
}

static bool should_fold(const struct store *store) {
    const struct tail *tail = &store->tail;
    size_t events = BUFFER_COUNT(&tail->records, struct record);
    /* A draft gets its events in bulk, and each reader of a recording would have to load its journal. */
    if (events && store->options.mode == STORE_DRAFT) return true;
    if (tail->must_fold || events >= FOLD_AT_THE_LATEST || tail->pool.len >= FOLD_AT_BYTES) return true;
    return events >= FOLD_AT && events >= tail->timelines * BLOCK_EVENTS;
}

static bool try_commit(struct store *store, bool folding) {
    if (folding)
        fold(store);
    else
        write_journal(store);
    if (!store->doomed && !sqlite3_get_autocommit(store->db)) db_step(store, db_query(store, "COMMIT", NULL));
    /* With the locks kept, a lone row commits although a query is unfinished. SQLite does so, but does not
     * promise to. */
    if (!store->doomed && sqlite3_txn_state(store->db, NULL) == SQLITE_TXN_WRITE) {
        fault_format(&store->fault,
                     "This version of SQLite left the change uncommitted. Try again, and report it.");
        store->doomed = true;
    }
    if (store->doomed) roll_back(store);
    return !store->doomed;
}

int store_commit(struct store *store) {
    if (!store->dirty) return 0;
    bool folding = should_fold(store);
    /* Events are still in memory, so they can be written a second time. Other rows cannot. */
    bool only_events = db_may_write(store) && sqlite3_get_autocommit(store->db);
    bool committed = try_commit(store, folding);
    if (!committed && store->out_of_room && space_give_back(store) && only_events) {
        store->doomed = false;
        committed = try_commit(store, folding);
    }
    bool was_checked = store->stamps.counted || store->tail.records.len > store->tail.committed_records;
    stamps_end(store, committed);
    if (committed && was_checked) stamps_note_sole_writer(store);
    if (committed)
        keep_changes(store, folding);
    else
        undo_changes(store);
    store->dirty_timelines = NULL;
    store->dirty = store->doomed = store->out_of_room = store->is_sweeping = false;
    store->tail.must_fold = store->tags.has_uncommitted = false;
    watch_settle(store);
    if (committed) space_after_commit(store);
    return committed ? 0 : -1;
}
