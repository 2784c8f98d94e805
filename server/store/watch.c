/* Notices that the files were taken from under the writer, and saves what it has acknowledged. SQLite itself
 * would go on committing to files that no one can open again. */
#include "server/store/backup.h"
#include "server/store/db.h"

/* A look costs three system calls, so the commits of a burst share one, and another follows its end. */
#define BETWEEN_COMMITS_US 1000
#define OTHERWISE_US 100000

/* Another program's checkpoint changes the same things as writing over the files does, but leaves our stamp.
 */
static enum claim_change explain_away(struct store *store, enum claim_change change) {
    if (change != CLAIM_FILE_WRITTEN && change != CLAIM_LOG_SHORTENED) return change;
    struct file_status before = store->claim.file;
    claim_accept_content(&store->claim);
    int64_t stamp = stamps_read_file_alone(store->claim.path.data);
    bool is_checkpointed = stamp == store->stamps.stamp;
    if (is_checkpointed && change == CLAIM_LOG_SHORTENED) wal_was_emptied(store);
    if (is_checkpointed || (stamp == store->stamps.base && change == CLAIM_FILE_WRITTEN))
        return CLAIM_UNCHANGED;
    store->claim.file = before;
    return change;
}

static void describe_cause(const struct store *store, struct buffer *out) {
    const struct claim *claim = &store->claim;
    switch (store->watch.change) {
    case CLAIM_FILE_MOVED: buffer_printf(out, "The database %s was moved", claim->path.data); break;
    case CLAIM_FILE_REMOVED:
        buffer_printf(out, "The database %s was removed or replaced", claim->path.data);
        break;
    case CLAIM_LOG_GONE: buffer_printf(out, "The log %s was removed or moved", claim->log_path.data); break;
    case CLAIM_INDEX_GONE:
        buffer_printf(out, "The log's index %s was removed or moved", claim->index_path.data);
        break;
    case CLAIM_LOG_SHORTENED: buffer_printf(out, "The log %s was cut short", claim->log_path.data); break;
    default: buffer_printf(out, "The database %s was written over", claim->path.data); break;
    }
    buffer_add_text(out, " while in use. ");
}

static void save_a_copy(struct store *store, struct buffer *out) {
    const char *path = store->claim.path.data;
    char copy[4128];
    struct fault fault;
    backup_name_beside(path, "rescued", copy, sizeof copy);
    if (backup_whole(store, copy, &fault)) {
        buffer_printf(out, "%s Save it elsewhere with 'gameflow backup' before you stop this process.",
                      fault.message);
        return;
    }
    wal_truncate(store);
    buffer_printf(out,
                  "All that was acknowledged is saved in %s. Stop this process; to go on from there, run "
                  "'gameflow restore-backup %s --to %s'.",
                  copy, copy, path);
}

/* The files are still open, so a checkpoint reaches them whatever their names are. */
static void rescue(struct store *store, struct buffer *out) {
    enum claim_change change = store->watch.change;
    if (change == CLAIM_FILE_WRITTEN || change == CLAIM_LOG_SHORTENED)
        buffer_add_text(out, "What it held cannot be saved. Stop this process, then put a backup in place "
                             "with 'gameflow restore-backup'.");
    else if (change == CLAIM_FILE_REMOVED || !wal_truncate(store))
        save_a_copy(store, out);
    else if (change == CLAIM_FILE_MOVED)
        buffer_add_text(out, "All that was acknowledged is saved in the moved file. Move it back, or start "
                             "again with its new path.");
    else
        buffer_add_text(out, "All that was acknowledged is saved in the database. Restart to go on, and copy "
                             "a live database only with 'gameflow backup' or gf_backup.");
}

void watch_settle(struct store *store) {
    struct watch *watch = &store->watch;
    if (watch->needs_rescue) {
        struct buffer message = {0};
        watch->needs_rescue = false;
        store_keep_locks(store, false);
        describe_cause(store, &message);
        rescue(store, &message);
        fault_format(&watch->fault, "%s", buffer_text(&message));
        buffer_free(&message);
    }
    if (watch->change) store->fault = watch->fault;
}

bool watch_look(struct store *store) {
    struct watch *watch = &store->watch;
    enum claim_change change = explain_away(store, claim_compare(&store->claim, wal_bytes(store)));
    watch->has_unseen_commits = false;
    /* Once the log has gone, others may have opened the file without us. */
    bool is_for_good =
        watch->change && watch->change != CLAIM_FILE_MOVED && watch->change != CLAIM_FILE_WRITTEN;
    if (change != watch->change && !is_for_good) {
        watch->change = change;
        watch->needs_rescue = change != CLAIM_UNCHANGED;
    }
    if (!store->dirty) watch_settle(store);
    return !watch->change;
}

bool store_watch_now(struct store *store) {
    store->watch.has_unseen_commits = false;
    bool is_ours = claim_is_held(&store->claim) && lock_file_is_ours(&store->claim.lock);
    return !is_ours || watch_look(store);
}

static bool look_after(struct store *store, int64_t interval_us, int64_t now_us) {
    if (now_us - store->watch.looked_us < interval_us) return true;
    store->watch.looked_us = now_us;
    return store_watch_now(store);
}

void store_watch(struct store *store, int64_t now_us) {
    store->watch.has_unseen_commits = claim_is_held(&store->claim);
    look_after(store, BETWEEN_COMMITS_US, now_us);
}

bool store_end_turn(struct store *store, int64_t now_us) {
    store->rows_written = 0;
    return look_after(store, OTHERWISE_US, now_us);
}

int64_t store_deadline(const struct store *store) {
    return store->watch.has_unseen_commits ? store->watch.looked_us + OTHERWISE_US : INT64_MAX;
}
