/* The parts of file.h that POSIX has no call for. */
#include "proto/os/file.h"

#include "proto/os/descriptor_posix.h"
#include "proto/os/shield.h"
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

/* A read lease is refused while a writer has the file open. One who opens it while we hold the lease causes a
 * SIGIO, which would end the process; so that is sent to this thread, behind a shield. */
bool file_has_writer(const char *path) {
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0) return false;
    struct shield shield = shield_raise();
    bool has_writer = false;
    if (fcntl(fd, F_SETOWN_EX, &(struct f_owner_ex){F_OWNER_TID, gettid()}) == 0) {
        /* Closing would not end the lease if another thread has just forked. */
        if (fcntl(fd, F_SETLEASE, F_RDLCK) == 0)
            fcntl(fd, F_SETLEASE, F_UNLCK);
        else
            has_writer = errno == EAGAIN;
    }
    close(fd);
    shield_lower(shield);
    return has_writer;
}
