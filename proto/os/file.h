/* Files: their content, names, identity and locks. Paths are UTF-8. */
#ifndef PROTO_OS_FILE_H
#define PROTO_OS_FILE_H

#include "proto/base/slice.h"
#include "proto/os/error.h"
#include "proto/os/handle.h"

/* A file that these make is for its owner alone; on Windows, for whom its folder is. */
enum file_access {
    FILE_TO_READ,
    FILE_TO_WRITE,         /* and to read, as are those below */
    FILE_TO_WRITE_OR_MAKE, /* keeps what is in it */
    FILE_TO_MAKE,          /* OS_EXISTS if the name is taken */
};

/* On failure the handle is closed. */
os_error file_open(const char *path, enum file_access access, os_handle *file);

/* As FILE_TO_MAKE, after putting other letters in place of the "XXXXXX" that `path` ends in. */
os_error file_make_unique(char *path, os_handle *file);

/* Reads on from the last read. `count` is less than `size` only at the end, or on failure. */
os_error file_read(os_handle file, char *into, size_t size, size_t *count);
os_error file_rewind(os_handle file);

/* Writes all of it, on from the last write. */
os_error file_write(os_handle file, slice bytes);

os_error file_remove(const char *path);
/* Replaces what has the new name. */
os_error file_move(const char *from, const char *to);
/* OS_EXISTS if the new name is taken. */
os_error file_move_to_new(const char *from, const char *to);

/* The same under each of a file's names. Another file may get it once this one is removed and closed. */
struct file_identity {
    uint64_t opaque[3];
};

static inline bool file_identity_equal(struct file_identity a, struct file_identity b) {
    return memcmp(&a, &b, sizeof a) == 0;
}

enum file_kind { FILE_IS_ABSENT, FILE_IS_REGULAR, FILE_IS_FOLDER, FILE_IS_LINK, FILE_IS_OTHER };

struct file_status {
    enum file_kind kind;
    struct file_identity identity;
    int64_t size;
    uint64_t write_mark; /* differs after a write, as finely as the disk keeps time */
    bool has_a_name;
};

/* On failure these leave `status` as it was. The first follows a link at the path's end. */
os_error file_look(const char *path, struct file_status *status);
os_error file_look_at_name(const char *path, struct file_status *status);
os_error file_look_at_open(os_handle file, struct file_status *status);

/* As file_look, for the path of a file that SQLite has open and that was `known`. It is cheap enough for each
 * commit. */
os_error file_look_again(const char *path, const struct file_status *known, struct file_status *status);

static inline bool file_exists(const char *path) {
    struct file_status status;
    return file_look(path, &status) == 0;
}

/* Takes a lock on one byte at once, or gives OS_LOCKED. It belongs to the handle and not to the process, so
 * closing another handle of the file does not drop it. */
os_error file_lock_byte(os_handle file, int64_t offset);
void file_unlock_byte(os_handle file, int64_t offset);

/* Whether some program has it open for writing. False if the system will not say, and on Windows if
 * it has not been written for two seconds. */
bool file_has_writer(const char *path);

#endif
