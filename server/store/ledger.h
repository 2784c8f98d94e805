/* What is stored beside the events: runs, markers and config revisions. Failure is as store.h describes.
 * Text passed to a visitor lasts until it returns; a visitor returns false to stop.
 *
 * A walk with a cursor looks at a few rows, whether or not it visits them, and moves `after` past them. It
 * returns 1 if it should be called again, and 0 at the end or when the visitor has stopped it. */
#ifndef STORE_LEDGER_H
#define STORE_LEDGER_H

#include "server/store/store.h"

struct run {
    int64_t run, time_us;
    int64_t first_seq, last_seq; /* of the events that are kept; last_seq is less if there are none */
    bool pruned;                 /* it began before first_seq */
    slice label, source;
};

void ledger_add_run(struct store *store, const struct timeline *timeline, const struct run *run);

/* Visits the kept runs with numbers above `after`, in order. */
int ledger_runs(struct store *store, const struct timeline *timeline, int64_t *after,
                bool (*visit)(const struct run *, void *), void *context);

/* Without label and source. Returns 1, or 0 if there is no such run. */
int ledger_find_run(struct store *store, const struct timeline *timeline, int64_t number, struct run *run);

struct marker {
    int64_t id, seq, run, time_us;
    slice text, source;
};

/* Returns the new marker's id. */
int64_t ledger_add_marker(struct store *store, const struct timeline *timeline, const struct marker *marker);

/* Visits the kept markers with ids above `after`, of one run or with 0 of all. */
int ledger_markers(struct store *store, const struct timeline *timeline, int64_t run, int64_t *after,
                   bool (*visit)(const struct marker *, void *), void *context);

void ledger_add_config_file(struct store *store, int64_t revision, slice name, slice text);
/* Visits the files with names above `after`, in order. */
int ledger_config_files(struct store *store, int64_t revision, slice after,
                        bool (*visit)(slice name, slice text, void *), void *context);

/* 0 if there is none. */
int64_t ledger_latest_revision(struct store *store);

/* Notes that a revision rules the timeline's events after `seq`. */
void ledger_adopt(struct store *store, const struct timeline *timeline, int64_t seq, int64_t revision);

/* The revision that ruled an event. */
int64_t ledger_revision_at(struct store *store, const struct timeline *timeline, int64_t seq);

/* Visits each adoption that rules an event from `first` on, or that was made by `last`. `after` starts at -1.
 */
int ledger_adoptions(struct store *store, const struct timeline *timeline, int64_t first, int64_t last,
                     int64_t *after, bool (*visit)(int64_t seq, int64_t revision, void *), void *context);

#endif
