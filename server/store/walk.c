#include "server/store/walk.h"

#include "proto/base/utf8.h"

bool walk_on(struct store *store, struct walk *walk) {
    walk->status = 1;
    if (!walk->rows_left) return false;
    walk->rows_left--;
    walk->status = db_step(store, walk->row);
    if (walk->status <= 0) return false;
    int64_t key = sqlite3_column_int64(walk->row, 0);
    /* A damaged index could lead round in a circle. */
    walk->status = key > *walk->after ? 0 : db_fail_damaged(store, "rows are out of order");
    *walk->after = key;
    return !walk->status;
}

int walk_end(const struct walk *walk) {
    sqlite3_reset(walk->row);
    return walk->status;
}

int64_t walk_count(sqlite3_stmt *row, int column) {
    int64_t number = sqlite3_column_int64(row, column);
    return number < 0 || number >= STORE_MAX_NUMBER ? 0 : number;
}

slice walk_note(sqlite3_stmt *row, int column) {
    slice text = utf8_cut(db_text(row, column), LIMIT_NOTE);
    return utf8_is_text(text) ? text : NO_SLICE;
}
