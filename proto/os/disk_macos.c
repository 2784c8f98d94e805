#include "proto/os/disk.h"

#include "proto/os/descriptor_posix.h"
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* Here fsync leaves the data in the drive's cache. It must do on a disk that knows no better, such as a
 * share. */
os_error disk_save(os_handle file) {
    os_error error = error_of_call(fcntl(descriptor_of(file), F_FULLFSYNC));
    if (error != ENOTSUP && error != ENOTTY && error != EINVAL) return error;
    return error_of_call(fsync(descriptor_of(file)));
}

/* No call starts on it without waiting. */
void disk_start_saving(os_handle file) {
    (void)file;
}

/* The writer's own sync then has only the drive's cache to empty. */
void disk_save_gently(os_handle file, int64_t size) {
    (void)size;
    fsync(descriptor_of(file));
}

/* F_PREALLOCATE counts from the end of the room that the file has, and so would add more at each call. */
os_error disk_reserve(os_handle file, int64_t end, int64_t more) {
    struct stat status;
    if (fstat(descriptor_of(file), &status) != 0) return errno;
    off_t lacking = end + more - status.st_blocks * S_BLKSIZE;
    if (lacking <= 0) return 0;
    fstore_t room = {.fst_flags = F_ALLOCATEALL, .fst_posmode = F_PEOFPOSMODE, .fst_length = lacking};
    return error_of_call(fcntl(descriptor_of(file), F_PREALLOCATE, &room));
}
