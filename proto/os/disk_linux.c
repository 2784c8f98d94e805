#include "proto/os/disk.h"

#include "proto/os/descriptor_posix.h"
#include <fcntl.h>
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

os_error disk_reserve(os_handle file, int64_t end, int64_t more) {
    return error_of_call(fallocate(descriptor_of(file), FALLOC_FL_KEEP_SIZE, end, more));
}
