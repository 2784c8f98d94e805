#include "server/config/text/duration.h"

#include "proto/base/limits.h"
#include "proto/base/name.h"
#include "proto/os/text.h"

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

static bool is_letter(char c) {
    return ascii_lower(c) >= 'a' && ascii_lower(c) <= 'z';
}

/* Takes one number and its unit off the front. */
static bool take_part(const char **text, double *part_us) {
    slice digits = {*text, strspn(*text, " +0123456789.eE")};
    struct name number;
    double count;
    if (!name_set(&number, slice_trim(digits))) return false;
    if (!number.len || !text_to_double(number.text, &count)) return false;
    slice unit = {digits.ptr + digits.len, 0};
    while (is_letter(unit.ptr[unit.len])) unit.len++;
    int64_t unit_us = unit_named(unit);
    *part_us = count * (double)unit_us;
    *text = unit.ptr + unit.len;
    return unit_us != 0;
}

/* Word processors put a no-break space, wide or narrow, between a number and its unit. */
static void plain_spaces(char *text) {
    static const char *const spaces[] = {"\u00a0", "\u202f"};
    for (size_t i = 0; i < COUNT_OF(spaces); i++)
        for (char *at = text; (at = strstr(at, spaces[i]));) memset(at, ' ', strlen(spaces[i]));
}

bool duration_parse(slice text, int64_t *span_us) {
    struct name copy;
    if (!name_set(&copy, slice_trim(text)) || !copy.len) return false;
    plain_spaces(copy.text);
    double total_us = 0;
    for (const char *rest = copy.text; *rest;) {
        double part_us;
        if (!take_part(&rest, &part_us)) return false;
        total_us += part_us;
    }
    if (total_us > (double)LONGEST_DURATION_US) return false;
    *span_us = (int64_t)(total_us + 0.5);
    return true;
}

/* Without floating point, whose decimal mark follows the locale. */
static void add_decimal(int64_t span_us, int64_t unit_us, const char *unit, struct buffer *out) {
    buffer_printf(out, "%d", (int)(span_us / unit_us));
    if (span_us % unit_us) buffer_add_char(out, '.');
    while ((span_us %= unit_us) > 0) {
        unit_us /= 10;
        buffer_printf(out, "%d", (int)(span_us / unit_us));
    }
    buffer_add_text(out, unit);
}

void duration_format(int64_t span_us, struct buffer *out) {
    static const char *const whole_units[] = {"d", "h", "m"};
    for (size_t i = 0; i < COUNT_OF(whole_units); i++) {
        int64_t unit_us = unit_named(slice_of(whole_units[i]));
        if (span_us >= unit_us) buffer_printf(out, "%d%s", (int)(span_us / unit_us), whole_units[i]);
        span_us %= unit_us;
    }
    if (span_us >= SECOND_US)
        add_decimal(span_us, SECOND_US, "s", out);
    else if (span_us)
        add_decimal(span_us, 1000, "ms", out);
}
