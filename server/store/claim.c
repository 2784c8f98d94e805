#include "server/store/claim.h"
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/statvfs.h>
#include <unistd.h>

/* SQLite locks the 512 bytes from 1 GiB on. This is the next, in the page that it never reads or writes. */
#define WRITER_BYTE (0x40000000 + 512)

/* The lock belongs to the open file and not the process, so closing another descriptor does not drop it. */
static int lock_writer_byte(int fd, short type) {
    struct flock range = {.l_type = type, .l_whence = SEEK_SET, .l_start = WRITER_BYTE, .l_len = 1};
    return fcntl(fd, F_OFD_SETLK, &range);
}

static int lock_the_file(struct claim *claim, bool create, struct fault *fault) {
    const char *path = buffer_text(&claim->path);
    claim->fd = open(path, O_RDWR | O_CLOEXEC | (create ? O_CREAT : 0), 0600);
    if (claim->fd < 0 && errno == ENOENT && !create) return 0;
    if (claim->fd < 0) return FAULT(fault, "%s.", strerror(errno));
    claim->has_file = true;
    if (lock_writer_byte(claim->fd, F_WRLCK) == 0) return 0;
    if (errno == EAGAIN || errno == EACCES) return lock_file_refuse(path, "database", fault);
    return FAULT(fault, "Cannot lock the database %s: %s.", path, strerror(errno));
}

/* The game may change its folder later, so the paths must not be relative. */
static bool resolve_paths(struct claim *claim, const char *path) {
    char *real = realpath(path, NULL);
    struct buffer resolved = {0};
    buffer_add_text(&resolved, real ? real : path);
    free(real);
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
    int made = create ? open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600) : -1;
    if (made >= 0) close(made);
    if (create && made < 0 && errno != EEXIST) return FAULT(fault, "%s.", strerror(errno));

    int status = resolve_paths(claim, path) ? 0 : FAULT(fault, "Out of memory.");
    if (!status) status = lock_file_take(&claim->lock, buffer_text(&claim->path), "database", fault);
    if (!status) status = lock_the_file(claim, create, fault);
    if (status) claim_release(claim);
    return status;
}

void claim_release(struct claim *claim) {
    /* A forked child shares the lock: it must not end its parent's, nor keep it alive after the parent. */
    if (claim->has_file && lock_file_is_ours(&claim->lock)) lock_writer_byte(claim->fd, F_UNLCK);
    if (claim->has_file) close(claim->fd);
    claim->has_file = false;
    lock_file_release(&claim->lock);
    buffer_free(&claim->path);
    buffer_free(&claim->log_path);
    buffer_free(&claim->index_path);
}

void claim_accept_log(struct claim *claim) {
    stat(claim->log_path.data, &claim->log);
    stat(claim->index_path.data, &claim->index);
}

void claim_accept_content(struct claim *claim) {
    fstat(claim->fd, &claim->file);
}

/* Each file is held open, so no other can take its number. */
static bool is_in_place(const struct buffer *path, const struct stat *known, struct stat *now) {
    if (stat(path->data, now) == 0) return now->st_dev == known->st_dev && now->st_ino == known->st_ino;
    *now = *known;
    return !known->st_ino || (errno != ENOENT && errno != ENOTDIR);
}

enum claim_change claim_compare(const struct claim *claim, int64_t log_bytes) {
    struct stat file, log, index;
    if (!is_in_place(&claim->path, &claim->file, &file)) {
        bool has_a_name = fstat(claim->fd, &file) == 0 && file.st_nlink > 0;
        return has_a_name ? CLAIM_FILE_MOVED : CLAIM_FILE_REMOVED;
    }
    if (!is_in_place(&claim->log_path, &claim->log, &log)) return CLAIM_LOG_GONE;
    if (!is_in_place(&claim->index_path, &claim->index, &index)) return CLAIM_INDEX_GONE;
    if (log.st_size < log_bytes) return CLAIM_LOG_SHORTENED;
    bool written = file.st_size != claim->file.st_size || file.st_mtim.tv_sec != claim->file.st_mtim.tv_sec ||
                   file.st_mtim.tv_nsec != claim->file.st_mtim.tv_nsec;
    return written ? CLAIM_FILE_WRITTEN : CLAIM_UNCHANGED;
}

bool claim_reserve(struct claim *claim, int64_t size) {
    off_t end = claim->file.st_size;
    if (size <= end || fallocate(claim->fd, FALLOC_FL_KEEP_SIZE, end, size - end) == 0) return true;
    return errno != ENOSPC && errno != EDQUOT;
}

int64_t claim_free_bytes(const struct claim *claim) {
    struct statvfs disk;
    if (fstatvfs(claim->fd, &disk) != 0 || !disk.f_blocks) return INT64_MAX;
    return (int64_t)(disk.f_bavail * disk.f_frsize);
}
