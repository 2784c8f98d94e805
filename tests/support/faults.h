/* A disk that fails on cue, fills up, or records what reaches it. It is the SQLite VFS of disk.c, which lies
 * under gameflowd-faulty (the real daemon otherwise) and shares this struct with the test through the file
 * ./faults. A test may change the struct whenever the daemon is not writing. */
#ifndef TESTS_FAULTS_H
#define TESTS_FAULTS_H

#include <stdbool.h>
#include <stdint.h>

struct faults {
    _Atomic int countdown; /* the write or sync that brings this to 0 fails, and so do all later ones */
    _Atomic int struck;    /* how many have failed. The test zeroes it to mend the disk. */
    int error;             /* ENOSPC or EIO; or 0 to write half the bytes and die as by kill -9 */

    /* The disk's size in bytes, or 0 for no limit. All the files in the database's folder count, whoever made
     * them. A write that would pass it stores what fits and gets SQLITE_FULL. */
    _Atomic int64_t capacity;
    _Atomic int refused; /* how many times it was full */

    bool recording;       /* for power_loss.h */
    _Atomic int recorded; /* operations so far */
};

/* A sound disk for each gameflowd-faulty that this test starts. It lasts until the test ends. */
struct faults *faults_start(void);

/* The same, and the databases that this process opens are on it too, as with host_start. */
struct faults *faults_start_in_process(void);

#endif
