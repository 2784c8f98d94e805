#include "tools/cli/durations.h"

#include <stdlib.h>

#define MOST_UNITS 1000000

int64_t flag_duration(const struct cli *cli, enum flag flag, int64_t unit_us) {
    const char *text = cli->flags[flag], *unit = unit_us == DAY_US ? "days" : "seconds";
    char *end;
    double count = strtod(text, &end);
    if (end != text && !*end && count >= 0 && count <= MOST_UNITS) return (int64_t)(count * (double)unit_us);
    int64_t span_us;
    if (duration_parse(slice_of(text), &span_us) && span_us <= MOST_UNITS * unit_us) return span_us;
    fail(STATUS_USAGE,
         "%s takes a number of %s or a duration such as 30s, 1h30m or 2d, up to 1000000 %s; not '%s'.",
         flag_name(flag), unit, unit, text);
}
