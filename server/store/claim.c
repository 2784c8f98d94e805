#include "server/store/claim.h"

#include "proto/os/disk.h"
#include "proto/os/path.h"

/* SQLite locks the 512 bytes from 1 GiB on. This is the next, in the page that it never reads or writes. */
#define WRITER_BYTE (0x40000000 + 512)

static int lock_the_file(struct claim *claim, bool create, struct fault *fault) {
    const char *path = buffer_text(&claim->path);
    os_error error = file_open(path, create ? FILE_TO_WRITE_OR_MAKE : FILE_TO_WRITE, &claim->handle);
    if (!create && os_error_is(error, OS_MISSING)) return 0;
    if (error) return FAULT(fault, "%s.", os_error_text(error));
    error = file_lock_byte(claim->handle, WRITER_BYTE);
    if (os_error_is(error, OS_LOCKED)) return lock_file_refuse(path, "database", fault);
    if (error) return FAULT(fault, "Cannot lock the database %s: %s.", path, os_error_text(error));
    return 0;
}

/* The game may change its folder later, so the paths must not be relative. */
static bool resolve_paths(struct claim *claim, const char *path) {
    struct buffer resolved = {0};
    path_add_resolved(&resolved, path);
    buffer_free(&claim->path);
    claim->path = resolved;
    buffer_clear(&claim->log_path);
    buffer_clear(&claim->index_path);
    buffer_printf(&claim->log_path, "%s-wal", buffer_text(&claim->path));
    buffer_printf(&claim->index_path, "%s-shm", buffer_text(&claim->path));
    return !claim->path.failed && !claim->log_path.failed && !claim->index_path.failed;
}

int claim_take(struct claim *claim, const char *path, bool create, struct fault *fault) {
    /* Made first, as only a path that exists can be resolved. No one can hold locks on a new file. */
    if (create) {
        os_handle made;
        os_error error = file_open(path, FILE_TO_MAKE, &made);
        handle_close(&made);
        if (error && !os_error_is(error, OS_EXISTS)) return FAULT(fault, "%s.", os_error_text(error));
    }

    int status = resolve_paths(claim, path) ? 0 : FAULT(fault, "Out of memory.");
    if (!status) status = lock_file_take(&claim->lock, buffer_text(&claim->path), "database", fault);
    if (!status) status = lock_the_file(claim, create, fault);
    if (status) claim_release(claim);
    return status;
}

void claim_release(struct claim *claim) {
    /* A forked child shares the lock: it must not end its parent's, nor keep it alive after the parent. */
    if (handle_is_open(claim->handle) && lock_file_is_ours(&claim->lock))
        file_unlock_byte(claim->handle, WRITER_BYTE);
    handle_close(&claim->handle);
    lock_file_release(&claim->lock);
    buffer_free(&claim->path);
    buffer_free(&claim->log_path);
    buffer_free(&claim->index_path);
}

void claim_accept_log(struct claim *claim) {
    file_look(claim->log_path.data, &claim->log);
    file_look(claim->index_path.data, &claim->index);
}

void claim_accept_content(struct claim *claim) {
    file_look_at_open(claim->handle, &claim->file);
}

/* Each file is held open, so no other can take its identity. */
static bool is_in_place(const struct buffer *path, const struct file_status *known, struct file_status *now) {
    os_error error = file_look_again(path->data, known, now);
    if (!error) return file_identity_equal(now->identity, known->identity);
    *now = *known;
    bool is_missing = os_error_is(error, OS_MISSING) || os_error_is(error, OS_NOT_A_FOLDER);
    return !is_missing || known->kind == FILE_IS_ABSENT;
}

enum claim_change claim_compare(const struct claim *claim, int64_t log_bytes) {
    struct file_status file, log, index;
    if (!is_in_place(&claim->path, &claim->file, &file)) {
        bool has_a_name = file_look_at_open(claim->handle, &file) == 0 && file.has_a_name;
        return has_a_name ? CLAIM_FILE_MOVED : CLAIM_FILE_REMOVED;
    }
    if (!is_in_place(&claim->log_path, &claim->log, &log)) return CLAIM_LOG_GONE;
    if (!is_in_place(&claim->index_path, &claim->index, &index)) return CLAIM_INDEX_GONE;
    if (log.size < log_bytes) return CLAIM_LOG_SHORTENED;
    bool written = file.size != claim->file.size || file.write_mark != claim->file.write_mark;
    return written ? CLAIM_FILE_WRITTEN : CLAIM_UNCHANGED;
}

bool claim_reserve(struct claim *claim, int64_t size) {
    int64_t end = claim->file.size;
    return size <= end || !os_error_is(disk_reserve(claim->handle, end, size - end), OS_DISK_FULL);
}

int64_t claim_free_bytes(const struct claim *claim) {
    return disk_free_bytes(claim->handle);
}
