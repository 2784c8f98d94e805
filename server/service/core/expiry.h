/* Deletes the instances that have been idle for too long. It counts by the steady clock, and asks the
 * system's only how long they had been idle at the start. */
#ifndef SERVICE_EXPIRY_H
#define SERVICE_EXPIRY_H

#include "proto/os/clock.h"
#include "server/service/core/instances.h"

struct expiry {
    struct instances *instances;
    int64_t after_us;      /* 0 keeps all */
    int64_t not_before_us; /* by the steady clock */
    struct moment started;
};

/* Once the stored instances are loaded. */
void expiry_start(struct expiry *expiry, struct instances *instances, int64_t after_us);

/* The steady time of its next work, or INT64_MAX. */
int64_t expiry_deadline(const struct expiry *expiry);

/* Looks at some that are due, and commits. Needs a store with nothing uncommitted. */
void expiry_work(struct expiry *expiry);

#endif
