/* The programs that the CLI starts, and the signals that it gets. */
#include "tests/support/peer.h"
#include "tests/support/process.h"

static bool exists(const char *path) {
    return *run(0, text("test ! -e '%s' || echo yes", path)) != '\0';
}

TEST(the_command_and_the_daemon_stop_when_run_is_killed) {
    write_file("test.sh", "trap 'touch stopped; exit' TERM; ln -s $GAMEFLOW_ADDRESS socket; echo up\n"
                          "for i in $(seq 1200); do sleep 0.05; done");
    struct process *runner = process_start("mkdir tmp; TMPDIR=$PWD/tmp exec gameflow run -- sh test.sh");
    process_await(runner, "up");
    assert_true(exists("socket"));
    assert_int_equal(kill(runner->id, SIGKILL), 0);
    UNTIL(exists("stopped") && !exists("socket")) continue;
}

TEST(a_stopped_play_test_is_still_recorded) {
    struct process *runner = process_start(
        "exec gameflow run --record last.gfrec -- sh -c 'gameflow set AI Hunt; echo up; exec sleep 600'");
    process_await(runner, "up");
    assert_int_equal(process_end(runner, SIGINT), 128 + SIGINT);
    assert_string_equal(run(0, "gameflow get AI --db last.gfrec"), "PGX.Flow.AI.Hunt\n");
}

TEST(a_failure_to_record_cleans_up_and_yields_to_the_commands_own) {
    static const int statuses[][2] = {{0, 2}, {7, 7}};
    run(0, "mkdir tmp");
    for (size_t i = 0; i < COUNT_OF(statuses); i++) {
        const char *command = text("mkdir out; TMPDIR=$PWD/tmp gameflow run --record out/last.gfrec -- "
                                   "sh -c 'gameflow set AI Hunt; rmdir out; exit %d'",
                                   statuses[i][0]);
        assert_contains(run(statuses[i][1], command), "Cannot write");
        assert_string_equal(run(0, "ls tmp"), "");
    }
}

TEST(a_config_file_outlasts_the_folder_that_linked_to_it) {
    run(0, "gameflow init rules && mkdir tmp");
    run(0, "TMPDIR=$PWD/tmp gameflow run --config rules/flow.yaml -- true");
    assert_string_equal(run(0, "ls tmp; test -s rules/flow.yaml"), "");
    run(126, "gameflow run -- rules/flow.yaml");
}

TEST(a_watch_whose_reader_has_stalled_still_stops) {
    daemon_start("");
    churn(peer_connect("socket"), 5000);
    struct process *watch = process_start("mkfifo pipe; exec 3<>pipe; exec gameflow watch --after 0 >pipe");
    process_await(watch, "Ctrl-C");
    run(0, "head -c 1 pipe");
    /* Each signal ends one write, and a page of events takes several. */
    UNTIL(strstr(run(0, text("cat /proc/%d/stat", watch->id)), ") Z ")) kill(watch->id, SIGTERM);
    assert_between(process_end(watch, 0), 0, 2);
}

TEST(the_browser_gets_the_address_and_outlives_the_inspector) {
    daemon_start("");
    write_file("bin/xdg-open", "#!/bin/sh\necho opened $1 >&2; exec 2>&-\n"
                               "for i in $(seq 1200); do test -e go && exec touch alive; sleep 0.05; done");
    struct process *inspector = process_start("chmod +x bin/*; PATH=$PWD/bin:$PATH exec gameflow inspect");
    process_await(inspector, "opened http://127.0.0.1:");
    assert_int_equal(process_end(inspector, SIGTERM), 0);
    write_file("go", "");
    UNTIL(exists("alive")) continue;
}

RUN_TESTS(CASE(the_command_and_the_daemon_stop_when_run_is_killed),
          CASE(a_stopped_play_test_is_still_recorded),
          CASE(a_failure_to_record_cleans_up_and_yields_to_the_commands_own),
          CASE(a_config_file_outlasts_the_folder_that_linked_to_it),
          CASE(a_watch_whose_reader_has_stalled_still_stops),
          CASE(the_browser_gets_the_address_and_outlives_the_inspector))
