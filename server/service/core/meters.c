#include "server/service/core/meters.h"

#include "proto/os/clock.h"
#include "proto/wire/keys.h"
#include <stdlib.h>

static const char *const meter_words[METER_COUNT] = {KEY_REQUESTS, KEY_EVENTS,         KEY_REFUSALS,
                                                     KEY_COMMITS,  KEY_FAILED_COMMITS, KEY_REDUNDANT};

void meters_advance(struct meters *meters, int64_t steady_us) {
    int64_t second = steady_us / SECOND_US;
    if (meters->second < second - METER_SECONDS) meters->second = second - METER_SECONDS;
    while (meters->second < second)
        memcpy(meters->history[++meters->second % METER_SECONDS], meters->totals, sizeof meters->totals);
}

void meters_add_commit(struct meters *meters, int64_t duration_us) {
    meters->commit_us[meters->totals[METER_COMMITS]++ % METER_COMMITS_KEPT] = duration_us;
}

static int ascending(const void *left, const void *right) {
    int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

void meters_pack(const struct meters *meters, int64_t steady_us, int64_t uptime_us, struct map map) {
    struct map totals = map_open(map_key(map, KEY_TOTALS));
    for (size_t i = 0; i < METER_COUNT; i++) map_int(totals, meter_words[i], meters->totals[i]);

    const int64_t *oldest = meters->history[(meters->second + 1) % METER_SECONDS];
    int64_t window_us = (METER_SECONDS - 1) * SECOND_US + steady_us % SECOND_US;
    if (window_us > uptime_us) window_us = uptime_us + 1;
    struct map rates = map_open(map_key(map, KEY_PER_SECOND));
    for (size_t i = 0; i < METER_COUNT; i++)
        pack_double(map_key(rates, meter_words[i]),
                    (double)(meters->totals[i] - oldest[i]) * 1e6 / (double)window_us);

    int64_t sorted[METER_COMMITS_KEPT], commits = meters->totals[METER_COMMITS];
    size_t count = (size_t)commits;
    if (count < 1) count = 1;
    if (count > METER_COMMITS_KEPT) count = METER_COMMITS_KEPT;
    memcpy(sorted, meters->commit_us, sizeof sorted);
    qsort(sorted, count, sizeof *sorted, ascending);
    struct map times = map_open(map_key(map, KEY_COMMIT_US));
    map_int(times, KEY_P50, sorted[count / 2]);
    map_int(times, KEY_P99, sorted[count * 99 / 100]);
    map_int(times, KEY_MAX, sorted[count - 1]);
}
