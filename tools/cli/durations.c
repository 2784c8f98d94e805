#include "tools/cli/durations.h"

#include "proto/base/name.h"
#include <ctype.h>
#include <stdlib.h>

#define MOST_UNITS 1000000

/* 0 if it is no unit. */
static int64_t unit_named(slice word) {
    static const struct {
        int64_t us;
        const char *names[6];
    } units[] = {
        {1000, {"ms", "msec", "msecs", "millisecond", "milliseconds"}},
        {SECOND_US, {"s", "sec", "secs", "second", "seconds"}},
        {60 * SECOND_US, {"m", "min", "mins", "minute", "minutes"}},
        {3600 * SECOND_US, {"h", "hr", "hrs", "hour", "hours"}},
        {DAY_US, {"d", "day", "days"}},
        {7 * DAY_US, {"w", "week", "weeks"}},
    };
    if (slice_is(word, "M")) return 0; /* to many it is a month, and prune cannot be undone */
    for (size_t i = 0; i < COUNT_OF(units); i++)
        for (const char *const *name = units[i].names; *name; name++)
            if (slice_equal_fold(word, slice_of(*name))) return units[i].us;
    return 0;
}

/* Takes one number and its unit off the front. */
static bool take_part(const char **text, double *part_us) {
    char *end;
    double count = strtod(*text, &end);
    if (end == *text || !(count >= 0)) return false;
    slice unit = {end + strspn(end, " "), 0};
    while (isalpha((unsigned char)unit.ptr[unit.len])) unit.len++;
    int64_t unit_us = unit_named(unit);
    *part_us = count * (double)unit_us;
    *text = unit.ptr + unit.len;
    return unit_us != 0;
}

bool duration_parse(slice text, int64_t *span_us) {
    struct name copy;
    if (!name_set(&copy, slice_trim(text)) || !copy.len) return false;
    double total_us = 0;
    for (const char *rest = copy.text; *rest;) {
        double part_us;
        if (!take_part(&rest, &part_us)) return false;
        total_us += part_us;
    }
    if (total_us > (double)(MOST_UNITS * DAY_US)) return false;
    *span_us = (int64_t)total_us;
    return true;
}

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
