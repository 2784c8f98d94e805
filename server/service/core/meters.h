/* Counters behind the `statistics` method. They keep no timer, so an idle daemon stays asleep. */
#ifndef SERVICE_METERS_H
#define SERVICE_METERS_H

#include "proto/wire/pack.h"

enum meter {
    METER_REQUESTS,
    METER_EVENTS,
    METER_REFUSALS,
    METER_COMMITS,
    METER_FAILED_COMMITS,
    METER_REDUNDANT, /* those of the refusals that were `redundant_state` */
    METER_COUNT
};

#define METER_SECONDS 10
#define METER_COMMITS_KEPT 1024

struct meters {
    int64_t totals[METER_COUNT];
    int64_t second;                              /* of the steady clock */
    int64_t history[METER_SECONDS][METER_COUNT]; /* the totals as each recent second began */
    int64_t commit_us[METER_COMMITS_KEPT];
};

/* Call before counting anything at a new time. */
void meters_advance(struct meters *meters, int64_t steady_us);
void meters_add_commit(struct meters *meters, int64_t duration_us);

/* Adds `totals`, `per_second` and `commit_us`. */
void meters_pack(const struct meters *meters, int64_t steady_us, int64_t uptime_us, struct map map);

#endif
