/* An instance's latest refusals, each as a packed map. They are not stored. */
#ifndef SERVICE_REFUSALS_H
#define SERVICE_REFUSALS_H

#include "proto/base/buffer.h"
#include <stdint.h>

/* Zero-initialise one. */
struct refusals {
    struct buffer *ring; /* of LIMIT_REFUSALS, made on first use */
    int64_t count;       /* of all that there have been */
    int64_t uncommitted; /* the latest so many were judged against states that are not stored yet */
};

/* An empty buffer for the next one. NULL if memory ran out. */
struct buffer *refusals_add(struct refusals *refusals, bool uncommitted);

/* After a commit. If it failed, forgets the refusals that depended on it. */
void refusals_settle(struct refusals *refusals, bool stored);

/* One of the last LIMIT_REFUSALS, counted from 0. Empty if it is forgotten. */
slice refusals_get(const struct refusals *refusals, int64_t index);

void refusals_free(struct refusals *refusals);

#endif
