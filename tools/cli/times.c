#include "tools/cli/times.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static struct shown format_time(int64_t time_us, bool utc, const char *format) {
    struct shown shown = {"?"};
    time_t seconds = (time_t)(time_us / SECOND_US);
    struct tm parts;
    if (utc ? gmtime_r(&seconds, &parts) : localtime_r(&seconds, &parts))
        strftime(shown.text, 32, format, &parts);
    return shown;
}

struct shown show_clock(int64_t time_us) {
    struct shown shown = format_time(time_us, false, "%T");
    snprintf(shown.text + strlen(shown.text), 16, ".%03d", (int)(time_us % SECOND_US / 1000));
    return shown;
}

struct shown show_date(int64_t time_us) {
    return format_time(time_us, false, "%F %T");
}

struct shown show_utc(int64_t time_us) {
    struct shown shown = format_time(time_us, true, "%FT%T");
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
    static const char units[] = "smhd";
    static const double seconds[] = {1, 60, 3600, 86400};
    char *end;
    double count = strtod(text + (*text == '-'), &end);
    const char *unit = *end ? strchr(units, *end) : NULL;
    if (!unit || end == text || !(count >= 0 && count <= 1e6) || (end[1] && strcmp(end + 1, " ago") != 0))
        return false;
    *time_us = latest_us - (int64_t)(count * seconds[unit - units] * 1e6);
    return true;
}

/* Digits that were left out count as nines if `round_up`, so that a time copied from history includes its
 * event. */
static const char *parse_clock(const char *text, struct tm *parts, int64_t *fraction_us, bool round_up) {
    const char *rest = strptime(text, "%H:%M", parts);
    if (!rest || *rest != ':') return rest;
    rest = strptime(rest, ":%S", parts);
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

static bool parse_moment(const char *text, int64_t latest_us, bool round_up, int64_t *time_us) {
    time_t latest = (time_t)(latest_us / SECOND_US);
    struct tm parts = {0};
    int64_t fraction_us = 0;
    const char *rest = strptime(text, "%Y-%m-%d", &parts);
    bool dated = rest != NULL;
    if (!dated && !localtime_r(&latest, &parts)) return false;
    parts.tm_hour = parts.tm_min = parts.tm_sec = 0;
    if (!dated || *rest)
        rest =
            parse_clock(dated ? rest + (*rest == 'T' || *rest == ' ') : text, &parts, &fraction_us, round_up);
    bool zoned = rest && *rest;
    if (zoned) rest = strptime(rest, "%z", &parts);
    if (!rest || *rest) return false;
    long offset = parts.tm_gmtoff;
    int day = parts.tm_mday;
    parts.tm_isdst = -1;
    *time_us = (zoned ? timegm(&parts) - offset : mktime(&parts)) * SECOND_US + fraction_us;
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
         "%s takes a time such as 14:32:05, 2026-03-01T14:32:05Z, or 10m for ten minutes ago; not '%s'.",
         flag_name(flag), text);
}
