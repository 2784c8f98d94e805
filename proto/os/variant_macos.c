#include "proto/os/variant_posix.h"

#include <stdio.h>
#include <unistd.h>

/* Unlike Linux's clock of this name, it goes on during sleep. */
const clockid_t variant_steady_clock = CLOCK_MONOTONIC_RAW;

struct timespec variant_write_time(const struct stat *status) {
    return status->st_mtimespec;
}

int variant_rename_to_new(const char *from, const char *to) {
    return renamex_np(from, to, RENAME_EXCL);
}

/* macOS does not mark the terminal's signals. One that a key sends is taken as such while we are in front. */
bool variant_is_from_terminal(const siginfo_t *info) {
    if (info->si_signo != SIGINT && info->si_signo != SIGQUIT) return false;
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (tcgetpgrp(fd) == getpgrp()) return true;
    return false;
}
