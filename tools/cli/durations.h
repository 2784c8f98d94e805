/* Lengths of time as people write them: 30s, 1h30m, 10min, 1.5 hours. */
#ifndef CLI_DURATIONS_H
#define CLI_DURATIONS_H

#include "proto/os/clock.h"
#include "tools/cli/cli.h"

/* Every number needs its unit. False for anything else, or for more than a million days. */
bool duration_parse(slice text, int64_t *span_us);

/* A flag that is present: a duration, or a plain number of `unit_us`. Exits past a million of those. */
int64_t flag_duration(const struct cli *cli, enum flag flag, int64_t unit_us);

#endif
