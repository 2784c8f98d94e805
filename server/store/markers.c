#include "server/store/markers.h"

#include "server/store/walk.h"

/* After the cursor. */
#define COLUMNS "seq, run, time_us, text, source, id"

int64_t markers_add(struct store *store, const struct timeline *timeline, const struct marker *marker) {
    db_write(store, "INSERT INTO markers VALUES (NULL, ?, ?, ?, ?, ?, ?)",
             PARAMS(INT(timeline->id), INT(marker->seq), INT(marker->run), INT(marker->time_us),
                    TEXT(marker->text), TEXT(marker->source)));
    return sqlite3_last_insert_rowid(store->db);
}

int64_t markers_last_id(struct store *store, const struct timeline *timeline) {
    return db_number(store, "SELECT max(id) FROM markers WHERE instance = ?", PARAMS(INT(timeline->id)), 0);
}

int64_t markers_last_time(struct store *store, const struct timeline *timeline) {
    return db_number(store, "SELECT time_us FROM markers WHERE instance = ? ORDER BY id DESC LIMIT 1",
                     PARAMS(INT(timeline->id)), 0);
}

static int walk_rows(struct store *store, const struct timeline *timeline, const char *query, int64_t run,
                     int64_t *after, bool (*visit)(const struct marker *, void *), void *context) {
    sqlite3_stmt *row = db_query(store, query, PARAMS(INT(timeline->id), INT(*after)));
    struct walk walk = {row, after, ROWS_IN_A_WALK, 0};
    while (walk_on(store, &walk)) {
        int64_t seq = sqlite3_column_int64(row, 1);
        if (seq < timeline->first_seq - 1 || seq > timeline->head.seq) continue;
        if (run && run != walk_count(row, 2)) continue;
        struct marker marker = {walk_count(row, 6), seq,
                                walk_count(row, 2), walk_count(row, 3),
                                walk_note(row, 4),  walk_note(row, 5)};
        if (!visit(&marker, context)) break;
    }
    return walk_end(&walk);
}

/* No index serves the filters, so in the query they could pass over any number of rows in one step. */
int markers_walk(struct store *store, const struct timeline *timeline, int64_t run, int64_t *after,
                 bool (*visit)(const struct marker *, void *), void *context) {
    return walk_rows(store, timeline,
                     "SELECT id, " COLUMNS " FROM markers WHERE instance = ? AND id > ? ORDER BY id", run,
                     after, visit, context);
}

int markers_walk_back(struct store *store, const struct timeline *timeline, int64_t run, int64_t *after,
                      bool (*visit)(const struct marker *, void *), void *context) {
    return walk_rows(store, timeline,
                     "SELECT -id, " COLUMNS " FROM markers WHERE instance = ? AND id < -? ORDER BY id DESC",
                     run, after, visit, context);
}
