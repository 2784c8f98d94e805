#include "proto/os/disk.h"

#include "proto/os/descriptor_posix.h"
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define PIECE_BYTES ((off_t)256 * 1024)

os_error disk_save(os_handle file) {
    return error_of_call(fsync(descriptor_of(file)));
}

void disk_start_saving(os_handle file) {
    sync_file_range(descriptor_of(file), 0, 0, SYNC_FILE_RANGE_WRITE);
}

void disk_save_gently(os_handle file, int64_t size) {
    int fd = descriptor_of(file);
    for (off_t at = 0; at < size; at += PIECE_BYTES)
        sync_file_range(fd, at, PIECE_BYTES, SYNC_FILE_RANGE_WRITE | SYNC_FILE_RANGE_WAIT_AFTER);
    fdatasync(fd);
}

void disk_save_folder_of(const char *path) {
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    int folder = open(dirname(copy), O_RDONLY | O_CLOEXEC);
    if (folder < 0) return;
    fsync(folder);
    close(folder);
}

os_error disk_reserve(os_handle file, int64_t end, int64_t more) {
    return error_of_call(fallocate(descriptor_of(file), FALLOC_FL_KEEP_SIZE, end, more));
}

int64_t disk_free_bytes(os_handle file) {
    struct statvfs disk;
    if (fstatvfs(descriptor_of(file), &disk) != 0 || !disk.f_blocks) return INT64_MAX;
    return (int64_t)(disk.f_bavail * disk.f_frsize);
}
