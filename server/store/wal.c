/* The write-ahead log: how long it may grow, and the disk space that emptying it will need. */
#include "server/store/db.h"
#include "server/store/vfs.h"

#define MOST_PAGES 1000
/* Four times what a host that checkpoints lets it reach. Past this, writers wait for the disk. */
#define MOST_PAGES_WITH_HOST 48000
#define PAGES_BETWEEN_LOOKS 256
/* More than the file can grow between two looks. */
#define GROWTH_BYTES (256 * (int64_t)KIB)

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

static bool checkpoint(struct store *store, int mode) {
    store_keep_locks(store, false);
    int pages = 0, moved = 0;
    int status = sqlite3_wal_checkpoint_v2(store->db, NULL, mode, &pages, &moved);
    claim_accept_content(&store->claim);
    if (status || moved < pages) return false;
    wal_was_emptied(store);
    return true;
}

bool wal_truncate(struct store *store) {
    return checkpoint(store, SQLITE_CHECKPOINT_TRUNCATE);
}

/* A checkpoint would write over whatever was put in the file's place, so the files are looked at first. */
static bool may_checkpoint(struct store *store) {
    return claim_is_held(&store->claim) && lock_file_is_ours(&store->claim.lock) && watch_look(store);
}

bool store_checkpoint(struct store *store) {
    return may_checkpoint(store) && checkpoint(store, SQLITE_CHECKPOINT_PASSIVE);
}

bool wal_give_space_back(struct store *store) {
    return may_checkpoint(store) && wal_truncate(store);
}

/* A checkpoint on a full disk can only succeed if the file already has the space that it will grow into. */
static bool reserve_growth(struct store *store) {
    int64_t size = store_size(store);
    if (size + GROWTH_BYTES <= store->log.reserved_bytes) return true;
    if (!watch_look(store)) return true;
    bool reserved = claim_reserve(&store->claim, size + 2 * GROWTH_BYTES);
    claim_accept_content(&store->claim);
    if (reserved) store->log.reserved_bytes = size + 2 * GROWTH_BYTES;
    return reserved;
}

void wal_after_commit(struct store *store) {
    struct log *log = &store->log;
    if (!claim_is_held(&store->claim) || log->pages < log->look_at_pages) return;
    log->look_at_pages = log->pages + PAGES_BETWEEN_LOOKS;
    bool has_room = reserve_growth(store) && claim_free_bytes(&store->claim) > wal_bytes(store);
    int most = store->options.host_checkpoints ? MOST_PAGES_WITH_HOST : MOST_PAGES;
    if (!has_room && log->pages >= PAGES_BETWEEN_LOOKS) {
        wal_give_space_back(store);
    } else if (log->pages >= log->held_pages + most && !store_checkpoint(store)) {
        log->held_pages = log->pages; /* by an outside reader */
    }
}

void wal_start(struct store *store) {
    sqlite3_wal_hook(store->db, note_length, store);
    claim_accept_log(&store->claim);
    claim_accept_content(&store->claim);
    /* The file gets a new stamp at once, so that a copy from before this start is not taken for it. Each step
     * may fail, as on a full disk, and the next checkpoint then does the same. */
    if (!wal_truncate(store)) return;
    db_begin(store);
    if (store_commit(store) == 0) checkpoint(store, SQLITE_CHECKPOINT_PASSIVE);
}

const char *store_log_path(const struct store *store) {
    const char *path = sqlite3_db_filename(store->db, "main");
    return path && *path ? sqlite3_filename_wal(path) : NULL;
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
