/* One writer's hold on a database file: its locks, and whether the files under it are still its own.
 *
 * Releasing a claim closes a descriptor of the file, which drops the locks that SQLite holds on it in this
 * process. So take it before the connection opens, and release it after that has closed. */
#ifndef STORE_CLAIM_H
#define STORE_CLAIM_H
#include "proto/os/file.h"
#include "proto/os/lock_file.h"

/* Zero-initialised, it holds nothing. */
struct claim {
    struct buffer path, log_path, index_path; /* with links resolved */
    struct lock_file lock;
    os_handle handle;                    /* closed if there is no file */
    struct file_status file, log, index; /* as they were last accepted */
};

/* Locks "PATH.lock", and the file itself if there is one, so that neither a link nor removing the lock file
 * is a way round. With `create`, makes a missing file, for its owner alone. */
int claim_take(struct claim *claim, const char *path, bool create, struct fault *fault);
void claim_release(struct claim *claim);

static inline bool claim_is_held(const struct claim *claim) {
    return claim->path.len > 0;
}

/* Remembers the log and its index. Call once SQLite has opened them. */
void claim_accept_log(struct claim *claim);
/* Remembers the file's size and time of change, after a write that is known to be sound. */
void claim_accept_content(struct claim *claim);

enum claim_change {
    CLAIM_UNCHANGED,
    CLAIM_FILE_WRITTEN,  /* perhaps only by another program's checkpoint */
    CLAIM_LOG_SHORTENED, /* likewise */
    CLAIM_FILE_MOVED,
    CLAIM_FILE_REMOVED,
    CLAIM_LOG_GONE,
    CLAIM_INDEX_GONE,
};
/* `log_bytes` is the least that the log should hold. */
enum claim_change claim_compare(const struct claim *claim, int64_t log_bytes);

/* Sets disk space aside for the file to grow to `size`. False if the disk has too little. */
bool claim_reserve(struct claim *claim, int64_t size);
/* Of the file's disk; INT64_MAX if it does not say. */
int64_t claim_free_bytes(const struct claim *claim);

#endif
