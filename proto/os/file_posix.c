#include "proto/os/file.h"

#include "proto/os/descriptor_posix.h"
#include "proto/os/variant_posix.h"
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

os_error file_open(const char *path, enum file_access access, os_handle *file) {
    static const int flags[] = {
        [FILE_TO_READ] = O_RDONLY,
        [FILE_TO_WRITE] = O_RDWR,
        [FILE_TO_WRITE_OR_MAKE] = O_RDWR | O_CREAT,
        [FILE_TO_MAKE] = O_RDWR | O_CREAT | O_EXCL,
    };
    return take_descriptor(open(path, flags[access] | O_CLOEXEC, 0600), file);
}

os_error file_make_unique(char *path, os_handle *file) {
    return take_descriptor(mkostemp(path, O_CLOEXEC), file);
}

os_error file_read(os_handle file, char *into, size_t size, size_t *count) {
    *count = 0;
    while (*count < size) {
        ssize_t got = read(descriptor_of(file), into + *count, size - *count);
        if (got == 0) break;
        if (got > 0)
            *count += (size_t)got;
        else if (errno != EINTR)
            return errno;
    }
    return 0;
}

os_error file_rewind(os_handle file) {
    return lseek(descriptor_of(file), 0, SEEK_SET) < 0 ? errno : 0;
}

os_error file_write(os_handle file, slice bytes) {
    while (bytes.len) {
        ssize_t put = write(descriptor_of(file), bytes.ptr, bytes.len);
        if (put >= 0)
            bytes = slice_from(bytes, (size_t)put);
        else if (errno != EINTR)
            return errno;
    }
    return 0;
}

os_error file_remove(const char *path) {
    return error_of_call(unlink(path));
}

os_error file_move(const char *from, const char *to) {
    return error_of_call(rename(from, to));
}

os_error file_move_to_new(const char *from, const char *to) {
    os_error error = error_of_call(variant_rename_to_new(from, to));
    if (error != ENOTSUP) return error;
    if (link(from, to) != 0) return errno;
    unlink(from);
    return 0;
}

static enum file_kind kind_of(mode_t mode) {
    if (S_ISREG(mode)) return FILE_IS_REGULAR;
    if (S_ISDIR(mode)) return FILE_IS_FOLDER;
    if (S_ISLNK(mode)) return FILE_IS_LINK;
    return FILE_IS_OTHER;
}

static struct file_status translate(const struct stat *found) {
    struct timespec written = variant_write_time(found);
    return (struct file_status){
        .kind = kind_of(found->st_mode),
        .identity = {{(uint64_t)found->st_dev, found->st_ino}},
        .size = found->st_size,
        .write_mark = (uint64_t)written.tv_sec * 1000000000 + (uint64_t)written.tv_nsec,
        .has_a_name = found->st_nlink > 0,
    };
}

os_error file_look(const char *path, struct file_status *status) {
    struct stat found;
    if (stat(path, &found) != 0) return errno;
    *status = translate(&found);
    return 0;
}

os_error file_look_again(const char *path, const struct file_status *known, struct file_status *status) {
    (void)known;
    return file_look(path, status);
}

os_error file_look_at_name(const char *path, struct file_status *status) {
    struct stat found;
    if (lstat(path, &found) != 0) return errno;
    *status = translate(&found);
    return 0;
}

os_error file_look_at_open(os_handle file, struct file_status *status) {
    struct stat found;
    if (fstat(descriptor_of(file), &found) != 0) return errno;
    *status = translate(&found);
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
