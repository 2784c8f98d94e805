#include "tools/cli/extent.h"

#include "tools/cli/pager.h"
#include "tools/cli/times.h"

static int64_t start_of(gf_client *client) {
    const msgpack_object *run = oldest_run(client);
    if (!BOOL_OF(run, "pruned")) return INT_OF(run, "started_us");
    return INT_OF(snapshot_at(client, INT_OF(run, "first_seq") - 1), "time_us");
}

static void reach_markers(const msgpack_object *markers, void *context) {
    int64_t *end_us = context;
    EACH_ITEM (marker, markers)
        if (INT_OF(marker, "time_us") > *end_us) *end_us = INT_OF(marker, "time_us");
}

static int64_t end_of(const struct cli *cli, gf_client *client) {
    const msgpack_object *snapshot = ask_plain(client, "status");
    int64_t end_us = time_horizon(cli, INT_OF(snapshot, "time_us"));
    if (FLAG(cli, db)) each_page(client, "markers", "id", INT_OF(snapshot, "run"), reach_markers, &end_us);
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
