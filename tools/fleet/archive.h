/* A collector's folder. No recording is written in place: a copy of it is, and the copies take their places
 * once the ledger has committed to them. So a kill at any moment leaves whole files, and the next start
 * either finishes the moves or drops the copies. Any failure quits. */
#ifndef FLEET_ARCHIVE_H
#define FLEET_ARCHIVE_H

#include "proto/os/handle.h"
#include "tools/fleet/ledger.h"

struct archive {
    const char *folder;
    os_handle lock;
    struct ledger *ledger;
};

struct path {
    char text[LIMIT_PATH];
};

/* Makes the folder if need be. Quits if another collector has it. */
void archive_open(struct archive *archive, const char *folder);
void archive_close(struct archive *archive);

/* Sets the path of a new recording, to one that is not taken. `first_seq` is 0 if it begins with its run. */
void archive_name(struct archive *archive, const struct origin *origin, const struct past *past,
                  int64_t first_seq, struct recording *recording);

/* Whether its file is still as it was left. */
bool archive_has(struct archive *archive, const struct recording *recording);

/* The file to write in its stead: a copy of it, or the name for one if it is new. */
struct path archive_draft(struct archive *archive, const struct recording *recording, bool is_new);

/* Call it once the draft is closed. It enters the recording in the ledger. */
void archive_end_draft(struct archive *archive, struct recording *recording, const struct path *draft);

/* Adds these lines to gaps.log. */
void archive_log(struct archive *archive, slice lines);

/* Commits the ledger, and moves the drafts into place. */
void archive_commit(struct archive *archive);

#endif
