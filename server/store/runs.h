/* The runs of a timeline. Failure is as store.h describes, and walks as walk.h does. */
#ifndef STORE_RUNS_H
#define STORE_RUNS_H

#include "server/store/store.h"

struct run {
    int64_t run, time_us;
    int64_t first_seq, last_seq; /* of the events that are kept; last_seq is less if there are none */
    bool pruned;                 /* it began before first_seq */
    slice label, source;
};

void runs_add(struct store *store, const struct timeline *timeline, const struct run *run);

/* Visits the kept runs with numbers above `after`, in order. */
int runs_walk(struct store *store, const struct timeline *timeline, int64_t *after,
              bool (*visit)(const struct run *, void *), void *context);

/* Without label and source. Returns 1, or 0 if there is no such run. */
int runs_find(struct store *store, const struct timeline *timeline, int64_t number, struct run *run);

#endif
