/* The files of each config revision, and which events it ruled. Failure is as store.h describes, and walks as
 * walk.h does. */
#ifndef STORE_REVISIONS_H
#define STORE_REVISIONS_H

#include "server/store/store.h"

void revisions_add_file(struct store *store, int64_t revision, slice name, slice text);
/* Visits the files with names above `after`, in order. */
int revisions_walk_files(struct store *store, int64_t revision, slice after,
                         bool (*visit)(slice name, slice text, void *), void *context);

/* 1 if the revision has files, 0 if not, and -1 on failure. */
int revisions_has_files(struct store *store, int64_t revision);

/* 0 if there is none. */
int64_t revisions_latest(struct store *store);

/* Notes that a revision rules the timeline's events after `seq`. */
void revisions_adopt(struct store *store, const struct timeline *timeline, int64_t seq, int64_t revision);

/* The revision that ruled an event. */
int64_t revisions_at(struct store *store, const struct timeline *timeline, int64_t seq);

/* Visits each adoption that rules an event from `first` on, or that was made by `last`. `after` starts at -1.
 */
int revisions_walk_adoptions(struct store *store, const struct timeline *timeline, int64_t first,
                             int64_t last, int64_t *after,
                             bool (*visit)(int64_t seq, int64_t revision, void *), void *context);

/* The moment at which a revision took over from the one before it. A file of format 1 has none. */
struct config_change {
    int64_t seq, revision, time_us;
};

void revisions_add_change(struct store *store, const struct timeline *timeline, struct config_change change);

/* The revision in force at a time between that event and the next, or `otherwise` if none came in between. */
int64_t revisions_at_time(struct store *store, const struct timeline *timeline, int64_t seq, int64_t time_us,
                          int64_t otherwise);

/* Visits the changes that came after one of the events from `first` to `last`, or before any event if `first`
 * is 1. The cursor is a revision. */
int revisions_walk_changes(struct store *store, const struct timeline *timeline, int64_t first, int64_t last,
                           int64_t *after, bool (*visit)(struct config_change, void *), void *context);

#endif
