#include "tools/cli/times.h"

#include "proto/os/calendar.h"
#include <stdio.h>
#include <stdlib.h>

static struct shown format_time(int64_t time_us, bool utc, const char *format) {
    struct shown shown = {"?"};
    int64_t seconds = time_us / SECOND_US;
    struct tm parts;
    long offset;
    bool is_known =
        utc ? calendar_split_utc(seconds, &parts) : calendar_split_local(seconds, &parts, &offset);
    if (is_known) strftime(shown.text, 32, format, &parts);
    return shown;
}

struct shown show_clock(int64_t time_us) {
    struct shown shown = format_time(time_us, false, "%H:%M:%S");
    snprintf(shown.text + strlen(shown.text), 16, ".%03d", (int)(time_us % SECOND_US / 1000));
    return shown;
}

struct shown show_offset(int64_t time_us) {
    struct shown shown = {"?"};
    struct tm parts;
    long offset;
    if (!calendar_split_local(time_us / SECOND_US, &parts, &offset)) return shown;
    long minutes = labs(offset) / 60;
    snprintf(shown.text, sizeof shown.text, "%c%02ld:%02ld", offset < 0 ? '-' : '+', minutes / 60,
             minutes % 60);
    return shown;
}

struct shown show_date(int64_t time_us) {
    struct shown shown = format_time(time_us, false, "%Y-%m-%d %H:%M:%S");
    snprintf(shown.text + strlen(shown.text), 16, "%.6s", show_offset(time_us).text);
    return shown;
}

struct shown show_day(int64_t time_us) {
    struct shown shown = format_time(time_us, false, "%Y-%m-%d");
    snprintf(shown.text + strlen(shown.text), 16, " (UTC%.6s)", show_offset(time_us).text);
    return shown;
}

struct shown show_utc(int64_t time_us) {
    struct shown shown = format_time(time_us, true, "%Y-%m-%dT%H:%M:%S");
    snprintf(shown.text + strlen(shown.text), 16, ".%06dZ", (int)(time_us % SECOND_US));
    return shown;
}

struct shown show_duration(int64_t span_us) {
    struct shown shown;
    long long us = span_us < 0 ? 0 : span_us, seconds = us / SECOND_US;
    if (us < 10000)
        snprintf(shown.text, sizeof shown.text, "%.1fms", (double)us / 1e3);
    else if (!seconds)
        snprintf(shown.text, sizeof shown.text, "%lldms", us / 1000);
    else if (seconds < 60)
        snprintf(shown.text, sizeof shown.text, "%.1fs", (double)us / 1e6);
    else if (seconds < 3600)
        snprintf(shown.text, sizeof shown.text, "%lldm%02llds", seconds / 60, seconds % 60);
    else if (seconds < 86400)
        snprintf(shown.text, sizeof shown.text, "%lldh%02lldm", seconds / 3600, seconds / 60 % 60);
    else
        snprintf(shown.text, sizeof shown.text, "%lldd%02lldh", seconds / 86400, seconds / 3600 % 24);
    return shown;
}

struct shown show_exact_duration(int64_t span_us) {
    struct shown shown = {""};
    long long minutes = span_us / (60 * SECOND_US);
    double seconds = (double)(span_us % (60 * SECOND_US)) / 1e6;
    size_t len = 0;
    if (minutes >= 60) len += (size_t)snprintf(shown.text, sizeof shown.text, "%lldh", minutes / 60);
    if (minutes % 60)
        len += (size_t)snprintf(shown.text + len, sizeof shown.text - len, "%lldm", minutes % 60);
    if (span_us < SECOND_US)
        snprintf(shown.text, sizeof shown.text, "%gms", (double)span_us / 1e3);
    else if (seconds > 0)
        snprintf(shown.text + len, sizeof shown.text - len, "%.8gs", seconds);
    return shown;
}

struct shown show_bytes(int64_t bytes) {
    struct shown shown;
    if (bytes < (int64_t)KIB)
        snprintf(shown.text, sizeof shown.text, "%d B", (int)bytes);
    else if (bytes < (int64_t)MIB)
        snprintf(shown.text, sizeof shown.text, "%.1f KiB", (double)bytes / (double)KIB);
    else
        snprintf(shown.text, sizeof shown.text, "%.1f MiB", (double)bytes / (double)MIB);
    return shown;
}

int64_t time_horizon(const struct cli *cli, int64_t last_event_us) {
    int64_t now_us = clock_wall_us();
    return FLAG(cli, db) || now_us < last_event_us ? last_event_us : now_us;
}

static bool parse_ago(const char *text, int64_t latest_us, int64_t *time_us) {
    slice span = slice_of(text);
    if (*text == '-') span = slice_from(span, 1);
    if (slice_ends_fold(span, " ago")) span.len -= strlen(" ago");
    int64_t span_us = 0;
    if (!slice_equal_fold(span, slice_of("now")) && !duration_parse(span, &span_us)) return false;
    *time_us = latest_us - span_us;
    return true;
}

/* Digits that were left out count as nines if `round_up`, so that a time copied from history includes its
 * event. */
static const char *parse_clock(const char *text, struct tm *parts, int64_t *fraction_us, bool round_up) {
    const char *rest = calendar_read_minute(text, parts);
    if (!rest || *rest != ':') return rest;
    rest = calendar_read_second(rest + 1, parts);
    if (!rest || (*rest != '.' && *rest != ',')) return rest;
    int64_t place = SECOND_US;
    for (rest++; *rest >= '0' && *rest <= '9'; rest++) {
        if (place == 1) continue;
        place /= 10;
        *fraction_us += (*rest - '0') * place;
    }
    if (round_up) *fraction_us += place - 1;
    return rest;
}

/* Z, UTC, +01:00 or UTC+01:00, as seconds east. */
static bool parse_zone(const char *text, long *offset) {
    text += strspn(text, " ");
    slice name = {text, strlen(text) < 3 ? 0 : 3};
    if (slice_equal_fold(name, slice_of("UTC")) || slice_equal_fold(name, slice_of("GMT"))) text += name.len;
    *offset = 0;
    if (!*text || slice_equal_fold(slice_of(text), slice_of("Z"))) return true;
    const char *rest = calendar_read_offset(text, offset);
    return rest && !*rest;
}

/* The day that it is at `time_us`: in the zone `offset`, or without one here. */
static bool take_day(int64_t time_us, const long *offset, struct tm *parts) {
    int64_t seconds = time_us / SECOND_US;
    struct tm day;
    long local_offset;
    bool is_known = offset ? calendar_split_utc(seconds + *offset, &day)
                           : calendar_split_local(seconds, &day, &local_offset);
    if (!is_known) return false;
    parts->tm_year = day.tm_year;
    parts->tm_mon = day.tm_mon;
    parts->tm_mday = day.tm_mday;
    return true;
}

static bool parse_moment(const char *text, int64_t latest_us, bool round_up, int64_t *time_us) {
    struct tm parts = {0};
    int64_t fraction_us = 0;
    long offset = 0;
    const char *rest = calendar_read_date(text, &parts);
    bool dated = rest != NULL;
    if (!dated) rest = text;
    if (dated && (ascii_lower(*rest) == 't' || *rest == ' ') && rest[1]) rest++;
    if (!dated || *rest) rest = parse_clock(rest, &parts, &fraction_us, round_up);
    if (!rest) return false;
    bool zoned = rest[strspn(rest, " ")] != '\0';
    if (zoned && !parse_zone(rest, &offset)) return false;
    if (!dated && !take_day(latest_us, zoned ? &offset : NULL, &parts)) return false;
    int day = parts.tm_mday;
    *time_us =
        (zoned ? calendar_join_utc(&parts) - offset : calendar_join_local(&parts)) * SECOND_US + fraction_us;
    /* A play-test that went past midnight. A little after the end is still the same day. */
    if (!dated && *time_us > latest_us + DAY_US / 2) *time_us -= DAY_US;
    return parts.tm_mday == day;
}

int64_t flag_time(const struct cli *cli, enum flag flag, int64_t latest_us) {
    const char *text = cli->flags[flag];
    int64_t time_us;
    if (parse_ago(text, latest_us, &time_us) || parse_moment(text, latest_us, flag == FLAG_at, &time_us))
        return time_us;
    fail(STATUS_USAGE,
         "%s takes a time such as 14:32:05, 2026-03-01T14:32:05Z, or 1h30m for so long ago; not '%s'.",
         flag_name(flag), text);
}
