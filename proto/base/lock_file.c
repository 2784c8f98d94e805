#include "proto/base/lock_file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* The last owner removes the file, perhaps between our open and our lock. */
static bool still_in_place(const struct lock_file *lock) {
    struct stat held, named;
    return fstat(lock->fd, &held) == 0 && stat(lock->path.data, &named) == 0 && held.st_ino == named.st_ino;
}

int lock_file_take(struct lock_file *lock, const char *guarded, const char *what, struct fault *fault) {
    buffer_printf(&lock->path, "%s.lock", guarded);
    int error = lock->path.failed ? ENOMEM : 0;
    while (!error) {
        lock->fd = open(buffer_text(&lock->path), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
        if (lock->fd < 0 || flock(lock->fd, LOCK_EX | LOCK_NB) != 0)
            error = errno;
        else if (still_in_place(lock))
            return 0;
        if (lock->fd >= 0) close(lock->fd);
    }
    buffer_free(&lock->path);
    if (error == EWOULDBLOCK)
        return FAULT(
            fault,
            "The %s %s is already in use by another GameFlow process. Stop that one, or choose another path.",
            what, guarded);
    return FAULT(fault, "Cannot lock the %s %s: %s. Check that its folder exists and is writable.", what,
                 guarded, strerror(error));
}

void lock_file_release(struct lock_file *lock) {
    if (!lock->path.len) return;
    unlink(lock->path.data);
    close(lock->fd);
    buffer_free(&lock->path);
}
