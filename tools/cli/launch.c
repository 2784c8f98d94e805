/* run and inspect: the commands that start other programs. */
#include "proto/os/process.h"
#include "proto/os/shell.h"
#include "tools/cli/commands.h"
#include "tools/cli/config_folder.h"
#include "tools/cli/fleet.h"
#include "tools/cli/output_file.h"
#include "tools/cli/paths.h"
#include "tools/cli/private_daemon.h"
#include "tools/cli/run_recordings.h"
#include "tools/cli/run_refusals.h"
#include "tools/cli/session.h"
#include "tools/shared/sibling.h"
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

/* As a shell's. */
enum { STATUS_CANNOT_RUN = 126, STATUS_NOT_FOUND = 127 };

static noreturn void lack_inspector(const char *cause) {
    fail(STATUS_USAGE, "Cannot start gameflow-inspector (%s). %s", cause, shell_phrases.get_inspector);
}

/* Ctrl-C is the inspector's to answer, and the browser that it opens must outlive both of us. */
static int wait_for_inspector(const char *program, const char *const *words) {
    struct child inspector;
    struct child_options options = {.program = program,
                                    .words = words,
                                    .output = STANDARD_OUTPUT,
                                    .errors = STANDARD_ERROR,
                                    .spares_its_children = true};
    process_catch_stops();
    int error = child_start(&inspector, &options);
    if (error) lack_inspector(error_text(error));
    return child_wait(&inspector);
}

int command_inspect(const struct cli *cli) {
    static const enum flag passed[] = {FLAG_address, FLAG_instance, FLAG_db, FLAG_port, FLAG_no_open};
    static char names[COUNT_OF(passed)][32];
    const char *words[2 * COUNT_OF(passed) + 2] = {"gameflow-inspector"};
    for (size_t i = 0, count = 1; i < COUNT_OF(passed); i++) {
        if (!cli->flags[passed[i]]) continue;
        snprintf(names[i], sizeof names[i], "%s", flag_name(passed[i]));
        words[count++] = names[i];
        if (flag_rows[passed[i]].value) words[count++] = cli->flags[passed[i]];
    }
    session_export_token(cli);
    struct sibling room;
    const char *program = sibling_find(words[0], &room);
    int error = process_become(program, words);
    if (error != ENOSYS) lack_inspector(strerror(error));
    return wait_for_inspector(program, words);
}

static int run_command(char *const *words, struct config_copy *config) {
    if (process_caught_stop()) return child_status_of_signal(process_caught_stop());
    struct shell_command prepared;
    struct fault fault;
    if (shell_prepare_command((const char *const *)words, &prepared, &fault)) {
        notice("Cannot run %s: %s.", words[0], fault.message);
        return STATUS_CANNOT_RUN;
    }
    struct child command;
    struct child_options options = {.program = prepared.words[0],
                                    .words = prepared.words,
                                    .is_quoted = prepared.is_quoted,
                                    .output = STANDARD_OUTPUT,
                                    .errors = STANDARD_ERROR};
    int error = child_start(&command, &options);
    if (error) {
        notice("Cannot run %s: %s.", words[0], error_text(error));
        return error == UV_ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN;
    }
    process_relay_stops(uv_process_get_pid(&command.process));
    config_copy_follow(config, &command.loop);
    int status = child_wait(&command);
    process_relay_stops(0);
    return status;
}

static struct {
    struct private_daemon daemon;
    struct cli cli;
    int command_status;
} play_test;

/* Stops the daemon, and publishes its database. Returns the status of that. */
static int put_away(void) {
    private_daemon_stop(&play_test.daemon);
    int status =
        FLAG(&play_test.cli, nats) ? fleet_publish_run(&play_test.cli, play_test.daemon.db) : STATUS_DONE;
    if (!status) private_daemon_remove(&play_test.daemon);
    return status;
}

/* A failure to read the daemon or to record exits. The daemon must still go, and a command's own failure is
 * the one to report. */
static void end_early(void) {
    if (!play_test.daemon.is_up) return;
    output_discard();
    put_away();
    if (play_test.command_status) _Exit(play_test.command_status);
}

/* Records and judges what the command left in the daemon. Returns the exit status. */
static int conclude(const struct cli *cli) {
    if (atexit(end_early) != 0) must_have(NULL);
    struct cli local = *cli;
    FLAG(&local, address) = play_test.daemon.socket;
    run_recordings_write(&local);
    bool was_refused = FLAG(cli, fail_on) && run_refusals_report(&local);
    sessions_close();
    if (play_test.command_status) return play_test.command_status;
    return was_refused ? STATUS_NO : STATUS_DONE;
}

int command_run(const struct cli *cli) {
    const char *config = FLAG(cli, config);
    if (FLAG(cli, db) || FLAG(cli, address))
        fail(STATUS_USAGE, "run starts a private daemon, so it takes no --db or --address.");
    if (config && path_kind(config) == PATH_FILE) config_file_accept(config);
    if (FLAG(cli, fail_on) && flag_word(cli, FLAG_fail_on, fail_on_words) < 0)
        fail(STATUS_USAGE, "--fail-on takes refusal, not '%s'.", FLAG(cli, fail_on));
    fleet_check_for_run(cli);
    run_recordings_prepare(cli);
    play_test.cli = *cli;
    process_catch_stops();
    if (!private_daemon_start(&play_test.daemon, config)) {
        int daemon_status = private_daemon_stop(&play_test.daemon);
        private_daemon_remove(&play_test.daemon);
        return daemon_status == STATUS_USAGE ? STATUS_USAGE : STATUS_NO_DAEMON;
    }
    uv_os_setenv("GAMEFLOW_ADDRESS", play_test.daemon.socket);
    if (FLAG(cli, instance)) uv_os_setenv("GAMEFLOW_INSTANCE", FLAG(cli, instance));
    play_test.command_status = run_command(cli->arguments, &play_test.daemon.config_copy);
    int status = conclude(cli);
    int publishing_status = put_away();
    return publishing_status && !play_test.command_status ? publishing_status : status;
}
