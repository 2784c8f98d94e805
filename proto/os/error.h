/* Why a call to the system failed. */
#ifndef PROTO_OS_ERROR_H
#define PROTO_OS_ERROR_H

#include <stdbool.h>

/* The system's own number, or 0 for success. Ask what it means; do not compare it. */
typedef int os_error;

enum os_cause {
    OS_MISSING,
    OS_NOT_A_FOLDER, /* something on the way to a path */
    OS_EXISTS,
    OS_LOCKED,
    OS_DISK_FULL, /* or the user's share of it */
    OS_NO_MEMORY,
};

bool os_error_is(os_error error, enum os_cause cause);
os_error os_error_of(enum os_cause cause);

/* A few words with no full stop, valid until this thread asks again. */
const char *os_error_text(os_error error);

#endif
