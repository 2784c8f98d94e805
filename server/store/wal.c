/* The write-ahead log: its length, emptying it, and its locks. */
#include "server/store/db.h"
#include "server/store/vfs.h"

static int note_length(void *context, sqlite3 *db, const char *name, int pages) {
    (void)db, (void)name;
    struct store *store = context;
    /* Another program's checkpoint has started it afresh. */
    if (pages < store->log.pages) wal_was_emptied(store);
    store->log.pages = pages;
    return SQLITE_OK;
}

void wal_was_emptied(struct store *store) {
    store->log = (struct log){0};
    store->stamps.is_due = true;
}

void wal_watch_length(struct store *store) {
    sqlite3_wal_hook(store->db, note_length, store);
}

static bool checkpoint(struct store *store, int mode) {
    store_keep_locks(store, false);
    int pages = 0, moved = 0;
    int status = sqlite3_wal_checkpoint_v2(store->db, NULL, mode, &pages, &moved);
    claim_accept_content(&store->claim);
    if (status || moved < pages) return false;
    wal_was_emptied(store);
    return true;
}

bool wal_checkpoint(struct store *store) {
    return checkpoint(store, SQLITE_CHECKPOINT_PASSIVE);
}

bool wal_truncate(struct store *store) {
    return checkpoint(store, SQLITE_CHECKPOINT_TRUNCATE);
}

int store_log_pages(const struct store *store) {
    return store->log.pages;
}

void store_keep_locks(struct store *store, bool keep) {
    /* The first commit after a checkpoint starts the log afresh, which it cannot while a reader is at its
     * end. */
    if (keep == (store->pin != NULL) || (keep && !store->log.pages)) return;
    if (keep) store->pin = db_query(store, "PRAGMA data_version", NULL);
    if (!keep || db_step(store, store->pin) <= 0) {
        sqlite3_reset(store->pin);
        store->pin = NULL;
    }
    vfs_keep_write_lock(store->db, store->pin != NULL);
}
