/* The SQLite VFS behind faults.h. It passes everything on to the system's, except that a sync which succeeds
 * is only recorded: no test stops the machine. */
#ifndef TESTS_DISK_H
#define TESTS_DISK_H

#include "tests/support/faults.h"

#define DISK_FAULTS_FILE "faults"
#define DISK_RECORD_FILE "faults-record"

enum disk_action {
    DISK_CREATE, /* unless the file is there */
    DISK_DELETE,
    DISK_SYNC_FOLDER, /* makes the creations and deletions so far last */
    DISK_WRITE,
    DISK_TRUNCATE,
    DISK_SYNC, /* makes this file's writes and truncations so far last */
};

/* The record is a row of these, each followed by its bytes. */
struct disk_operation {
    enum disk_action action;
    int size;
    int64_t offset; /* or the length to truncate to */
    char file[64];  /* without its folder */
};

/* Makes it SQLite's default. It is sound until disk_obey, and again after disk_obey(NULL). */
void disk_register(void);
void disk_obey(struct faults *orders);

/* Maps DISK_FAULTS_FILE, which it makes if need be. */
struct faults *disk_map_faults(void);

#endif
