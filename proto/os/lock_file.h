/* One owner at a time for a path, through a lock on "PATH.lock" that the system drops if the owner dies. */
#ifndef PROTO_OS_LOCK_FILE_H
#define PROTO_OS_LOCK_FILE_H
#include "proto/base/fault.h"
#include "proto/os/error.h"
#include "proto/os/handle.h"

/* Zero-initialised, it holds nothing. */
struct lock_file {
    struct buffer path;
    os_handle file;
    int64_t owner; /* a process's id */
};

/* Takes "PLACE.lock". A message calls what it guards `guarded`, and `what` it is: "socket" or "database". */
int lock_file_take_at(struct lock_file *lock, const char *place, const char *guarded, const char *what,
                      struct fault *fault);

static inline int lock_file_take(struct lock_file *lock, const char *path, const char *what,
                                 struct fault *fault) {
    return lock_file_take_at(lock, path, path, what, fault);
}

/* In a forked child this leaves the parent's lock as it is. */
void lock_file_release(struct lock_file *lock);

/* False in a forked child for as long as the process that took the lock lives. */
bool lock_file_is_ours(struct lock_file *lock);

/* Says that another process has it, and gives -1. */
int lock_file_refuse(const char *guarded, const char *what, struct fault *fault);

/* The same for any failure to take it. */
int lock_file_explain(os_error error, const char *guarded, const char *what, struct fault *fault);

#endif
