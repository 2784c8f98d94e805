/* Opens and closes the database file, and looks after its log. */
#include "server/store/db.h"
#include "server/store/vfs.h"
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define BUSY_WAIT_MS 2000

static bool in_memory(const struct store *store) {
    return strcmp(store->options.path, ":memory:") == 0;
}

static int claim_file(struct store *store) {
    const char *path = store->options.path;
    bool serves = store->options.mode == STORE_SERVE;
    struct stat status;
    if (stat(path, &status) != 0) {
        if (!serves || errno != ENOENT) return FAULT(&store->fault, "%s.", strerror(errno));
    } else if (!S_ISREG(status.st_mode)) {
        return FAULT(&store->fault, "It is not a regular file.");
    } else if (status.st_size == 1) {
        /* SQLite takes a file of one byte for an empty database, and would write over it. */
        return FAULT(&store->fault, "It is not a GameFlow database. Choose another path.");
    }
    return serves ? claim_take(&store->claim, path, true, &store->fault) : 0;
}

static bool has_log_file(const struct store *store) {
    struct stat status;
    return stat(sqlite3_filename_wal(sqlite3_db_filename(store->db, "main")), &status) == 0;
}

/* Through a URI, so that no path can be mistaken for one. */
static int connect_to(struct store *store, const char *query) {
    struct buffer uri = {0};
    buffer_add_text(&uri, "file:");
    for (const char *at = store->options.path; *at; at++) buffer_printf(&uri, "%%%02x", (unsigned char)*at);
    buffer_add_text(&uri, query);
    int flags = store->options.mode == STORE_READ_ONLY ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE;
    int status =
        sqlite3_open_v2(buffer_text(&uri), &store->db, flags | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, NULL);
    bool failed = uri.failed;
    buffer_free(&uri);
    if (status || failed) return failed ? db_fail_memory(store) : db_fail(store);
    sqlite3_db_config(store->db, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_db_config(store->db, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    sqlite3_db_config(store->db, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
    sqlite3_limit(store->db, SQLITE_LIMIT_LENGTH, (int)LIMIT_FRAME_CONFIG);
    sqlite3_busy_timeout(store->db, BUSY_WAIT_MS);
    return 0;
}

static int open_checked(struct store *store) {
    if (connect_to(store, "")) return -1;
    /* Until the file proves to be ours, closing must not fold a log into it. */
    bool had_log = !in_memory(store) && has_log_file(store);
    sqlite3_db_config(store->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, had_log, NULL);
    if (migrations_check(store) == 0) return 0;
    int code = sqlite3_errcode(store->db);
    if (store->options.mode != STORE_READ_ONLY || had_log ||
        (code != SQLITE_CANTOPEN && code != SQLITE_READONLY))
        return -1;
    /* In a folder that we cannot write, SQLite cannot make the log's index. With no log, it needs none. */
    db_finalize_all(store);
    sqlite3_close(store->db);
    return connect_to(store, "?immutable=1") || migrations_check(store) ? -1 : 0;
}

static int note_log_length(void *context, sqlite3 *db, const char *name, int pages) {
    (void)db, (void)name;
    ((struct store *)context)->log_pages = pages;
    return SQLITE_OK;
}

static int configure(struct store *store) {
    /* Small pages, because a commit writes whole ones and usually has a single event. */
    const char *common = "PRAGMA page_size = 1024; PRAGMA secure_delete = OFF; PRAGMA temp_store = MEMORY";
    const char *log = store->options.mode == STORE_DRAFT
                          ? "PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF"
                      : store->options.sync_full ? "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL"
                                                 : "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL";
    if (sqlite3_exec(store->db, common, NULL, NULL, NULL) || sqlite3_exec(store->db, log, NULL, NULL, NULL) ||
        sqlite3_exec(store->db, "PRAGMA journal_size_limit = 33554432", NULL, NULL, NULL))
        return db_fail(store);
    if (store->options.host_checkpoints) sqlite3_wal_hook(store->db, note_log_length, store);
    return migrations_run(store);
}

static int start(struct store *store) {
    if ((!in_memory(store) && claim_file(store)) || open_checked(store)) return -1;
    bool writes = store->options.mode != STORE_READ_ONLY;
    /* A file that needs no migration is read before anything is written, so that a damaged one stays
     * untouched. */
    bool reads_first = !writes || migrations_are_done(store);
    if ((reads_first && timelines_load(store)) || (writes && configure(store)) ||
        (!reads_first && timelines_load(store)))
        return -1;
    sqlite3_db_config(store->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);
    /* An outside writer must cost an error, not a frozen loop. */
    if (writes) sqlite3_busy_timeout(store->db, 0);
    return 0;
}

int store_open(const struct store_options *options, struct store **result, struct fault *fault) {
    struct store *store = *result = calloc(1, sizeof *store);
    if (!store) return FAULT(fault, "Out of memory.");
    store->options = *options;
    store->tags.by_name.fold = true;
    int status = start(store);
    store->options.path = NULL; /* only borrowed */
    if (!status) return 0;
    fault_format(fault, "Cannot open %s: %s", options->path, store->fault.message);
    store_close(store);
    *result = NULL;
    return -1;
}

void store_close(struct store *store) {
    if (!store) return;
    store_keep_locks(store, false);
    db_finalize_all(store);
    sqlite3_close(store->db);
    claim_release(&store->claim);
    timelines_free(store->timelines);
    timelines_free(store->deleted);
    tag_cache_clear(&store->tags);
    buffer_free(&store->tail.records);
    buffer_free(&store->tail.sources);
    buffer_free(&store->span_sources);
    for (size_t i = 0; i < COUNT_OF(store->encoded); i++) buffer_free(&store->encoded[i]);
    free(store);
}

const char *store_log_path(const struct store *store) {
    const char *path = sqlite3_db_filename(store->db, "main");
    return path && *path ? sqlite3_filename_wal(path) : NULL;
}

int store_log_pages(const struct store *store) {
    return store->log_pages;
}

void store_keep_locks(struct store *store, bool keep) {
    /* The first commit after a checkpoint starts the log afresh, which it cannot while a reader is at its
     * end. */
    if (keep == (store->pin != NULL) || (keep && !store->log_pages)) return;
    if (keep) store->pin = db_query(store, "PRAGMA data_version", NULL);
    if (!keep || db_step(store, store->pin) <= 0) {
        sqlite3_reset(store->pin);
        store->pin = NULL;
    }
    vfs_keep_write_lock(store->db, store->pin != NULL);
}

bool store_checkpoint(struct store *store) {
    store_keep_locks(store, false);
    int pages = 0, moved = 0;
    if (sqlite3_wal_checkpoint_v2(store->db, NULL, SQLITE_CHECKPOINT_PASSIVE, &pages, &moved) ||
        moved < pages)
        return false;
    store->log_pages = 0;
    return true;
}

int64_t store_size(struct store *store) {
    int64_t pages = db_number(store, "PRAGMA page_count", NULL, 0),
            size = db_number(store, "PRAGMA page_size", NULL, 0);
    return pages < 0 || size < 0 ? -1 : pages * size;
}
