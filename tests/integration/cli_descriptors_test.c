/* The CLI with a reader that has left, and with closed standard descriptors. */
#include "tests/support/peer.h"
#include "tests/support/process.h"

/* Prints its exit status. SIGPIPE is ignored, as under many a launcher, and the reader is gone beforehand. */
static const char *into_closed_pipe(const char *words) {
    return run(0, text("rm -f pipe; mkfifo pipe; exec 3<>pipe 4>pipe 3<&-; trap '' PIPE; gameflow %s >&4; "
                       "echo status $?",
                       words));
}

static int64_t requests(struct peer *peer) {
    return int_at(call(peer, "statistics", "[]"), "totals.requests");
}

TEST(history_stops_reading_when_its_reader_is_gone) {
    daemon_start("");
    struct peer *game = peer_connect("socket");
    churn(game, 40000);
    static const char *const forms[] = {"history", "history --json", "history --csv"};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        int64_t before = requests(game);
        assert_contains(into_closed_pipe(forms[i]), "status 2");
        assert_between(requests(game) - before, 1, 20); /* all of it takes 40 pages */
    }
}

TEST(every_kind_of_command_ends_at_a_closed_pipe) {
    daemon_start("");
    run(0, "gameflow set AI Hunt");
    static const char *const commands[] = {
        "status",           "runs", "stats", "--help", "watch", "watch --instance late", "replay --step",
        "inspect --no-open"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        const char *said = into_closed_pipe(commands[i]);
        assert_contains(said, "Cannot write");
        assert_contains(said, "status 2");
    }
}

TEST(an_idle_watch_ends_when_its_reader_leaves) {
    daemon_start("");
    run(0, "gameflow set AI Hunt");
    assert_contains(run(0, "gameflow watch --after 0 | head -n 1"), "Hunt");
}

TEST(closed_standard_descriptors_are_given_to_no_socket_or_file) {
    daemon_start("");
    run(0, "gameflow set AI Hunt <&- 2>&-");
    run(2, "gameflow set AI Rest >&-");
    assert_string_equal(run(0, "gameflow get AI"), "PGX.Flow.AI.Rest\n");
    assert_string_equal(run(0, "gameflow watch --after 0 --limit 2 2>&- | wc -l"), "2\n");
    run(2, "gameflow export run.gfrec <&- >&- 2>&-");
    assert_string_equal(query_file("run.gfrec", "PRAGMA integrity_check"), "ok");
    assert_contains(run(0, "gameflow replay run.gfrec --step <&-"), "Replayed 0 of 2");
    run(0, "gameflow run -- gameflow wait AI= <&- >&- 2>&-");
    struct process *inspector = process_start("exec gameflow inspect --no-open <&- 2>&-");
    process_await(inspector, "http://127.0.0.1");
    assert_int_equal(process_end(inspector, SIGTERM), 0);
}

RUN_TESTS(CASE(history_stops_reading_when_its_reader_is_gone),
          CASE(every_kind_of_command_ends_at_a_closed_pipe), CASE(an_idle_watch_ends_when_its_reader_leaves),
          CASE(closed_standard_descriptors_are_given_to_no_socket_or_file))
