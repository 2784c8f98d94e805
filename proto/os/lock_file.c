#include "proto/os/lock_file.h"
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* The last owner removes the file, perhaps between our open and our lock; and so may anyone, later. */
static bool still_in_place(const struct lock_file *lock) {
    struct stat held, named;
    return fstat(lock->fd, &held) == 0 && stat(lock->path.data, &named) == 0 && held.st_ino == named.st_ino;
}

int lock_file_refuse(const char *guarded, const char *what, struct fault *fault) {
    return FAULT(
        fault,
        "The %s %s is already in use by another GameFlow process. Stop that one, or choose another path.",
        what, guarded);
}

int lock_file_take(struct lock_file *lock, const char *guarded, const char *what, struct fault *fault) {
    buffer_printf(&lock->path, "%s.lock", guarded);
    lock->owner = getpid();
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
    if (error == EWOULDBLOCK) return lock_file_refuse(guarded, what, fault);
    return FAULT(fault, "Cannot lock the %s %s: %s. Check that its folder exists and is writable.", what,
                 guarded, strerror(error));
}

bool lock_file_is_ours(struct lock_file *lock) {
    pid_t self = getpid();
    /* A program that puts itself in the background goes on as its own child. */
    if (lock->owner != self && kill(lock->owner, 0) != 0 && errno == ESRCH) lock->owner = self;
    return lock->owner == self;
}

void lock_file_release(struct lock_file *lock) {
    if (!lock->path.len) return;
    if (lock_file_is_ours(lock) && still_in_place(lock)) unlink(lock->path.data);
    close(lock->fd);
    buffer_free(&lock->path);
}
