/* What a power cut could leave of the files. Set faults.recording before the database is made, run a
 * workload, and then cut the record at any point, as often as you like. */
#ifndef TESTS_POWER_LOSS_H
#define TESTS_POWER_LOSS_H

#include "tests/support/disk.h"
#include <stddef.h>

struct disk_step {
    struct disk_operation operation;
    const char *bytes;
};

struct disk_record {
    const struct disk_step *steps;
    size_t count;
};

/* What becomes of the writes, truncations, creations and deletions that were not yet synced. */
enum power_loss {
    LOSES_ALL,
    LOSES_SOME, /* by pick(): a later one may last without an earlier, and a write may tear at any sector */
    LOSES_SOME_THOUGH_SYNCED, /* a disk that lies, which no database can be expected to survive */
};

/* It lasts until the test ends. */
struct disk_record disk_record_read(void);

/* Fills the folder, which it makes or empties, with the files as after `steps` steps and a power cut. */
void power_cut(struct disk_record record, size_t steps, enum power_loss loss, const char *folder);

#endif
