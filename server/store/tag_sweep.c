/* Deletes the tags that no kept event uses: it marks those in memory and in every chunk, a slice at a time,
 * and then deletes the rest. A tag that is used meanwhile is marked as it is looked up. */
#include "server/store/db.h"
#include <stdlib.h>

#define FEWEST_NEW_TAGS 4096
#define CHUNKS_IN_A_SLICE 32
#define TAGS_IN_A_SLICE 256

static bool is_marked(const struct tag_sweep *sweep, int64_t id) {
    uint64_t bit = (uint64_t)id % TAG_MARKS;
    return sweep->marks[bit / 8] >> bit % 8 & 1;
}

static int mark_unread(struct store *store, int64_t id, slice *tag) {
    tag_sweep_mark(&store->tag_sweep, id);
    *tag = NO_SLICE;
    return 0;
}

static int mark_snapshot(struct store *store, slice snapshot) {
    struct state unread;
    return snapshot_decode(store, snapshot, mark_unread, &store->opening_blobs, &unread);
}

static void mark_records(struct tag_sweep *sweep, const struct record *records, size_t count) {
    for (size_t i = 0; i < count; i++) {
        tag_sweep_mark(sweep, records[i].from);
        tag_sweep_mark(sweep, records[i].to);
    }
}

void tag_sweep_consider(struct store *store) {
    struct tag_sweep *sweep = &store->tag_sweep;
    /* The new tags must pay for reading all that is kept. */
    int64_t added = sweep->newest_id - sweep->last_id;
    if (sweep->marks || added < FEWEST_NEW_TAGS || added < sweep->rows_kept / 2) return;
    *sweep = (struct tag_sweep){
        .marks = calloc(TAG_MARKS / 8, 1), .newest_id = sweep->newest_id, .last_id = sweep->newest_id};
    int status = 0;
    for (const struct timeline *timeline = store->timelines; timeline; timeline = timeline->next)
        status |= mark_snapshot(store, buffer_slice(&timeline->folded));
    mark_records(sweep, BUFFER_ITEMS(&store->tail.records, struct record),
                 BUFFER_COUNT(&store->tail.records, struct record));
    sweep->last_chunk = db_number(store, "SELECT max(id) FROM chunks", NULL, 0);
    if (status || sweep->last_chunk < 0) tag_sweep_end(sweep);
}

void tag_sweep_end(struct tag_sweep *sweep) {
    free(sweep->marks);
    sweep->marks = NULL;
}

/* Later chunks hold only what was in memory at the start, or was looked up since. */
static int mark_chunks(struct store *store) {
    struct tag_sweep *sweep = &store->tag_sweep;
    sqlite3_stmt *row = db_query(store,
                                 "SELECT seq, run, time_us, sources, events, opening, id FROM chunks "
                                 "WHERE id > ? AND id <= ? ORDER BY id LIMIT ?",
                                 PARAMS(INT(sweep->chunk), INT(sweep->last_chunk), INT(CHUNKS_IN_A_SLICE)));
    int status, count = 0;
    while ((status = db_step(store, row)) > 0) {
        status = chunk_decode(store, row);
        if (!status) status = mark_snapshot(store, db_text(row, 5));
        if (status) break;
        mark_records(sweep, store->block.records, store->block.count);
        sweep->chunk = sqlite3_column_int64(row, 6);
        count++;
    }
    sqlite3_reset(row);
    if (status < 0) return -1;
    if (count < CHUNKS_IN_A_SLICE) sweep->chunk = sweep->last_chunk;
    sweep->rows_kept += count;
    return count;
}

/* The newest tag always stays, so that no id is ever given to another name. */
static int delete_unmarked(struct store *store) {
    struct tag_sweep *sweep = &store->tag_sweep;
    int64_t ids[TAGS_IN_A_SLICE];
    int status, count = 0;
    sqlite3_stmt *row =
        db_query(store,
                 "SELECT id FROM tags WHERE id > ? AND id < min(?, (SELECT max(id) FROM tags)) "
                 "ORDER BY id LIMIT ?",
                 PARAMS(INT(sweep->tag), INT(sweep->last_id), INT(TAGS_IN_A_SLICE)));
    while ((status = db_step(store, row)) > 0) ids[count++] = sqlite3_column_int64(row, 0);
    if (status < 0) return -1;
    for (int i = 0; i < count; i++) {
        sweep->tag = ids[i];
        if (is_marked(sweep, ids[i]))
            sweep->rows_kept++;
        else
            db_write(store, "DELETE FROM tags WHERE id = ?", PARAMS(INT(ids[i])));
    }
    tag_cache_clear(&store->tags);
    if (count < TAGS_IN_A_SLICE) tag_sweep_end(sweep);
    return count;
}

int64_t tag_sweep_step(struct store *store) {
    struct tag_sweep *sweep = &store->tag_sweep;
    int count = sweep->chunk < sweep->last_chunk ? mark_chunks(store) : delete_unmarked(store);
    if (count >= 0) return count;
    tag_sweep_end(sweep);
    return 0;
}
