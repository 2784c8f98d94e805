#include "tools/cli/extent.h"

#include "client/analysis/extent.h"
#include "tools/cli/times.h"

static int64_t start_of(gf_client *client) {
    int64_t start_us;
    struct failure failure = {0};
    if (extent_find_start(client, &start_us, &failure)) fail_with(&failure);
    return start_us;
}

static int64_t end_of(const struct cli *cli, gf_client *client) {
    if (!FLAG(cli, db)) return time_horizon(cli, INT_OF(ask(client, "status", NULL), "time_us"));
    int64_t end_us;
    struct failure failure = {0};
    if (extent_find_end(client, &end_us, &failure)) fail_with(&failure);
    return end_us;
}

static void tell_outside(const struct cli *cli, int64_t time_us, const char *side, int64_t start_us,
                         int64_t end_us) {
    notice("%s is %s the %s, which runs from %s to %s. A time from another zone needs its offset, as in "
           "14:32:05+09:00.",
           show_date(time_us).text, side, FLAG(cli, db) ? "recording" : "history", show_date(start_us).text,
           show_date(end_us).text);
}

void extent_tell_if_before(const struct cli *cli, gf_client *client, int64_t time_us) {
    int64_t start_us = start_of(client);
    if (time_us < start_us) tell_outside(cli, time_us, "before the start of", start_us, end_of(cli, client));
}

int64_t extent_tell_if_after(const struct cli *cli, gf_client *client, int64_t time_us) {
    int64_t end_us = end_of(cli, client);
    /* A time copied from the last line of `history` is rounded up. */
    if (time_us / SECOND_US <= end_us / SECOND_US) return time_us;
    tell_outside(cli, time_us, "after the end of", start_of(client), end_us);
    return end_us;
}
