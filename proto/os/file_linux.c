/* The parts of file.h that POSIX has no call for. */
#include "proto/os/file.h"

#include "proto/os/descriptor_posix.h"
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

os_error file_move_to_new(const char *from, const char *to) {
    if (renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0) return 0;
    if (errno != EINVAL && errno != ENOSYS) return errno;
    if (link(from, to) != 0) return errno;
    unlink(from);
    return 0;
}

static os_error set_lock(os_handle file, int64_t offset, short type) {
    struct flock range = {.l_type = type, .l_whence = SEEK_SET, .l_start = offset, .l_len = 1};
    return error_of_call(fcntl(descriptor_of(file), F_OFD_SETLK, &range));
}

os_error file_lock_byte(os_handle file, int64_t offset) {
    os_error error = set_lock(file, offset, F_WRLCK);
    return error == EACCES ? os_error_of(OS_LOCKED) : error;
}

void file_unlock_byte(os_handle file, int64_t offset) {
    set_lock(file, offset, F_UNLCK);
}
