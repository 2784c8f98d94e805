/* A disk that fails on cue. gameflowd-faulty is the real daemon linked with programs/faulty_disk.c, and
 * shares this struct with the test through the file ./faults. */
#ifndef TESTS_FAULTS_H
#define TESTS_FAULTS_H

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

struct faults {
    _Atomic int countdown; /* the write or sync that brings this to 0 fails, and so do all later ones */
    _Atomic int struck;    /* how many have failed. The test zeroes it to mend the disk. */
    int error;             /* an errno; or 0 to write half the bytes and die as by kill -9 */
};

static inline struct faults *faults_map(void) {
    int fd = open("faults", O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    void *shared = ftruncate(fd, sizeof(struct faults))
                       ? MAP_FAILED
                       : mmap(NULL, sizeof(struct faults), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (shared == MAP_FAILED) abort();
    close(fd);
    return shared;
}

#endif
