#include "server/store/revisions.h"

#include "server/store/walk.h"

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
