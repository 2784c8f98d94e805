/* instances, clients, runs, prune, backup and restore-backup. */
#include "proto/os/process.h"
#include "server/store/restore.h"
#include "tools/cli/commands.h"
#include "tools/cli/output_file.h"
#include "tools/cli/pager.h"
#include "tools/cli/paths.h"
#include "tools/cli/terminal.h"
#include "tools/cli/times.h"
#include <stdio.h>
#include <stdlib.h>

static int delete_instance(const struct cli *cli) {
    gf_client *client = session_for_changing_server(cli);
    pack_text(request_begin(client, "instance_delete", 1), FLAG(cli, delete));
    if (!answer_in_json(cli, tell(client)))
        print(STYLE_PLAIN, "Deleted the instance %s.\n", FLAG(cli, delete));
    return STATUS_DONE;
}

int command_instances(const struct cli *cli) {
    if (FLAG(cli, delete)) return delete_instance(cli);
    const msgpack_object *result = ask_plain(session_for_server(cli), "instances");
    if (answer_in_json(cli, result)) return STATUS_DONE;
    struct grid grid = grid_begin("INSTANCE\t>RUN\t>SEQ\t>EVENTS KEPT\t>SUBSCRIBERS\tLAST CHANGE", true);
    EACH_ITEM (instance, object_get(result, "instances")) {
        grid_text(&grid, STYLE_BOLD, TEXT_OF(instance, "name"));
        grid_cell(&grid, STYLE_PLAIN, "%" PRId64, INT_OF(instance, "run"));
        grid_cell(&grid, STYLE_PLAIN, "%" PRId64, INT_OF(instance, "seq"));
        grid_cell(&grid, STYLE_PLAIN, "%" PRId64,
                  INT_OF(instance, "seq") - INT_OF(instance, "first_seq") + 1);
        grid_cell(&grid, STYLE_PLAIN, "%" PRId64, INT_OF(instance, "subscriptions"));
        grid_cell(&grid, STYLE_DIM, "%s", show_date(INT_OF(instance, "time_us")).text);
    }
    grid_end(&grid);
    return STATUS_DONE;
}

int command_clients(const struct cli *cli) {
    const msgpack_object *result = ask_plain(session_for_server(cli), "clients");
    if (answer_in_json(cli, result)) return STATUS_DONE;
    struct grid grid =
        grid_begin(">ID\tNAME\tINSTANCE\tPEER\tACCESS\t>FOR\t>REQUESTS\t>SUBSCRIPTIONS\t>UNSENT", true);
    EACH_ITEM (client, object_get(result, "clients")) {
        grid_cell(&grid, STYLE_DIM, "%" PRId64, INT_OF(client, "id"));
        grid_text(&grid, STYLE_BOLD, TEXT_OF(client, "name"));
        grid_text(&grid, STYLE_PLAIN, TEXT_OF(client, "instance"));
        grid_text(&grid, STYLE_PLAIN, TEXT_OF(client, "peer"));
        grid_cell(&grid, STYLE_PLAIN, "%s", BOOL_OF(client, "read_only") ? "read-only" : "full");
        grid_cell(&grid, STYLE_PLAIN, "%s", show_duration(clock_wall_us() - INT_OF(client, "since_us")).text);
        grid_cell(&grid, STYLE_PLAIN, "%" PRId64, INT_OF(client, "requests"));
        grid_cell(&grid, STYLE_PLAIN, "%" PRId64, INT_OF(client, "subscriptions"));
        grid_cell(&grid, STYLE_PLAIN, "%s", show_bytes(INT_OF(client, "unsent_bytes")).text);
    }
    grid_end(&grid);
    return STATUS_DONE;
}

static void add_runs(const msgpack_object *runs, void *grid) {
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
        grid_cell(grid, STYLE_DIM, "%s",
                  BOOL_OF(run, "pruned")    ? "partly pruned"
                  : BOOL_OF(run, "current") ? "current"
                                            : "");
    }
}

static void pack_runs(const msgpack_object *runs, void *items) {
    EACH_ITEM (run, runs) pack_object(items_next(items), run);
}

int command_runs(const struct cli *cli) {
    gf_client *client = session_for_reading(cli);
    if (FLAG(cli, json)) {
        struct buffer packed = {0};
        struct items runs = items_open(map_key(map_open(&packed), "runs"));
        each_page(client, "runs", "run", 0, pack_runs, &runs);
        print_packed_line(&packed);
        return STATUS_DONE;
    }
    struct grid grid = grid_begin(">RUN\tSTARTED\t>LENGTH\t>EVENTS\tSEQ\tSOURCE\tLABEL\t", true);
    each_page(client, "runs", "run", 0, add_runs, &grid);
    grid_end(&grid);
    return STATUS_DONE;
}

int command_prune(const struct cli *cli) {
    if (!!FLAG(cli, keep_events) + !!FLAG(cli, keep_days) + !!FLAG(cli, before) + !!FLAG(cli, until) != 1)
        fail(STATUS_USAGE,
             "Say what to prune, with one of --keep-events N, --keep-days N, --before SEQ and --until TIME.");
    /* Pruning an instance that does not exist must not make it. */
    gf_client *client = FLAG(cli, db) ? session_for_writing(cli) : session_for_reading(cli);
    struct map options = request_with_options(client, "prune");
    if (FLAG(cli, keep_events)) map_int(options, "keep_events", flag_count(cli, FLAG_keep_events));
    if (FLAG(cli, before)) map_int(options, "before", flag_count(cli, FLAG_before));
    if (FLAG(cli, keep_days))
        map_int(options, "before_time_us", clock_wall_us() - flag_duration(cli, FLAG_keep_days, DAY_US));
    if (FLAG(cli, until)) map_int(options, "before_time_us", flag_time(cli, FLAG_until, clock_wall_us()));
    const msgpack_object *result = tell(client);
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
    struct buffer *request = request_begin(client, "backup", 2);
    pack_text(request, path);
    map_bool(map_open(request), "overwrite", FLAG(cli, force) != NULL);
    const msgpack_object *result;
    gf_result error = request_run(client, REQUEST_LONG_WRITE, &result);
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
    struct restore_report report;
    struct fault fault;
    process_survive_file_size_limit();
    if (restore_backup(backup, target, &report, &fault)) fail(STATUS_USAGE, "%s", fault.message);
    if (FLAG(cli, json)) {
        struct buffer packed = {0};
        struct map map = map_open(&packed);
        map_text(map, "db", target);
        map_optional(map, "kept", slice_of(report.kept));
        print_packed_line(&packed);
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
