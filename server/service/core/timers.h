/* Fires the timeouts that are due. Nothing here commits. */
#ifndef SERVICE_TIMERS_H
#define SERVICE_TIMERS_H

#include "server/service/core/instance.h"

/* Those of one instance, in channel order. */
void timers_fire(struct instance *instance);

/* Those of the instances that have waited longest; of a few, so that no request waits for thousands. */
void timers_work(struct instance_context *context);

/* The steady time at which there is more of that to do, or INT64_MAX. */
int64_t timers_deadline(const struct instance_context *context);

/* After a commit that failed, or memory that ran out: timers_work waits a while before it tries again. */
void timers_back_off(struct instance_context *context);

#endif
