/* Prunes history on request and by the retention settings, and sweeps the rows away in the background. */
#ifndef SERVICE_RETENTION_H
#define SERVICE_RETENTION_H

#include "server/service/core/instances.h"

struct retention {
    struct instances *instances;
    int64_t keep_events, keep_us; /* 0 keeps all */
    int64_t started_wall_us;
    /* These start at 0, which makes the first turn apply the settings. */
    int64_t due_us, retry_at_us;
    size_t new_events;
    /* A round through the instances, by name, may take several slices. */
    bool is_in_round;
    struct name visited;
    int64_t blocks_left;
};

/* After a commit that stored so many. */
void retention_note_events(struct retention *retention, size_t count);

/* The steady time of its next work, or INT64_MAX. */
int64_t retention_deadline(const struct retention *retention);

/* ---- These commit, and need a store with nothing uncommitted. */

/* Does one slice of the work that is due. */
void retention_work(struct retention *retention);

/* Keeps the events from `first` on, and the whole of a parallel batch that it falls in. */
int retention_prune_before(struct instance *instance, int64_t first);

/* One slice of pruning the events that are older than the mark. Returns 1 if it should be called again, 0
 * once it is done, or -1. */
int retention_prune_older(struct instance *instance, int64_t mark_us);

#endif
