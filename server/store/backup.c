#include "server/store/backup.h"

#include "proto/os/file.h"
#include "proto/os/whole_file.h"
#include "server/store/db.h"
#include <stdio.h>
#include <stdlib.h>

#define PAGES_IN_A_SLICE 256

struct backup {
    struct store *store;
    struct whole_file file;
    sqlite3 *copy;
    sqlite3_backup *progress;
    bool holds_snapshot;
};

static int cannot_copy(const struct backup *backup, int status, struct fault *fault) {
    return FAULT(fault, "Cannot write %s: %s.", backup->file.target, sqlite3_errstr(status));
}

static int open_copy(struct backup *backup, const char *settings) {
    int status = sqlite3_open_v2(backup->file.draft, &backup->copy,
                                 SQLITE_OPEN_READWRITE | SQLITE_OPEN_PRIVATECACHE, NULL);
    return status ? status : sqlite3_exec(backup->copy, settings, NULL, NULL, NULL);
}

struct backup *backup_begin(struct store *store, const char *path, bool overwrite, struct fault *fault) {
    struct backup *backup = calloc(1, sizeof *backup);
    if (!backup) fault_format(fault, "Out of memory.");
    if (!backup || whole_file_begin(&backup->file, path, overwrite, fault)) {
        free(backup);
        return NULL;
    }
    backup->store = store;
    int status =
        open_copy(backup, "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = 64");
    /* SQLite starts over whenever another connection writes, unless we hold on to one state of the file. */
    backup->holds_snapshot = store->options.mode == STORE_READ_ONLY;
    if (!status && backup->holds_snapshot)
        status = sqlite3_exec(store->db, "BEGIN; PRAGMA user_version", NULL, NULL, NULL);
    if (!status) backup->progress = sqlite3_backup_init(backup->copy, "main", store->db, "main");
    if (backup->progress) return backup;
    cannot_copy(backup, status ? status : sqlite3_errcode(backup->copy), fault);
    backup_free(backup);
    return NULL;
}

static void close_copy(struct backup *backup) {
    sqlite3_backup_finish(backup->progress);
    sqlite3_close(backup->copy);
    backup->progress = NULL;
    backup->copy = NULL;
}

int backup_step(struct backup *backup, struct fault *fault) {
    /* A database in memory would start over at each of its own writes, so it is copied in one go. */
    int status = sqlite3_backup_step(backup->progress, store_log_path(backup->store) ? PAGES_IN_A_SLICE : -1);
    whole_file_flush_ahead(&backup->file);
    if (status == SQLITE_OK) return 1;
    if (status != SQLITE_DONE) return cannot_copy(backup, status, fault);
    close_copy(backup);
    status = open_copy(backup, "PRAGMA synchronous = OFF; PRAGMA journal_mode = DELETE");
    if (!status) status = histories_mark_copy(backup->store, backup->copy);
    close_copy(backup);
    return status ? cannot_copy(backup, status, fault) : whole_file_publish(&backup->file, fault);
}

void backup_free(struct backup *backup) {
    if (!backup) return;
    close_copy(backup);
    if (backup->holds_snapshot) sqlite3_exec(backup->store->db, "COMMIT", NULL, NULL, NULL);
    whole_file_discard(&backup->file);
    free(backup);
}

int backup_whole(struct store *store, const char *path, struct fault *fault) {
    struct backup *backup = backup_begin(store, path, false, fault);
    int status = backup ? 1 : -1;
    while (status > 0) status = backup_step(backup, fault);
    backup_free(backup);
    return status;
}

void backup_name_beside(const char *path, const char *word, char *name, size_t size) {
    char log[4160];
    snprintf(name, size, "%s.%s", path, word);
    for (int number = 2; number < 10000; number++) {
        snprintf(log, sizeof log, "%s-wal", name);
        if (!file_exists(name) && !file_exists(log)) return;
        snprintf(name, size, "%s.%s-%d", path, word, number);
    }
}
