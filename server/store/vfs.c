#include "server/store/vfs.h"

#include <stdbool.h>
#include <string.h>

/* From SQLite's file format: a frame's header precedes its page, and its second word is not zero in a commit.
 */
#define FRAME_HEADER 24
#define HELD_BYTES 65536

struct log_file {
    sqlite3_file base;
    sqlite3_int64 end; /* of the last write, whether held or made */
    int held;
    bool ends_commit; /* the last write was a commit frame's header */
    char *bytes;
    sqlite3_file *real;
};

static sqlite3_vfs vfs, *system_vfs;

static int flush(sqlite3_file *file) {
    struct log_file *log = (struct log_file *)file;
    int held = log->held;
    log->held = 0;
    return held ? log->real->pMethods->xWrite(log->real, log->bytes, held, log->end - held) : SQLITE_OK;
}

/* Only a write that continues the one before is held, so rewrites of earlier frames go straight out. A
 * commit's last page sends all that is held, so SQLite learns of any failure before it announces the commit.
 */
static int log_write(sqlite3_file *file, const void *bytes, int size, sqlite3_int64 offset) {
    struct log_file *log = (struct log_file *)file;
    bool holds = offset == log->end && size <= HELD_BYTES, completes_commit = log->ends_commit;
    int status = holds && log->held + size <= HELD_BYTES ? SQLITE_OK : flush(file);
    log->ends_commit = !status && size == FRAME_HEADER && memcmp((const char *)bytes + 4, "\0\0\0", 4) != 0;
    if (status) return status;
    log->end = offset + size;
    if (!holds) return log->real->pMethods->xWrite(log->real, bytes, size, offset);
    memcpy(log->bytes + log->held, bytes, (size_t)size);
    log->held += size;
    return completes_commit ? flush(file) : SQLITE_OK;
}

static sqlite3_file *real_of(sqlite3_file *file) {
    return ((struct log_file *)file)->real;
}

/* SQLite reads frames back to rewrite their checksums, and no page follows those writes to send them. */
static int log_read(sqlite3_file *file, void *bytes, int size, sqlite3_int64 offset) {
    int status = flush(file);
    ((struct log_file *)file)->end = -1;
    return status ? status : real_of(file)->pMethods->xRead(real_of(file), bytes, size, offset);
}

static int wal_truncate(sqlite3_file *file, sqlite3_int64 size) {
    int status = flush(file);
    return status ? status : real_of(file)->pMethods->xTruncate(real_of(file), size);
}

static int log_sync(sqlite3_file *file, int flags) {
    int status = flush(file);
    return status ? status : real_of(file)->pMethods->xSync(real_of(file), flags);
}

static int log_size(sqlite3_file *file, sqlite3_int64 *size) {
    int status = flush(file);
    return status ? status : real_of(file)->pMethods->xFileSize(real_of(file), size);
}

/* What is still held belongs to no commit. */
static int log_close(sqlite3_file *file) {
    sqlite3_free(((struct log_file *)file)->bytes);
    return real_of(file)->pMethods->xClose(real_of(file));
}

static int log_lock(sqlite3_file *file, int level) {
    return real_of(file)->pMethods->xLock(real_of(file), level);
}

static int log_unlock(sqlite3_file *file, int level) {
    return real_of(file)->pMethods->xUnlock(real_of(file), level);
}

static int log_is_reserved(sqlite3_file *file, int *reserved) {
    return real_of(file)->pMethods->xCheckReservedLock(real_of(file), reserved);
}

static int log_control(sqlite3_file *file, int operation, void *argument) {
    return real_of(file)->pMethods->xFileControl(real_of(file), operation, argument);
}

static int log_sector(sqlite3_file *file) {
    return real_of(file)->pMethods->xSectorSize(real_of(file));
}

static int log_traits(sqlite3_file *file) {
    return real_of(file)->pMethods->xDeviceCharacteristics(real_of(file));
}

static const sqlite3_io_methods log_methods = {
    .iVersion = 1,
    .xClose = log_close,
    .xRead = log_read,
    .xWrite = log_write,
    .xTruncate = wal_truncate,
    .xSync = log_sync,
    .xFileSize = log_size,
    .xLock = log_lock,
    .xUnlock = log_unlock,
    .xCheckReservedLock = log_is_reserved,
    .xFileControl = log_control,
    .xSectorSize = log_sector,
    .xDeviceCharacteristics = log_traits,
};

/* A database file is the system's own, with one method replaced and this after it. */
struct database_extra {
    sqlite3_io_methods methods;
    const sqlite3_io_methods *real;
    bool keep_write_lock, has_write_lock;
};

#define WRITE_LOCK 0 /* its slot in the log's index */

static int lock_index(sqlite3_file *file, int slot, int count, int flags) {
    struct database_extra *extra = (struct database_extra *)file->pMethods;
    if (slot != WRITE_LOCK || count != 1) return extra->real->xShmLock(file, slot, count, flags);
    bool locks = flags & SQLITE_SHM_LOCK;
    if (locks ? extra->has_write_lock : extra->keep_write_lock) return SQLITE_OK;
    int status = extra->real->xShmLock(file, slot, count, flags);
    if (!status) extra->has_write_lock = locks;
    return status;
}

static int open_database(const char *name, sqlite3_file *file, int flags, int *out_flags) {
    int status = system_vfs->xOpen(system_vfs, name, file, flags, out_flags);
    if (status || !(flags & SQLITE_OPEN_MAIN_DB) || file->pMethods->iVersion != 3 || !file->pMethods->xShmMap)
        return status;
    struct database_extra *extra = (struct database_extra *)((char *)file + system_vfs->szOsFile);
    *extra = (struct database_extra){.methods = *file->pMethods, .real = file->pMethods};
    extra->methods.xShmLock = lock_index;
    file->pMethods = &extra->methods;
    return SQLITE_OK;
}

void vfs_keep_write_lock(sqlite3 *db, bool keep) {
    sqlite3_file *file = NULL;
    sqlite3_file_control(db, NULL, SQLITE_FCNTL_FILE_POINTER, &file);
    if (!file || !file->pMethods || file->pMethods->iVersion < 2 || file->pMethods->xShmLock != lock_index)
        return;
    struct database_extra *extra = (struct database_extra *)file->pMethods;
    extra->keep_write_lock = keep;
    if (!keep && extra->has_write_lock)
        lock_index(file, WRITE_LOCK, 1, SQLITE_SHM_UNLOCK | SQLITE_SHM_EXCLUSIVE);
}

static int open_file(sqlite3_vfs *self, const char *name, sqlite3_file *file, int flags, int *out_flags) {
    (void)self;
    if (!(flags & SQLITE_OPEN_WAL)) return open_database(name, file, flags, out_flags);
    struct log_file *log = (struct log_file *)file;
    *log =
        (struct log_file){.end = -1, .bytes = sqlite3_malloc(HELD_BYTES), .real = (sqlite3_file *)(log + 1)};
    int status = log->bytes ? system_vfs->xOpen(system_vfs, name, log->real, flags, out_flags) : SQLITE_NOMEM;
    if (status)
        sqlite3_free(log->bytes);
    else
        file->pMethods = &log_methods;
    return status;
}

void vfs_register(void) {
    system_vfs = sqlite3_vfs_find(NULL);
    if (!system_vfs) return;
    vfs = *system_vfs;
    vfs.zName = "gameflow";
    vfs.szOsFile += (int)(sizeof(struct log_file) + sizeof(struct database_extra));
    vfs.xOpen = open_file;
    sqlite3_vfs_register(&vfs, 1);
}

static sqlite3_file *log_of(sqlite3 *db) {
    sqlite3_file *file = NULL;
    sqlite3_file_control(db, NULL, SQLITE_FCNTL_JOURNAL_POINTER, &file);
    return file && file->pMethods == &log_methods ? file : NULL;
}

void vfs_discard(sqlite3 *db) {
    struct log_file *log = (struct log_file *)log_of(db);
    if (!log) return;
    log->held = 0;
    log->end = -1;
    log->ends_commit = false;
}
