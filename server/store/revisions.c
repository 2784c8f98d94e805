#include "server/store/revisions.h"

#include "server/store/walk.h"

#define FIRST_FORMAT_WITH_CHANGES 2

void revisions_add_file(struct store *store, int64_t revision, slice name, slice text) {
    db_write(store, "INSERT INTO config_files VALUES (?, ?, ?)",
             PARAMS(INT(revision), TEXT(name), BLOB(text)));
}

int revisions_walk_files(struct store *store, int64_t revision, slice after,
                         bool (*visit)(slice, slice, void *), void *context) {
    sqlite3_stmt *row =
        db_query(store, "SELECT name, text FROM config_files WHERE revision = ? AND name > ? ORDER BY name",
                 PARAMS(INT(revision), TEXT(after)));
    int status;
    while ((status = db_step(store, row)) > 0 && visit(db_text(row, 0), db_text(row, 1), context)) continue;
    sqlite3_reset(row);
    return status < 0 ? -1 : 0;
}

int revisions_has_files(struct store *store, int64_t revision) {
    return (int)db_number(store, "SELECT 1 FROM config_files WHERE revision = ? LIMIT 1",
                          PARAMS(INT(revision)), 0);
}

int64_t revisions_latest(struct store *store) {
    return db_number(store, "SELECT max(revision) FROM config_files", NULL, 0);
}

void revisions_adopt(struct store *store, const struct timeline *timeline, int64_t seq, int64_t revision) {
    db_write(store, "REPLACE INTO adoptions VALUES (?, ?, ?)",
             PARAMS(INT(timeline->id), INT(seq), INT(revision)));
}

int64_t revisions_at(struct store *store, const struct timeline *timeline, int64_t seq) {
    return db_number(
        store, "SELECT revision FROM adoptions WHERE instance = ? AND seq < ? ORDER BY seq DESC LIMIT 1",
        PARAMS(INT(timeline->id), INT(seq < timeline->first_seq ? timeline->first_seq : seq)), 0);
}

int revisions_walk_adoptions(struct store *store, const struct timeline *timeline, int64_t first,
                             int64_t last, int64_t *after, bool (*visit)(int64_t, int64_t, void *),
                             void *context) {
    sqlite3_stmt *row = db_query(
        store,
        "SELECT seq, revision FROM adoptions WHERE instance = ?1 AND seq <= ?3 AND seq >= max(?4 + 1, "
        "(SELECT coalesce(max(seq), 0) FROM adoptions WHERE instance = ?1 AND seq < ?2)) ORDER BY seq",
        PARAMS(INT(timeline->id), INT(first), INT(last), INT(*after)));
    struct walk walk = {row, after, ROWS_IN_A_WALK, 0};
    while (walk_on(store, &walk) && visit(walk_count(row, 0), walk_count(row, 1), context)) continue;
    return walk_end(&walk);
}

void revisions_add_change(struct store *store, const struct timeline *timeline, struct config_change change) {
    db_write(store, "REPLACE INTO config_changes VALUES (?, ?, ?, ?)",
             PARAMS(INT(timeline->id), INT(change.seq), INT(change.revision), INT(change.time_us)));
}

int64_t revisions_at_time(struct store *store, const struct timeline *timeline, int64_t seq, int64_t time_us,
                          int64_t otherwise) {
    if (store->format < FIRST_FORMAT_WITH_CHANGES) return otherwise;
    return db_number(store,
                     "SELECT coalesce(max(CASE WHEN time_us <= ?3 THEN revision END), min(revision) - 1) "
                     "FROM config_changes WHERE instance = ?1 AND seq = ?2 AND revision > 0",
                     PARAMS(INT(timeline->id), INT(seq), INT(time_us)), otherwise);
}

int revisions_walk_changes(struct store *store, const struct timeline *timeline, int64_t first, int64_t last,
                           int64_t *after, bool (*visit)(struct config_change, void *), void *context) {
    if (store->format < FIRST_FORMAT_WITH_CHANGES) return 0;
    sqlite3_stmt *row =
        db_query(store,
                 "SELECT revision, seq, time_us FROM config_changes WHERE instance = ? AND "
                 "seq BETWEEN ? AND ? AND revision > ? ORDER BY seq, revision",
                 PARAMS(INT(timeline->id), INT(first == 1 ? 0 : first), INT(last), INT(*after)));
    struct walk walk = {row, after, ROWS_IN_A_WALK, 0};
    while (walk_on(store, &walk)) {
        struct config_change change = {walk_count(row, 1), walk_count(row, 0), walk_count(row, 2)};
        if (!visit(change, context)) break;
    }
    return walk_end(&walk);
}
