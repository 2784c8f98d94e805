/* The files of each config revision, and which events it ruled. Failure is as store.h describes, and walks as
 * walk.h does. */
#ifndef STORE_REVISIONS_H
#define STORE_REVISIONS_H

#include "server/store/store.h"

void revisions_add_file(struct store *store, int64_t revision, slice name, slice text);
/* Visits the files with names above `after`, in order. */
int revisions_walk_files(struct store *store, int64_t revision, slice after,
                         bool (*visit)(slice name, slice text, void *), void *context);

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

#endif
