/* One owner at a time for a path, through a lock on "PATH.lock" that the system drops if the owner dies. */
#ifndef PROTO_BASE_LOCK_FILE_H
#define PROTO_BASE_LOCK_FILE_H

#include "proto/base/fault.h"

/* Zero-initialised, it holds nothing. */
struct lock_file {
    struct buffer path;
    int fd;
};

/* `what` names the guarded thing in the message: "socket" or "database". */
int lock_file_take(struct lock_file *lock, const char *guarded, const char *what, struct fault *fault);
void lock_file_release(struct lock_file *lock);

#endif
