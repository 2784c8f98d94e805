/* Notes on a timeline. Failure is as store.h describes, and walks as walk.h does. */
#ifndef STORE_MARKERS_H
#define STORE_MARKERS_H

#include "server/store/store.h"

struct marker {
    int64_t id, seq, run, time_us;
    slice text, source;
};

/* Returns the new marker's id. */
int64_t markers_add(struct store *store, const struct timeline *timeline, const struct marker *marker);

/* The highest id that the timeline has; 0 if it has none, or -1. */
int64_t markers_last_id(struct store *store, const struct timeline *timeline);

/* The time of that marker, likewise. */
int64_t markers_last_time(struct store *store, const struct timeline *timeline);

/* Visits the kept markers with ids above `after`, of one run or with 0 of all. */
int markers_walk(struct store *store, const struct timeline *timeline, int64_t run, int64_t *after,
                 bool (*visit)(const struct marker *, void *), void *context);

/* The same, newest first. The cursor is an id with a minus sign, so that it too only grows. */
int markers_walk_back(struct store *store, const struct timeline *timeline, int64_t run, int64_t *after,
                      bool (*visit)(const struct marker *, void *), void *context);

#endif
