#include "server/store/ledger.h"

#include "proto/base/utf8.h"
#include "server/store/db.h"

#define ROWS_IN_A_WALK 32

static int finish(sqlite3_stmt *row, int status) {
    sqlite3_reset(row);
    return status < 0 ? -1 : 0;
}

struct walk {
    sqlite3_stmt *row; /* its first column is the cursor */
    int64_t *after;
    size_t rows_left;
    int status;
};

static bool walk_on(struct store *store, struct walk *walk) {
    walk->status = 1;
    if (!walk->rows_left--) return false;
    walk->status = db_step(store, walk->row);
    if (walk->status <= 0) return false;
    int64_t key = sqlite3_column_int64(walk->row, 0);
    /* A damaged index could lead round in a circle. */
    walk->status = key > *walk->after ? 0 : db_fail_damaged(store, "rows are out of order");
    *walk->after = key;
    return !walk->status;
}

static int walk_end(const struct walk *walk) {
    sqlite3_reset(walk->row);
    return walk->status;
}

/* A damaged file may hold anything, so what leaves here is in range and is text. */
static int64_t count_at(sqlite3_stmt *row, int column) {
    int64_t number = sqlite3_column_int64(row, column);
    return number < 0 || number >= STORE_MAX_NUMBER ? 0 : number;
}

static slice note_at(sqlite3_stmt *row, int column) {
    slice text = utf8_cut(db_text(row, column), LIMIT_NOTE);
    return utf8_is_text(text) ? text : NO_SLICE;
}

void ledger_add_run(struct store *store, const struct timeline *timeline, const struct run *run) {
    db_write(store, "INSERT INTO runs VALUES (?, ?, ?, ?, ?, ?)",
             PARAMS(INT(timeline->id), INT(run->run), INT(run->first_seq), INT(run->time_us),
                    TEXT(run->label), TEXT(run->source)));
}

static int walk_runs(struct store *store, const struct timeline *timeline, int64_t *after, size_t rows,
                     bool (*visit)(const struct run *, void *), void *context) {
    sqlite3_stmt *row = db_query(
        store,
        "SELECT run, time_us, first_seq, label, source, coalesce((SELECT first_seq - 1 FROM runs AS next "
        "WHERE next.instance = ?1 AND next.run > runs.run ORDER BY next.run LIMIT 1), ?3) "
        "FROM runs WHERE instance = ?1 AND run > ?2 AND run <= ?4 ORDER BY run",
        PARAMS(INT(timeline->id), INT(*after), INT(timeline->head.seq), INT(timeline->head.run)));
    struct walk walk = {row, after, rows, 0};
    while (walk_on(store, &walk)) {
        struct run run = {.run = count_at(row, 0),
                          .time_us = count_at(row, 1),
                          .first_seq = count_at(row, 2),
                          .label = note_at(row, 3),
                          .source = note_at(row, 4),
                          .last_seq = count_at(row, 5)};
        run.pruned = run.first_seq < timeline->first_seq;
        if (run.pruned) run.first_seq = timeline->first_seq;
        if (run.last_seq > timeline->head.seq) run.last_seq = timeline->head.seq;
        if (run.first_seq > timeline->head.seq + 1) continue;
        bool gone = run.pruned && run.last_seq < run.first_seq && run.run != timeline->head.run;
        if (!gone && !visit(&run, context)) break;
    }
    return walk_end(&walk);
}

int ledger_runs(struct store *store, const struct timeline *timeline, int64_t *after,
                bool (*visit)(const struct run *, void *), void *context) {
    return walk_runs(store, timeline, after, ROWS_IN_A_WALK, visit, context);
}

static bool keep_first(const struct run *run, void *found) {
    *(struct run *)found = *run;
    return false;
}

int ledger_find_run(struct store *store, const struct timeline *timeline, int64_t number, struct run *run) {
    *run = (struct run){0};
    if (number < 1) return 0;
    if (walk_runs(store, timeline, &(int64_t){number - 1}, 1, keep_first, run) < 0) return -1;
    run->label = run->source = NO_SLICE;
    return run->run == number;
}

int64_t ledger_add_marker(struct store *store, const struct timeline *timeline, const struct marker *marker) {
    db_write(store, "INSERT INTO markers VALUES (NULL, ?, ?, ?, ?, ?, ?)",
             PARAMS(INT(timeline->id), INT(marker->seq), INT(marker->run), INT(marker->time_us),
                    TEXT(marker->text), TEXT(marker->source)));
    return sqlite3_last_insert_rowid(store->db);
}

int ledger_markers(struct store *store, const struct timeline *timeline, int64_t run, int64_t *after,
                   bool (*visit)(const struct marker *, void *), void *context) {
    /* No index serves the filters, so in the query they could pass over any number of rows in one step. */
    sqlite3_stmt *row = db_query(
        store,
        "SELECT id, seq, run, time_us, text, source FROM markers WHERE instance = ? AND id > ? ORDER BY id",
        PARAMS(INT(timeline->id), INT(*after)));
    struct walk walk = {row, after, ROWS_IN_A_WALK, 0};
    while (walk_on(store, &walk)) {
        int64_t seq = sqlite3_column_int64(row, 1);
        if (seq < timeline->first_seq - 1 || seq > timeline->head.seq) continue;
        if (run && run != count_at(row, 2)) continue;
        struct marker marker = {count_at(row, 0), seq, count_at(row, 2), count_at(row, 3), note_at(row, 4),
                                note_at(row, 5)};
        if (!visit(&marker, context)) break;
    }
    return walk_end(&walk);
}

void ledger_add_config_file(struct store *store, int64_t revision, slice name, slice text) {
    db_write(store, "INSERT INTO config_files VALUES (?, ?, ?)",
             PARAMS(INT(revision), TEXT(name), BLOB(text)));
}

int ledger_config_files(struct store *store, int64_t revision, slice after,
                        bool (*visit)(slice, slice, void *), void *context) {
    sqlite3_stmt *row =
        db_query(store, "SELECT name, text FROM config_files WHERE revision = ? AND name > ? ORDER BY name",
                 PARAMS(INT(revision), TEXT(after)));
    int status;
    while ((status = db_step(store, row)) > 0 && visit(db_text(row, 0), db_text(row, 1), context)) continue;
    return finish(row, status);
}

int64_t ledger_latest_revision(struct store *store) {
    return db_number(store, "SELECT max(revision) FROM config_files", NULL, 0);
}

void ledger_adopt(struct store *store, const struct timeline *timeline, int64_t seq, int64_t revision) {
    db_write(store, "REPLACE INTO adoptions VALUES (?, ?, ?)",
             PARAMS(INT(timeline->id), INT(seq), INT(revision)));
}

int64_t ledger_revision_at(struct store *store, const struct timeline *timeline, int64_t seq) {
    return db_number(
        store, "SELECT revision FROM adoptions WHERE instance = ? AND seq < ? ORDER BY seq DESC LIMIT 1",
        PARAMS(INT(timeline->id), INT(seq < timeline->first_seq ? timeline->first_seq : seq)), 0);
}

int ledger_adoptions(struct store *store, const struct timeline *timeline, int64_t first, int64_t last,
                     int64_t *after, bool (*visit)(int64_t, int64_t, void *), void *context) {
    sqlite3_stmt *row = db_query(
        store,
        "SELECT seq, revision FROM adoptions WHERE instance = ?1 AND seq <= ?3 AND seq >= max(?4 + 1, "
        "(SELECT coalesce(max(seq), 0) FROM adoptions WHERE instance = ?1 AND seq < ?2)) ORDER BY seq",
        PARAMS(INT(timeline->id), INT(first), INT(last), INT(*after)));
    struct walk walk = {row, after, ROWS_IN_A_WALK, 0};
    while (walk_on(store, &walk) && visit(count_at(row, 0), count_at(row, 1), context)) continue;
    return walk_end(&walk);
}
