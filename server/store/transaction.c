/* Begins the transaction that a turn's writes share. commit.c ends it. */
#include "server/store/db.h"

bool db_may_write(struct store *store) {
    store->dirty = true;
    if (!store->doomed && claim_is_held(&store->claim) && !lock_file_is_ours(&store->claim.lock)) {
        fault_format(&store->fault, "This is a forked child of the process that has the database. Close the "
                                    "client here, and open one on another file.");
        store->doomed = true;
    }
    if (store->watch.change) store->doomed = true;
    return !store->doomed;
}

int db_begin(struct store *store) {
    store->dirty = true;
    if (store->doomed) return -1;
    if (!sqlite3_get_autocommit(store->db)) return 0;
    if (!db_may_write(store) || db_step(store, db_query(store, "BEGIN", NULL)) < 0) return -1;
    return stamps_begin(store);
}

int db_write(struct store *store, const char *sql, const struct param *params) {
    if (db_begin(store) || db_step(store, db_query(store, sql, params)) < 0) return -1;
    store->rows_written++;
    return sqlite3_changes(store->db);
}
