/* Databases and recordings that the release wrote. */
#include "tests/compat/release.h"

#define RELEASED_GAME release_path("source/tests/fixtures/game")

/* Pruned history, three runs, two configurations, two instances, and every kind of event. */
static struct process *play_on_the_release(void) {
    struct process *daemon = release_daemon_start("");
    release_cli(text("apply '%s'", RELEASED_GAME));
    struct peer *game = peer_connect("socket");
    call(game, "hello", "[{name: game}]");
    churn(game, 3000);
    call(game, "prune", "[{keep_events: 2500}]");
    call(game, "reset", "[{label: 'boss fight'}]");
    call(game, "set", "[Global, Loading, {frame: 7, source: menu}]");
    call(game, "batch", "[parallel, [[Global, InGame.Playing], [UI, HUD], [Cameras, 追跡]]]");
    call(game, "mark", "['the door did not open']");
    call(game, "revert", "[UI]");
    call(game, "set", "[Global, Options, {force: true}]");
    call(game, "set", "[AI, Old]");
    write_file("second/more.yaml", "channels: {AI: {redirects: {Old: New}}}");
    run(0, text("cp '%s'/* second", RELEASED_GAME));
    release_cli("apply second");
    call(game, "set", "[AI, Last]");
    release_cli("export bug.gfrec");
    release_cli("replay bug.gfrec --speed max");
    call(game, "reset", "[]");
    call(game, "batch", "[sequential, [[Global, Loading], [Systems, Saving], [Systems, Idle]]]");
    peer_close(game);
    return daemon;
}

static const char *const questions[][2] = {
    {"status", "[]"},
    {"status", "[{at: 1700}]"},
    {"status", "[{at: 3008}]"},
    {"history", "[{limit: 10000}]"},
    {"history", "[{channel: Global, under: PGX.Flow.Global.InGame}]"},
    {"history", "[{source: menu}]"},
    {"history", "[{run: 1, newest: true, limit: 5}]"},
    {"samples", "[[4000000000000000]]"},
    {"runs", "[]"},
    {"markers", "[]"},
    {"revisions", "[{run: 2}]"},
    {"config_get", "[]"},
    {"config_get", "[{revision: 1}]"},
    {"rules", "[Global]"},
    {"allowed", "[Global]"},
    {"can_revert", "[Systems]"},
    {"can_change", "[Global, GameOver]"},
    {"construct", "[Character]"},
    {"instances", "[]"},
    {"hello", "[{instance: replay}]"},
    {"status", "[]"},
    {"history", "[]"},
};

static doc *ask_all(void) {
    doc *answers = scratch_memory(COUNT_OF(questions) * sizeof(doc));
    struct peer *peer = peer_connect("socket");
    for (size_t i = 0; i < COUNT_OF(questions); i++) {
        if (strcmp(questions[i][0], "hello") == 0) {
            peer = peer_connect("socket");
            call(peer, "hello", questions[i][1]); /* its answer has the version, which may differ */
        } else {
            answers[i] = call(peer, questions[i][0], questions[i][1]);
        }
    }
    return answers;
}

static void assert_answers_as(const doc *then) {
    const doc *today = ask_all();
    for (size_t i = 0; i < COUNT_OF(questions); i++)
        assert_still_said(text("%s %s", questions[i][0], questions[i][1]), then[i], today[i]);
}

static void kill_with_a_log(struct process *daemon) {
    process_end(daemon, SIGKILL);
    assert_true(read_file("db-wal").len > 0);
}

static void assert_reads_the_same(const char *file) {
    static const char *const commands[] = {
        "status", "status --at 3008", "history --run 2", "history Global --under InGame",
        "runs",   "stats --run 2",    "rules UI",        "allowed Global",
        "assets"};
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        assert_same_cli_answer(0, text("%s --db %s", commands[i], file));
}

TEST(a_database_that_it_was_killed_on_gives_the_same_answers_and_takes_more) {
    struct process *daemon = play_on_the_release();
    const doc *then = ask_all();
    kill_with_a_log(daemon);
    daemon = daemon_start("");
    assert_answers_as(then);
    assert_int_equal(process_end(daemon, SIGTERM), 0);

    daemon_start("");
    assert_answers_as(then);
    assert_matches(call(peer_connect("socket"), "revert", "[Systems]"),
                   text("{code: success, seq: %" PRId64 "}", int_at(then[0], "seq") + 1));
    assert_string_equal(query_file("db", "PRAGMA integrity_check"), "ok");
}

TEST(its_killed_database_and_its_backup_read_the_same_with_no_daemon) {
    struct process *daemon = play_on_the_release();
    release_cli("backup nightly.db");
    kill_with_a_log(daemon);
    assert_reads_the_same("db");
    assert_reads_the_same("nightly.db");
}

TEST(its_recording_reads_verifies_and_replays_the_same) {
    struct process *daemon = play_on_the_release();
    doc replayed = parse(release_cli("status --json --instance replay"));
    assert_int_equal(process_end(daemon, SIGTERM), 0);
    run(0, "cp bug.gfrec untouched");
    assert_reads_the_same("bug.gfrec");
    assert_same_cli_answer(0, "verify --config second bug.gfrec");
    write_file("stricter/a.yaml", "channels: {Global: {rules: {Loading: {deny: InGame}}}}");
    assert_same_cli_answer(1, "verify --config stricter bug.gfrec");
    run(0, "gameflow diff bug.gfrec db@2 && gameflow config export files --db bug.gfrec && diff -r second "
           "files");

    process_await(process_start("exec gameflowd --socket socket --db :memory:"), "ready\n");
    run(0, "gameflow replay bug.gfrec --speed max && cmp bug.gfrec untouched");
    run(0, "gameflow status --json --instance replay >status.json");
    doc today = parse(read_file("status.json").ptr);
    for (size_t channel = 0; channel < object_count(at(replayed, "channels")); channel++) {
        const char *path = text("channels.%zu.state", channel);
        assert_still_said(path, at(replayed, path), at(today, path));
    }
    assert_string_equal(text_at(today, "channels.3.state"), "PGX.Flow.AI.Last");
}

RUN_TESTS(CASE(a_database_that_it_was_killed_on_gives_the_same_answers_and_takes_more),
          CASE(its_killed_database_and_its_backup_read_the_same_with_no_daemon),
          CASE(its_recording_reads_verifies_and_replays_the_same))
