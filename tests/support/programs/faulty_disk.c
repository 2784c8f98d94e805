/* Stands in for the C library's calls with which SQLite writes and syncs. */
#include "tests/support/faults.h"
#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/syscall.h>

#define REPLACES(name) __asm__(name) __attribute__((visibility("default")))

ssize_t faulty_pwrite(int fd, const void *bytes, size_t size, off_t offset) REPLACES("pwrite64");
int faulty_fdatasync(int fd) REPLACES("fdatasync");
int faulty_fsync(int fd) REPLACES("fsync");

static struct faults *faults;

__attribute__((constructor)) static void start(void) {
    faults = faults_map();
}

static bool is_due(void) {
    bool due = faults->struck || (faults->countdown > 0 && --faults->countdown == 0);
    faults->struck += due;
    return due;
}

static int strike(void) {
    if (!faults->error) raise(SIGKILL);
    errno = faults->error;
    return -1;
}

ssize_t faulty_pwrite(int fd, const void *bytes, size_t size, off_t offset) {
    bool due = is_due();
    ssize_t written = syscall(SYS_pwrite64, fd, bytes, due ? size / 2 : size, offset);
    return due ? strike() : written;
}

/* These tests kill processes, not machines, so a sync that succeeds need not happen. */
int faulty_fdatasync(int fd) {
    (void)fd;
    return is_due() ? strike() : 0;
}

int faulty_fsync(int fd) {
    return faulty_fdatasync(fd);
}
