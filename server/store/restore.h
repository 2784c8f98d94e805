/* Puts a backup in a database's place, and keeps what was there. */
#ifndef STORE_RESTORE_H
#define STORE_RESTORE_H
#include "proto/base/fault.h"

struct restore_report {
    char kept[4128]; /* the new name of what was replaced, with its "-wal" beside it; empty if nothing was */
    bool has_file;   /* false if there was only a log */
};

/* Checks every page of the backup first. Fails, with the target untouched, if the backup is not sound or the
 * target is in use. */
int restore_backup(const char *backup, const char *target, struct restore_report *report,
                   struct fault *fault);

#endif
