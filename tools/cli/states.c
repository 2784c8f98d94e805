/* status and get. */
#include "tools/cli/commands.h"
#include "tools/cli/extent.h"
#include "tools/cli/terminal.h"
#include "tools/cli/times.h"

static void print_channels(const gf_value *snapshot, int64_t moment_us) {
    struct roots roots;
    answer_roots(snapshot, &roots);
    struct state states = answer_state(snapshot);
    struct grid grid = grid_begin("CHANNEL\tSTATE\t>FOR\tPREVIOUS", true);
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        const struct channel_state *entry = &states.channels[channel];
        slice state = entry->state;
        grid_cell(&grid, channel, "%s", channel_words[channel]);
        grid_text(&grid, state.len ? STYLE_BOLD : STYLE_DIM, short_state(&roots, channel, state));
        grid_cell(&grid, STYLE_PLAIN, "%s", state.len ? show_duration(moment_us - entry->since_us).text : "");
        grid_text(&grid, STYLE_DIM, short_state(&roots, channel, entry->previous));
    }
    grid_end(&grid);
}

static void add_figure(struct grid *grid, const char *label) {
    grid_cell(grid, STYLE_DIM, "%s", label);
}

static int show_server(const struct cli *cli, gf_client *client) {
    static const char *const meters[] = {"requests", "events", "refusals", "commits", "failed_commits"};
    const gf_value *result = ask(client, "statistics", NULL);
    if (answer_in_json(cli, result)) return STATUS_DONE;
    const gf_value *commits = gf_value_get(result, "commit_us"), *queues = gf_value_get(result, "queues"),
                   *database = gf_value_get(result, "database");
    struct grid grid = grid_begin("\t", false);
    add_figure(&grid, "uptime");
    grid_cell(&grid, STYLE_PLAIN, "%s (gameflowd %.*s)", show_duration(INT_OF(result, "uptime_us")).text,
              SLICE_ARG(TEXT_OF(result, "version")));
    add_figure(&grid, "clients");
    grid_cell(&grid, STYLE_PLAIN, "%" PRId64 " (subscriptions %" PRId64 ", instances %" PRId64 ")",
              INT_OF(result, "clients"), INT_OF(result, "subscriptions"), INT_OF(result, "instances"));
    for (size_t i = 0; i < COUNT_OF(meters); i++) {
        add_figure(&grid, meters[i]);
        grid_cell(&grid, STYLE_PLAIN, "%" PRId64 " (%.1f a second lately)",
                  INT_OF(gf_value_get(result, "totals"), meters[i]),
                  gf_value_float(gf_value_get(gf_value_get(result, "per_second"), meters[i])));
    }
    add_figure(&grid, "commit time");
    grid_cell(&grid, STYLE_PLAIN,
              "p50 %" PRId64 " us, p99 %" PRId64 " us, longest %" PRId64 " us (of the last 1,024)",
              INT_OF(commits, "p50"), INT_OF(commits, "p99"), INT_OF(commits, "max"));
    add_figure(&grid, "queues");
    grid_cell(&grid, STYLE_PLAIN, "input %s, output %s, clients catching up %" PRId64,
              show_bytes(INT_OF(queues, "input_bytes")).text, show_bytes(INT_OF(queues, "output_bytes")).text,
              INT_OF(queues, "lagging_clients"));
    add_figure(&grid, "database");
    grid_cell(&grid, BOOL_OF(database, "failing") ? STYLE_BAD : STYLE_PLAIN,
              "%s, log %" PRId64 " pages, sync %.*s%s", show_bytes(INT_OF(database, "bytes")).text,
              INT_OF(database, "log_pages"), SLICE_ARG(TEXT_OF(database, "sync")),
              BOOL_OF(database, "failing") ? ", FAILING to commit" : "");
    grid_end(&grid);
    return STATUS_DONE;
}

int command_status(const struct cli *cli) {
    if (FLAG(cli, server)) return show_server(cli, session_for_server(cli));
    gf_client *client = session_for_reading(cli);
    const gf_value *snapshot = ask(client, "status", NULL);
    int64_t moment_us = time_horizon(cli, INT_OF(snapshot, "time_us")), seq;
    if (FLAG(cli, at) && slice_to_int(slice_of(FLAG(cli, at)), &seq)) {
        snapshot = snapshot_at(client, flag_count(cli, FLAG_at));
        moment_us = INT_OF(snapshot, "time_us");
    } else if (FLAG(cli, at) || FLAG(cli, at_time_us)) {
        moment_us = FLAG(cli, at) ? flag_time(cli, FLAG_at, moment_us) : flag_count(cli, FLAG_at_time_us);
        extent_tell_if_before(cli, client, moment_us);
        int64_t asked_us = moment_us;
        moment_us = extent_tell_if_after(cli, client, asked_us);
        gf_value *past;
        must_succeed(client, gf_status_at_time(client, asked_us, &past));
        snapshot = keep(past);
    }
    snapshot = session_amend(client, snapshot);
    if (answer_in_json(cli, snapshot)) return STATUS_DONE;
    print(STYLE_DIM, "instance %.*s, run %" PRId64 ", seq %" PRId64 ", config revision %" PRId64 ", %s\n",
          SLICE_ARG(TEXT_OF(snapshot, "instance")), INT_OF(snapshot, "run"), INT_OF(snapshot, "seq"),
          INT_OF(snapshot, "config_revision"), show_date(moment_us).text);
    print_channels(snapshot, moment_us);
    if (!gf_value_get(snapshot, "config_error")) return STATUS_DONE;
    print(STYLE_BAD, "The last save of the configuration was not applied, and the old rules are in force:\n");
    print(STYLE_PLAIN, "%.*s\n", SLICE_ARG(TEXT_OF(snapshot, "config_error")));
    return STATUS_DONE;
}

int command_get(const struct cli *cli) {
    int channel = channel_argument(cli->arguments[0]);
    gf_client *client = session_for_reading(cli);
    gf_value *answer;
    must_succeed(client, gf_get(client, (gf_channel)channel, &answer));
    const gf_value *entry = keep(answer);
    if (!answer_in_json(cli, entry)) print(channel, "%.*s\n", SLICE_ARG(TEXT_OF(entry, "state")));
    return STATUS_DONE;
}
