/* Lengths of time as people write them: 250ms, 1h30m, 10min, 1.5 hours. */
#ifndef CONFIG_DURATION_H
#define CONFIG_DURATION_H

#include "proto/base/buffer.h"
#include "proto/os/clock.h"

#define LONGEST_DURATION_US (1000000 * DAY_US)

/* Every number needs its unit. False for anything else, or past the longest. */
bool duration_parse(slice text, int64_t *span_us);

/* Writes a span above zero exactly, as in 250ms, 1.5s or 1h30m. */
void duration_format(int64_t span_us, struct buffer *out);

#endif
