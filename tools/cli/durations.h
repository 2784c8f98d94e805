/* Lengths of time in flags. */
#ifndef CLI_DURATIONS_H
#define CLI_DURATIONS_H

#include "server/config/text/duration.h"
#include "tools/cli/cli.h"

/* A flag that is present: a duration, or a plain number of `unit_us`. Exits past a million of those. */
int64_t flag_duration(const struct cli *cli, enum flag flag, int64_t unit_us);

#endif
