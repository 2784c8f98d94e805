#include "proto/os/error.h"

#include <errno.h>
#include <string.h>

os_error os_error_of(enum os_cause cause) {
    static const int numbers[] = {
        [OS_MISSING] = ENOENT,     [OS_NOT_A_FOLDER] = ENOTDIR, [OS_EXISTS] = EEXIST,
        [OS_LOCKED] = EWOULDBLOCK, [OS_DISK_FULL] = ENOSPC,     [OS_NO_MEMORY] = ENOMEM,
    };
    return numbers[cause];
}

bool os_error_is(os_error error, enum os_cause cause) {
    return error == os_error_of(cause) || (cause == OS_DISK_FULL && error == EDQUOT);
}

const char *os_error_text(os_error error) {
    return strerror(error);
}
