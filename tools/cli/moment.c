#include "tools/cli/moment.h"

#include "tools/cli/extent.h"
#include "tools/cli/times.h"

struct moment_view moment_chosen(const struct cli *cli, gf_client *client) {
    int64_t seq;
    if (FLAG(cli, at) && slice_to_int(slice_of(FLAG(cli, at)), &seq)) {
        const gf_value *snapshot = snapshot_at(client, flag_count(cli, FLAG_at));
        return (struct moment_view){snapshot, INT_OF(snapshot, "time_us")};
    }
    const gf_value *latest = ask(client, "status", NULL);
    int64_t horizon_us = time_horizon(cli, INT_OF(latest, "time_us"));
    if (!FLAG(cli, at) && !FLAG(cli, at_time_us)) return (struct moment_view){latest, horizon_us};
    int64_t asked_us = FLAG(cli, at) ? flag_time(cli, FLAG_at, horizon_us) : flag_count(cli, FLAG_at_time_us);
    extent_tell_if_before(cli, client, asked_us);
    int64_t time_us = extent_tell_if_after(cli, client, asked_us);
    /* Times in state do not run on past the end. */
    if (time_us < asked_us) return (struct moment_view){latest, time_us};
    gf_value *past;
    must_succeed(client, gf_status_at_time(client, asked_us, &past));
    return (struct moment_view){keep(past), time_us};
}

void forward_revision(const struct cli *cli, const gf_client *client, gf_builder *options) {
    if (FLAG(cli, revision) && session_is_stand_in(client))
        fail(STATUS_USAGE, "--revision needs an instance that exists. Name one with --instance.");
    forward_integer(cli, FLAG_revision, options);
}
