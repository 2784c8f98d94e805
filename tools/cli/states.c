/* status and get. */
#include "tools/cli/commands.h"
#include "tools/cli/details.h"
#include "tools/cli/moment.h"
#include "tools/cli/terminal.h"
#include "tools/cli/times.h"

/* A daemon of version 0.1.0 tells only when the state began. */
static struct shown show_time_in_state(const gf_value *entry, int64_t moment_us) {
    if (!TEXT_OF(entry, "state").len) return (struct shown){""};
    if (gf_value_get(entry, "elapsed_us")) return show_duration(INT_OF(entry, "elapsed_us"));
    return show_duration(moment_us - INT_OF(entry, "since_us"));
}

static void print_channels(const gf_value *snapshot, int64_t moment_us) {
    struct roots roots;
    answer_roots(snapshot, &roots);
    struct grid grid = grid_begin("CHANNEL\tSTATE\t>FOR\tPREVIOUS\t", true);
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        const gf_value *entry = answer_entry(snapshot, channel);
        slice state = TEXT_OF(entry, "state");
        grid_cell(&grid, channel, "%s", channel_words[channel]);
        grid_text(&grid, state.len ? STYLE_BOLD : STYLE_DIM, short_state(&roots, channel, state));
        grid_cell(&grid, STYLE_PLAIN, "%s", show_time_in_state(entry, moment_us).text);
        grid_text(&grid, STYLE_DIM, short_state(&roots, channel, TEXT_OF(entry, "previous")));
        grid_text(&grid, STYLE_PLAIN, slice_of(details_of_entry(&roots, channel, entry)));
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
    struct moment_view moment = moment_chosen(cli, client);
    const gf_value *snapshot = session_amend(client, moment.snapshot);
    if (answer_in_json(cli, snapshot)) return STATUS_DONE;
    print(STYLE_DIM, "instance %.*s, run %" PRId64 ", seq %" PRId64 ", config revision %" PRId64 ", %s\n",
          SLICE_ARG(TEXT_OF(snapshot, "instance")), INT_OF(snapshot, "run"), INT_OF(snapshot, "seq"),
          INT_OF(snapshot, "config_revision"), show_date(moment.time_us).text);
    print_channels(snapshot, moment.time_us);
    if (!gf_value_get(snapshot, "config_error")) return STATUS_DONE;
    print(STYLE_BAD, "The last save of the configuration was not applied, and the old rules are in force:\n");
    print(STYLE_PLAIN, "%.*s\n", SLICE_ARG(TEXT_OF(snapshot, "config_error")));
    return STATUS_DONE;
}

/* A state with its time, if that is given, and its data. */
static void add_visit(struct grid *grid, const char *label, slice state, const gf_value *elapsed,
                      const gf_value *data) {
    add_figure(grid, label);
    grid_text(grid, STYLE_BOLD, state);
    grid_cell(grid, STYLE_PLAIN, "%s",
              gf_value_int(elapsed) ? show_duration(gf_value_int(elapsed)).text : "");
    grid_text(grid, STYLE_PLAIN, slice_of(gf_value_count(data) ? json_text(data) : ""));
}

static void print_entry(int channel, const gf_value *entry) {
    struct roots roots = {0};
    name_set(&roots.of[channel], TEXT_OF(entry, "root"));
    struct grid grid = grid_begin("\t\t>\t", false);
    add_visit(&grid, "state", short_state(&roots, channel, TEXT_OF(entry, "state")),
              gf_value_get(entry, "elapsed_us"), gf_value_get(entry, "data"));
    add_visit(&grid, "previous", short_state(&roots, channel, TEXT_OF(entry, "previous")), NULL,
              gf_value_get(entry, "previous_data"));
    const gf_value *stack = gf_value_get(entry, "stack"), *timer = gf_value_get(entry, "timeout");
    for (size_t i = gf_value_count(stack); i-- > 0;)
        add_visit(&grid, i + 1 == gf_value_count(stack) ? "back to" : "then to",
                  short_state(&roots, channel, answer_text(gf_value_at(stack, i))),
                  gf_value_at(gf_value_get(entry, "stack_elapsed_us"), i),
                  gf_value_at(gf_value_get(entry, "stack_data"), i));
    if (gf_value_count(timer)) {
        add_figure(&grid, "timeout");
        grid_note(&grid, STYLE_PLAIN, "%s", details_of_timer(&roots, channel, timer));
    }
    if (BOOL_OF(entry, "held")) {
        add_figure(&grid, "held");
        grid_note(&grid, STYLE_PLAIN, "its time in state stands still");
    }
    grid_end(&grid);
}

int command_get(const struct cli *cli) {
    int channel = channel_argument(cli->arguments[0]);
    gf_client *client = session_for_reading(cli);
    gf_value *answer;
    must_succeed(client, gf_get(client, (gf_channel)channel, &answer));
    const gf_value *entry = keep(answer);
    if (answer_in_json(cli, entry)) return STATUS_DONE;
    if (FLAG(cli, details))
        print_entry(channel, entry);
    else
        print(channel, "%.*s\n", SLICE_ARG(TEXT_OF(entry, "state")));
    return STATUS_DONE;
}
