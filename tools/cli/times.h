/* Times and durations, as people write and read them. Times are local unless they say otherwise. */
#ifndef CLI_TIMES_H
#define CLI_TIMES_H

#include "tools/cli/durations.h"

struct shown {
    char text[48];
};

struct shown show_clock(int64_t time_us);          /* 14:32:05.120 */
struct shown show_offset(int64_t time_us);         /* +01:00 */
struct shown show_date(int64_t time_us);           /* 2026-03-01 14:32:05+01:00 */
struct shown show_day(int64_t time_us);            /* 2026-03-01 (UTC+01:00) */
struct shown show_utc(int64_t time_us);            /* 2026-03-01T13:32:05.120000Z */
struct shown show_duration(int64_t span_us);       /* 850ms, 12.4s, 3m05s */
struct shown show_exact_duration(int64_t span_us); /* 250ms, 1.25s, 1h30m: as a rule could have it */
struct shown show_bytes(int64_t bytes);

/* A time of day means its latest occurrence up to the day of `latest_us`. Exits if the flag is no time. */
int64_t flag_time(const struct cli *cli, enum flag flag, int64_t latest_us);

/* The present, or in a file its last event. */
int64_t time_horizon(const struct cli *cli, int64_t last_event_us);

#endif
