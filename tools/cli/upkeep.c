/* clients, runs, prune, backup and restore-backup. */
#include "proto/os/process.h"
#include "tools/cli/commands.h"
#include "tools/cli/output_file.h"
#include "tools/cli/paths.h"
#include "tools/cli/reading.h"
#include "tools/cli/terminal.h"
#include "tools/cli/times.h"
#include <gameflow_embed.h>
#include <stdio.h>
#include <stdlib.h>

int command_clients(const struct cli *cli) {
    const gf_value *result = ask(session_for_server(cli), "clients", NULL);
    if (answer_in_json(cli, result)) return STATUS_DONE;
    struct grid grid =
        grid_begin(">ID\tNAME\tINSTANCE\tPEER\tACCESS\t>FOR\t>REQUESTS\t>SUBSCRIPTIONS\t>UNSENT\tWILL", true);
    EACH_ITEM (client, gf_value_get(result, "clients")) {
        grid_cell(&grid, STYLE_DIM, "%" PRId64, INT_OF(client, "id"));
        grid_text(&grid, STYLE_BOLD, TEXT_OF(client, "name"));
        grid_text(&grid, STYLE_PLAIN, TEXT_OF(client, "instance"));
        grid_text(&grid, STYLE_PLAIN, TEXT_OF(client, "peer"));
        grid_cell(&grid, STYLE_PLAIN, "%s", BOOL_OF(client, "read_only") ? "read-only" : "full");
        grid_cell(&grid, STYLE_PLAIN, "%s", show_duration(clock_wall_us() - INT_OF(client, "since_us")).text);
        grid_cell(&grid, STYLE_PLAIN, "%" PRId64, INT_OF(client, "requests"));
        grid_cell(&grid, STYLE_PLAIN, "%" PRId64, INT_OF(client, "subscriptions"));
        grid_cell(&grid, STYLE_PLAIN, "%s", show_bytes(INT_OF(client, "unsent_bytes")).text);
        grid_note(&grid, STYLE_PLAIN, "%s", joined(gf_value_get(client, "will"), NO_SLICE));
    }
    grid_end(&grid);
    return STATUS_DONE;
}

static const char *remark_on(const gf_value *run) {
    if (BOOL_OF(run, "pruned")) return "partly pruned";
    if (BOOL_OF(run, "current")) return "current";
    return "";
}

static void add_runs(struct grid *grid, const gf_value *runs) {
    EACH_ITEM (run, runs) {
        grid_cell(grid, STYLE_BOLD, "%" PRId64, INT_OF(run, "run"));
        grid_cell(grid, STYLE_PLAIN, "%s", show_date(INT_OF(run, "started_us")).text);
        grid_cell(grid, STYLE_PLAIN, "%s",
                  show_duration(INT_OF(run, "last_us") - INT_OF(run, "started_us")).text);
        grid_cell(grid, STYLE_PLAIN, "%" PRId64, INT_OF(run, "events"));
        if (INT_OF(run, "events"))
            grid_cell(grid, STYLE_DIM, "%" PRId64 "-%" PRId64, INT_OF(run, "first_seq"),
                      INT_OF(run, "last_seq"));
        else
            grid_text(grid, STYLE_DIM, NO_SLICE);
        grid_text(grid, STYLE_DIM, TEXT_OF(run, "source"));
        grid_text(grid, STYLE_PLAIN, TEXT_OF(run, "label"));
        grid_cell(grid, STYLE_DIM, "%s", remark_on(run));
    }
}

static void print_runs(struct list_pager *pager) {
    struct grid grid = grid_begin(">RUN\tSTARTED\t>LENGTH\t>EVENTS\tSEQ\tSOURCE\tLABEL\t", true);
    for (const gf_value *runs; (runs = next_items(pager));) add_runs(&grid, runs);
    grid_end(&grid);
}

static void print_runs_json(struct list_pager *pager) {
    gf_builder *json = new_map();
    entry_list(json, "runs");
    for (const gf_value *runs; (runs = next_items(pager));) {
        EACH_ITEM (run, runs) gf_build_value(json, run);
    }
    gf_build_end(json);
    print_map(json);
}

int command_runs(const struct cli *cli) {
    struct list_pager pager = list_pager_of_runs(session_for_reading(cli));
    if (FLAG(cli, json))
        print_runs_json(&pager);
    else
        print_runs(&pager);
    list_pager_close(&pager);
    return STATUS_DONE;
}

int command_prune(const struct cli *cli) {
    static const enum flag bounds[] = {FLAG_keep_events, FLAG_keep_days, FLAG_before, FLAG_until};
    size_t given = 0;
    for (size_t i = 0; i < COUNT_OF(bounds); i++)
        if (cli->flags[bounds[i]]) given++;
    if (given != 1)
        fail(STATUS_USAGE,
             "Say what to prune, with one of --keep-events N, --keep-days N, --before SEQ and --until TIME.");
    /* Pruning an instance that does not exist must not make it. */
    gf_client *client = FLAG(cli, db) ? session_for_writing(cli) : session_for_reading(cli);
    gf_builder *options = new_map();
    if (FLAG(cli, keep_events)) entry_int(options, "keep_events", flag_count(cli, FLAG_keep_events));
    if (FLAG(cli, before)) entry_int(options, "before", flag_count(cli, FLAG_before));
    if (FLAG(cli, keep_days))
        entry_int(options, "before_time_us", clock_wall_us() - flag_duration(cli, FLAG_keep_days, DAY_US));
    if (FLAG(cli, until)) entry_int(options, "before_time_us", flag_time(cli, FLAG_until, clock_wall_us()));
    const gf_value *result = ask_with_options(client, "prune", options);
    if (!answer_in_json(cli, result))
        print(STYLE_PLAIN, "Pruned %" PRId64 " events; the history now starts at seq %" PRId64 ".\n",
              INT_OF(result, "pruned"), INT_OF(result, "first_seq"));
    return STATUS_DONE;
}

int command_backup(const struct cli *cli) {
    const char *given = cli->arguments[0];
    output_spare_input(given, FLAG(cli, db));
    const char *path = path_from_root(given);
    gf_client *client = session_for_server(cli);
    gf_builder *params = new_builder();
    gf_build_string(params, path);
    gf_build_map(params);
    entry_bool(params, "overwrite", FLAG(cli, force) != NULL);
    gf_build_end(params);
    const gf_value *result;
    gf_result error = try_ask(client, "backup", params, &result);
    must_succeed(client, error == GF_ERR_BAD_REQUEST ? GF_ERR_ARGUMENT : error);
    if (!answer_in_json(cli, result))
        print(STYLE_PLAIN, "Wrote %s (%s).\n", given, show_bytes(INT_OF(result, "bytes")).text);
    return STATUS_DONE;
}

int command_restore_backup(const struct cli *cli) {
    const char *backup = cli->arguments[0], *target = FLAG(cli, to);
    if (!target || !*target || FLAG(cli, db))
        fail(STATUS_USAGE, "Name the database to replace with --to alone: gameflow restore-backup %s --to DB",
             shell_word(backup));
    gf_restore_report report;
    gf_error error;
    process_survive_file_size_limit();
    if (gf_restore_backup(backup, target, &report, &error)) fail(STATUS_USAGE, "%s", error.message);
    if (FLAG(cli, json)) {
        gf_builder *map = new_map();
        entry_text(map, "db", target);
        entry_optional(map, "kept", slice_of(report.kept));
        print_map(map);
        return STATUS_DONE;
    }
    print(STYLE_PLAIN, "Restored %s to %s.\n", backup, target);
    if (*report.kept && !report.has_file)
        print(STYLE_WARNING,
              "There was a log without its database, which is kept as %s-wal. It may hold newer events. To "
              "get them, "
              "copy the database that it belongs to as %s, and restore that.\n",
              report.kept, report.kept);
    if (report.has_file)
        print(STYLE_PLAIN, "What was there is kept as %s, and any -wal file beside it belongs to it.\n",
              report.kept);
    return STATUS_DONE;
}
