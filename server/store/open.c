/* Opens and closes the database file. */
#include "proto/os/file.h"
#include "proto/os/path.h"
#include "server/store/db.h"
#include "server/store/vfs.h"
#include <stdio.h>
#include <stdlib.h>

#define BUSY_WAIT_MS 2000

void store_own_the_process(void) {
    sqlite3_config(SQLITE_CONFIG_SINGLETHREAD);
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    vfs_register();
}

static bool in_memory(const struct store *store) {
    return strcmp(store->options.path, ":memory:") == 0;
}

static int check_path(struct store *store) {
    struct file_status status;
    os_error error = file_look(store->options.path, &status);
    if (error) {
        bool will_be_made = os_error_is(error, OS_MISSING) && store->options.mode == STORE_SERVE;
        return will_be_made ? 0 : FAULT(&store->fault, "%s.", os_error_text(error));
    }
    if (status.kind != FILE_IS_REGULAR) return FAULT(&store->fault, "It is not a regular file.");
    /* SQLite takes a file of one byte for an empty database, and would write over it. */
    if (status.size == 1) return FAULT(&store->fault, "It is not a GameFlow database. Choose another path.");
    return 0;
}

static int claim_file(struct store *store) {
    const char *path = store->options.path;
    struct buffer log = {0};
    path_add_resolved(&log, path);
    buffer_add_text(&log, "-wal");
    int status = log.failed ? db_fail_memory(store) : check_path(store);
    if (!status) status = stamps_check_file(store, path, buffer_text(&log));
    buffer_free(&log);
    if (status || store->options.mode != STORE_SERVE) return status;
    return claim_take(&store->claim, path, true, &store->fault);
}

static bool has_log_file(const struct store *store) {
    return file_exists(sqlite3_filename_wal(sqlite3_db_filename(store->db, "main")));
}

static int connect_to(struct store *store, const char *query) {
    int flags = store->options.mode == STORE_READ_ONLY ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE;
    if (db_connect(store->options.path, query, flags, &store->db))
        return store->db ? db_fail(store) : db_fail_memory(store);
    sqlite3_busy_timeout(store->db, BUSY_WAIT_MS);
    return 0;
}

static int open_checked(struct store *store) {
    if (connect_to(store, "")) return -1;
    /* Until the file proves to be ours, closing must not fold a log into it. */
    bool had_log = !in_memory(store) && has_log_file(store);
    sqlite3_db_config(store->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, had_log, NULL);
    if (had_log && stamps_check_log(store, store->options.path, store_log_path(store))) return -1;
    if (migrations_check(store) == 0) return 0;
    int code = sqlite3_errcode(store->db);
    if (store->options.mode != STORE_READ_ONLY || had_log ||
        (code != SQLITE_CANTOPEN && code != SQLITE_READONLY))
        return -1;
    /* In a folder that we cannot write, SQLite cannot make the log's index. With no log, it needs none. */
    db_finalize_all(store);
    sqlite3_close(store->db);
    if (connect_to(store, "?immutable=1")) return -1;
    return migrations_check(store);
}

static const char *log_settings(const struct store_options *options) {
    if (options->mode == STORE_DRAFT) return "PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF";
    /* On macOS a plain fsync stops at the drive's cache. Even without sync_full a checkpoint must go past it,
     * or power loss could tear the file. Other systems ignore these two settings. */
    if (options->sync_full)
        return "PRAGMA fullfsync = ON; PRAGMA checkpoint_fullfsync = ON; "
               "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL";
    return "PRAGMA checkpoint_fullfsync = ON; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL";
}

static int configure(struct store *store) {
    const char *const settings[] = {
        /* Small pages, because a commit writes whole ones and usually has a single event. */
        "PRAGMA page_size = 1024; PRAGMA secure_delete = OFF; PRAGMA temp_store = MEMORY",
        log_settings(&store->options), "PRAGMA journal_size_limit = 33554432"};
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        if (sqlite3_exec(store->db, settings[i], NULL, NULL, NULL)) return db_fail(store);
    if (stamps_add_function(store)) return -1;
    return migrations_run(store);
}

/* The file gets a new stamp, so that a copy from before this start is not taken for it. That takes four
 * syncs. A game pays them while it loads, and not in a frame; a daemon answers sooner, and pays with its
 * first commit. Each step may fail, as on a full disk, and the next checkpoint then does the same. */
static void start_log(struct store *store) {
    wal_watch_length(store);
    claim_accept_log(&store->claim);
    claim_accept_content(&store->claim);
    /* A log may change the stamp only once. */
    bool has_stamp = store->stamps.stamp != 0;
    if (has_stamp && !wal_truncate(store)) return;
    store->stamps.is_due = store->log.owes_stamp = true;
    if (has_stamp && store->options.host_checkpoints) return;
    db_begin(store);
    store_commit(store);
}

static void warn_of_rescue(struct store *store) {
    const char *path = store->claim.path.data;
    char rescued[4128];
    snprintf(rescued, sizeof rescued, "%s.rescued", path);
    if (store->timelines || !file_exists(rescued)) return;
    fault_format(
        &store->warning,
        "The database is empty, and %s holds one that was removed while in use. To go on from that, stop "
        "and run 'gameflow restore-backup %s --to %s'.",
        rescued, rescued, path);
}

const char *store_warning(const struct store *store) {
    return *store->warning.message ? store->warning.message : NULL;
}

static int start(struct store *store) {
    if (!in_memory(store) && claim_file(store)) return -1;
    if (open_checked(store)) return -1;
    bool writes = store->options.mode != STORE_READ_ONLY;
    /* Every format can be read as it is. That comes first, so that a damaged file stays untouched. */
    bool reads_first = !writes || !migrations_find_it_empty(store);
    if (reads_first && timelines_load(store)) return -1;
    if (writes && configure(store)) return -1;
    if (!reads_first && timelines_load(store)) return -1;
    if (histories_load(store)) return -1;
    sqlite3_db_config(store->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);
    /* The last writer may have left rows to sweep. */
    if (store->options.mode == STORE_SERVE) sweep_again(store);
    /* An outside writer must cost an error, not a frozen loop. */
    if (writes) sqlite3_busy_timeout(store->db, 0);
    if (!claim_is_held(&store->claim)) return 0;
    if (stamps_load(store)) return -1;
    store->page_size = db_number(store, "PRAGMA page_size", NULL, 0);
    if (store->page_size < 0) return -1;
    start_log(store);
    warn_of_rescue(store);
    return 0;
}

int store_open(const struct store_options *options, struct store **result, struct fault *fault) {
    struct store *store = *result = calloc(1, sizeof *store);
    if (!store) return FAULT(fault, "Out of memory.");
    store->options = *options;
    chain_init(&store->unfolded);
    chain_init(&store->unswept);
    store->tags.by_name.fold = true;
    int status = start(store);
    store->options.path = NULL; /* only borrowed */
    if (!status) return 0;
    fault_format(fault, "Cannot open %s: %s", options->path, store->fault.message);
    store_close(store);
    *result = NULL;
    return -1;
}

bool store_is_file(const struct store *store, const char *path) {
    const char *own_path = sqlite3_db_filename(store->db, "main");
    struct file_status own, other;
    if (!own_path || file_look(own_path, &own) || file_look(path, &other)) return false;
    return file_identity_equal(own.identity, other.identity);
}

static void disconnect(struct store *store) {
    bool is_claimed = claim_is_held(&store->claim);
    /* Closing a connection that was inherited would checkpoint and delete the parent's log. */
    if (is_claimed && !lock_file_is_ours(&store->claim.lock)) return;
    store_keep_locks(store, false);
    /* The names may be other files' by now, and SQLite would write to them and delete the log. */
    if (store->page_size > 0 && !watch_look(store))
        sqlite3_db_config(store->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    db_finalize_all(store);
    sqlite3_close(store->db);
}

void store_close(struct store *store) {
    if (!store) return;
    disconnect(store);
    claim_release(&store->claim);
    table_free(&store->statements);
    tag_sweep_end(&store->tag_sweep);
    for (struct timeline *timeline = store->timelines, *next; timeline; timeline = next) {
        next = timeline->next;
        timeline_free(timeline);
    }
    buffer_free(&store->opening);
    buffer_free(&store->closing);
    tag_cache_clear(&store->tags);
    buffer_free(&store->tail.records);
    buffer_free(&store->tail.pool);
    buffer_free(&store->block_memory.pool);
    blobs_free(&store->block_memory.blobs);
    blobs_free(&store->opening_blobs);
    blobs_free(&store->closing_blobs);
    for (size_t i = 0; i < COUNT_OF(store->encoded); i++) buffer_free(&store->encoded[i]);
    free(store);
}
