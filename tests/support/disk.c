#include "tests/support/disk.h"

#include "proto/os/file.h"
#include "proto/os/folder.h"
#include "proto/os/path.h"
#include "tests/support/system.h"
#include <errno.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The system's file follows it in memory. */
struct disk_file {
    sqlite3_file base;
    const char *path;  /* NULL for a temporary file */
    bool syncs_folder; /* SQLite syncs the folder with a journal's or a log's first sync */
};

static sqlite3_vfs vfs, *system_vfs;
static struct faults sound, *faults = &sound;

static sqlite3_file *real(sqlite3_file *file) {
    return (sqlite3_file *)((struct disk_file *)file + 1);
}

static const char *path_of(sqlite3_file *file) {
    return ((struct disk_file *)file)->path;
}

static void record(enum disk_action action, const char *path, int64_t offset, const void *bytes, int size) {
    if (!faults->recording || !path) return;
    struct disk_operation operation = {.action = action, .size = size, .offset = offset};
    snprintf(operation.file, sizeof operation.file, "%s", path_last_part(path));
    FILE *out = system_open(DISK_RECORD_FILE, "ab");
    if (!out) abort();
    fwrite(&operation, sizeof operation, 1, out);
    if (size) fwrite(bytes, (size_t)size, 1, out);
    if (ferror(out) || fclose(out) != 0) abort();
    faults->recorded++;
}

static bool fault_is_due(void) {
    bool due = faults->struck > 0;
    if (!due && faults->countdown > 0) due = --faults->countdown == 0;
    if (due) faults->struck++;
    return due;
}

static int strike(int status) {
    if (!faults->error) system_die();
    errno = faults->error;
    return status;
}

static int refuse(int status) {
    faults->refused++;
    errno = ENOSPC;
    return status;
}

static int64_t size_of(const char *path) {
    struct file_status status;
    return file_look(path, &status) == 0 && status.kind == FILE_IS_REGULAR ? status.size : 0;
}

static int64_t bytes_beside(const char *path) {
    struct buffer other = {0}, names = {0};
    size_t folder_length = (size_t)(path_last_part(path) - path);
    buffer_add(&other, path, folder_length);
    folder_list(buffer_text(&other), &names);
    int64_t bytes = 0;
    for (size_t at = 0; at < names.len; at += strlen(names.data + at) + 1) {
        const char *name = names.data + at;
        if (strcmp(name, DISK_FAULTS_FILE) == 0 || strcmp(name, DISK_RECORD_FILE) == 0) continue;
        other.len = folder_length;
        buffer_add_text(&other, name);
        bytes += size_of(buffer_text(&other));
    }
    buffer_free(&other);
    buffer_free(&names);
    return bytes;
}

/* How many bytes are lacking for the file to reach this length. */
static int64_t shortfall(const char *path, int64_t length) {
    if (!faults->capacity || !path) return 0;
    int64_t growth = length - size_of(path);
    if (growth <= 0) return 0;
    int64_t room = faults->capacity - bytes_beside(path);
    if (room <= 0) return growth;
    return growth > room ? growth - room : 0;
}

static int write_through(sqlite3_file *file, const void *bytes, int size, sqlite3_int64 offset) {
    int status = real(file)->pMethods->xWrite(real(file), bytes, size, offset);
    if (!status) record(DISK_WRITE, path_of(file), offset, bytes, size);
    return status;
}

static int disk_write(sqlite3_file *file, const void *bytes, int size, sqlite3_int64 offset) {
    int64_t fits = size - shortfall(path_of(file), offset + size);
    if (fault_is_due()) {
        if (fits > 1) write_through(file, bytes, (int)fits / 2, offset);
        return strike(faults->error == ENOSPC ? SQLITE_FULL : SQLITE_IOERR_WRITE);
    }
    if (fits == size) return write_through(file, bytes, size, offset);
    if (fits > 0) write_through(file, bytes, (int)fits, offset);
    return refuse(SQLITE_FULL);
}

static int disk_truncate(sqlite3_file *file, sqlite3_int64 size) {
    if (shortfall(path_of(file), size)) return refuse(SQLITE_FULL);
    int status = real(file)->pMethods->xTruncate(real(file), size);
    if (!status) record(DISK_TRUNCATE, path_of(file), size, NULL, 0);
    return status;
}

static int disk_sync(sqlite3_file *file, int flags) {
    (void)flags;
    struct disk_file *self = (struct disk_file *)file;
    if (fault_is_due()) return strike(SQLITE_IOERR_FSYNC);
    record(DISK_SYNC, self->path, 0, NULL, 0);
    if (self->syncs_folder) record(DISK_SYNC_FOLDER, self->path, 0, NULL, 0);
    self->syncs_folder = false;
    return SQLITE_OK;
}

/* The log's index is a file too, and needs room. */
static int disk_map_index(sqlite3_file *file, int region, int size, int extend, void volatile **memory) {
    char index[4096];
    snprintf(index, sizeof index, "%s-shm", path_of(file));
    if (extend && shortfall(index, (int64_t)(region + 1) * size)) {
        *memory = NULL;
        return refuse(SQLITE_IOERR_SHMSIZE);
    }
    return real(file)->pMethods->xShmMap(real(file), region, size, extend, memory);
}

static int disk_close(sqlite3_file *file) {
    return real(file)->pMethods->xClose(real(file));
}

static int disk_read(sqlite3_file *file, void *bytes, int size, sqlite3_int64 offset) {
    return real(file)->pMethods->xRead(real(file), bytes, size, offset);
}

static int disk_size(sqlite3_file *file, sqlite3_int64 *size) {
    return real(file)->pMethods->xFileSize(real(file), size);
}

static int disk_lock(sqlite3_file *file, int level) {
    return real(file)->pMethods->xLock(real(file), level);
}

static int disk_unlock(sqlite3_file *file, int level) {
    return real(file)->pMethods->xUnlock(real(file), level);
}

static int disk_is_reserved(sqlite3_file *file, int *reserved) {
    return real(file)->pMethods->xCheckReservedLock(real(file), reserved);
}

static int disk_control(sqlite3_file *file, int operation, void *argument) {
    return real(file)->pMethods->xFileControl(real(file), operation, argument);
}

static int disk_sector(sqlite3_file *file) {
    return real(file)->pMethods->xSectorSize(real(file));
}

static int disk_traits(sqlite3_file *file) {
    return real(file)->pMethods->xDeviceCharacteristics(real(file));
}

static int disk_lock_index(sqlite3_file *file, int slot, int count, int flags) {
    return real(file)->pMethods->xShmLock(real(file), slot, count, flags);
}

static void disk_barrier(sqlite3_file *file) {
    real(file)->pMethods->xShmBarrier(real(file));
}

static int disk_unmap_index(sqlite3_file *file, int remove) {
    return real(file)->pMethods->xShmUnmap(real(file), remove);
}

static int disk_fetch(sqlite3_file *file, sqlite3_int64 offset, int size, void **memory) {
    return real(file)->pMethods->xFetch(real(file), offset, size, memory);
}

static int disk_unfetch(sqlite3_file *file, sqlite3_int64 offset, void *memory) {
    return real(file)->pMethods->xUnfetch(real(file), offset, memory);
}

static const sqlite3_io_methods methods = {
    .iVersion = 3,
    .xClose = disk_close,
    .xRead = disk_read,
    .xWrite = disk_write,
    .xTruncate = disk_truncate,
    .xSync = disk_sync,
    .xFileSize = disk_size,
    .xLock = disk_lock,
    .xUnlock = disk_unlock,
    .xCheckReservedLock = disk_is_reserved,
    .xFileControl = disk_control,
    .xSectorSize = disk_sector,
    .xDeviceCharacteristics = disk_traits,
    .xShmMap = disk_map_index,
    .xShmLock = disk_lock_index,
    .xShmBarrier = disk_barrier,
    .xShmUnmap = disk_unmap_index,
    .xFetch = disk_fetch,
    .xUnfetch = disk_unfetch,
};

static int disk_open(sqlite3_vfs *self, const char *path, sqlite3_file *file, int flags, int *out_flags) {
    (void)self;
    bool is_log = flags & (SQLITE_OPEN_MAIN_JOURNAL | SQLITE_OPEN_WAL);
    *(struct disk_file *)file =
        (struct disk_file){.path = path, .syncs_folder = is_log && (flags & SQLITE_OPEN_CREATE)};
    int status = system_vfs->xOpen(system_vfs, path, real(file), flags, out_flags);
    if (real(file)->pMethods) file->pMethods = &methods;
    if (!status) record(DISK_CREATE, path, 0, NULL, 0);
    return status;
}

static int disk_delete(sqlite3_vfs *self, const char *path, int sync_folder) {
    (void)self;
    int status = system_vfs->xDelete(system_vfs, path, false);
    if (status) return status;
    record(DISK_DELETE, path, 0, NULL, 0);
    if (sync_folder) record(DISK_SYNC_FOLDER, path, 0, NULL, 0);
    return SQLITE_OK;
}

void disk_register(void) {
    system_vfs = sqlite3_vfs_find(NULL);
    if (!system_vfs) abort();
    vfs = *system_vfs;
    vfs.zName = "faulty";
    vfs.szOsFile += (int)sizeof(struct disk_file);
    vfs.xOpen = disk_open;
    vfs.xDelete = disk_delete;
    sqlite3_vfs_register(&vfs, true);
}

void disk_obey(struct faults *orders) {
    faults = orders ? orders : &sound;
}

struct faults *disk_map_faults(void) {
    return system_map(DISK_FAULTS_FILE, sizeof(struct faults));
}
