#include "proto/os/variant_posix.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>

const clockid_t variant_steady_clock = CLOCK_BOOTTIME;

struct timespec variant_write_time(const struct stat *status) {
    return status->st_mtim;
}

int variant_rename_to_new(const char *from, const char *to) {
    if (renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0) return 0;
    if (errno == EINVAL || errno == ENOSYS) errno = ENOTSUP;
    return -1;
}

bool variant_is_from_terminal(const siginfo_t *info) {
    return info->si_code == SI_KERNEL;
}
