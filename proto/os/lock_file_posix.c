#include "proto/os/lock_file.h"

#include "proto/os/descriptor_posix.h"
#include "proto/os/file.h"
#include "proto/os/self.h"
#include <fcntl.h>
#include <sys/file.h>

/* The last owner removes the file, perhaps between our open and our lock; and so may anyone, later. */
static bool still_in_place(const struct lock_file *lock) {
    struct file_status held, named;
    return file_look_at_open(lock->file, &held) == 0 && file_look(lock->path.data, &named) == 0 &&
           file_identity_equal(held.identity, named.identity);
}

static os_error open_and_lock(struct lock_file *lock) {
    int fd = open(buffer_text(&lock->path), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
    os_error error = take_descriptor(fd, &lock->file);
    return error ? error : error_of_call(flock(fd, LOCK_EX | LOCK_NB));
}

int lock_file_take_at(struct lock_file *lock, const char *place, const char *guarded, const char *what,
                      struct fault *fault) {
    buffer_printf(&lock->path, "%s.lock", place);
    lock->owner = self_id();
    os_error error = lock->path.failed ? ENOMEM : 0;
    while (!error) {
        error = open_and_lock(lock);
        if (!error && still_in_place(lock)) return 0;
        handle_close(&lock->file);
    }
    buffer_free(&lock->path);
    return lock_file_explain(error, guarded, what, fault);
}

bool lock_file_is_ours(struct lock_file *lock) {
    int64_t self = self_id();
    /* A program that puts itself in the background goes on as its own child. */
    if (lock->owner != self && self_has_outlived(lock->owner)) lock->owner = self;
    return lock->owner == self;
}

void lock_file_release(struct lock_file *lock) {
    if (!lock->path.len) return;
    if (lock_file_is_ours(lock) && still_in_place(lock)) file_remove(lock->path.data);
    handle_close(&lock->file);
    buffer_free(&lock->path);
}
