/* History as a debugging tool: export, replay, verify, diff, stats and trace. */
#include "tests/support/peer.h"
#include "tests/support/process.h"
#include <unistd.h>

/* ./story: a database whose times are known. Run 2 plays for 60 s, pauses for 5, plays for 10, pauses for 15.
 */
static void write_story(void) {
    static const struct {
        int seconds;
        const char *method, *params;
    } story[] = {{0, "set", "[Global, Options]"},
                 {9, "reset", "[{label: take 2}]"},
                 {1, "set", "[Global, Loading, {source: '=SUM(A1);-2 \"x\"'}]"},
                 {2, "batch", "[parallel, [[Global, InGame.Playing], [UI, HUD]]]"},
                 {60, "set", "[Global, InGame.Paused, {source: pad}]"},
                 {1, "mark", "[stuck]"},
                 {4, "revert", "[Global]"},
                 {10, "set", "[Global, InGame.Paused]"},
                 {15, "set", "[Global, MainMenu]"}};
    struct host *host = host_start("story");
    struct peer *game = peer_join(host, false);
    setenv("TZ", "UTC0", 1); /* the story begins at 08:00:00 */
    apply_folder(game, GAME_CONFIG);
    for (size_t i = 0; i < COUNT_OF(story); i++) {
        host_pass(host, story[i].seconds * SECOND_US);
        call(game, story[i].method, story[i].params);
    }
    peer_close(game);
    host_stop(host);
}

static const char *seqs(const char *options) {
    return run(0,
               text("gameflow history --db story --json %s | sed 's/.*\"seq\":\\([0-9]*\\).*/\\1/' | xargs",
                    options));
}

TEST(history_is_filtered_and_shows_how_long_each_state_lasted) {
    write_story();
    assert_string_equal(seqs("UI"), "2 5 14\n");
    assert_string_equal(seqs("--run 1"), "1 2 3\n");
    assert_string_equal(seqs("Global --under InGame.Paused --newest --limit 3"), "16 17 18\n");
    assert_string_equal(seqs("--source pad"), "15\n");
    assert_string_equal(seqs("--since 08:01:12 --until 2027-01-15T09:01:27+01:00"), "15 16\n");
    assert_string_equal(seqs("--since 20s --before 18"), "17\n");
    assert_contains(run(0, "gameflow history --db story --after 12 --limit 1"),
                    "Loading -> InGame.Playing   1m00s");
    assert_contains(run(0, "gameflow history --db story --source pad"), "5.0s  pad");
    assert_contains(run(0, "gameflow history --db story --csv"),
                    ",set,\"'=SUM(A1);'-2 \"\"x\"\"\",,,false,2.000000\r\n");
    assert_contains(run(0, "gameflow status --db story --at 08:01:00"), "InGame.Playing  48.0s  Loading");
    assert_matches(parse(run(0, "gameflow status --db story --at 13 --json")), "{seq: 14}");
    assert_contains(run(0, "gameflow runs --db story"), "1m33s      15  4-18          take 2");
}

TEST(stats_and_trace_add_the_visits_up) {
    write_story();
    doc stats = parse(run(0, "gameflow stats Global --db story --json"));
    assert_matches(at(stats, "states.1"), "{state: PGX.Flow.Global.InGame.Paused, visits: 2, total_us: "
                                          "20000000, mean_us: 10000000, longest_us: 15000000}");
    assert_matches(at(stats, "transitions.0"), "{to: PGX.Flow.Global.InGame.Paused, count: 2}");
    assert_contains(run(0, "gameflow stats --db story --all-runs"),
                    "1m10s  35.0s    1m00s  ████████████████████");
    run(0, "gameflow trace t.json --db story");
    const char *events = "FROM file, json_each(content, '$.traceEvents')";
    const char *trace = text("WITH file(content) AS (VALUES ('%s')) SELECT", read_file("t.json").ptr);
    assert_string_equal(
        query_file(":memory:",
                   text("%s count(*) %s WHERE json_extract(value, '$.name') = 'thread_name'", trace, events)),
        "8");
    assert_string_equal(
        query_file(
            ":memory:",
            text("%s sum(json_extract(value, '$.dur')) %s WHERE json_extract(value, '$.cat') = 'Global'",
                 trace, events)),
        "93000000");
    assert_string_equal(
        query_file(":memory:",
                   text("%s json_extract(value, '$.name') %s WHERE json_extract(value, '$.ph') = 'i'", trace,
                        events)),
        "stuck");
}

TEST(a_recording_answers_as_its_source_did_and_overwrites_nothing_unasked) {
    write_story();
    slice before = read_file("story");
    run(0, "gameflow export run.gfrec --db story");
    static const char *const questions[] = {
        "status", "status --at 3", "status --at 15",     "history --run 2",
        "stats",  "rules Global",  "construct Character"};
    for (size_t i = 0; i < COUNT_OF(questions); i++)
        assert_string_equal(
            run(0, text("GAMEFLOW_INSTANCE=elsewhere gameflow %s --db run.gfrec", questions[i])),
            run(0, text("gameflow %s --db story", questions[i])));
    assert_true(slice_equal(read_file("story"), before));
    assert_contains(run(2, "gameflow export run.gfrec --db story --run 1"), "already exists");
    assert_string_equal(run(0, "for c in export trace backup; do gameflow $c story --db story --force; done "
                               "2>&1 | grep -c 'being read'"),
                        "3\n");
    run(2, "ulimit -f 16; gameflow export cut.gfrec --db story");
    run(0, "gameflow export run.gfrec --db story --run 1 --force");
    assert_string_equal(run(0, "ls *.gfrec*"), "run.gfrec\n");
}

TEST(an_export_right_after_a_crash_has_the_last_acknowledged_event) {
    struct process *server = daemon_start("");
    run(0, "gameflow set AI Last --instance solo");
    process_end(server, SIGKILL);
    run(0, "cksum db db-wal > sums && mkdir out && gameflow export out/bug.gfrec --db db && cksum db db-wal "
           "| cmp - sums && rm db*");
    assert_string_equal(run(0, "gameflow get AI --db out/bug.gfrec && ls out"),
                        "PGX.Flow.AI.Last\nbug.gfrec\n");
}

TEST(verify_names_what_new_rules_would_refuse_and_what_no_recording_exercises) {
    write_story();
    run(0, text("gameflow export a.gfrec --db story --run 1 && gameflow export b.gfrec --db story && cp -r "
                "'%s' c",
                GAME_CONFIG));
    const char *report = run(0, "gameflow verify --config c a.gfrec b.gfrec --coverage");
    assert_contains(report, "MainMenu -> Arena (pack.yaml:4)");
    assert_lacks(report, "MainMenu -> Options");
    write_file("c/new.yaml",
               "channels:\n  Global:\n    rules:\n      InGame.Paused: {deny: [MainMenu], revert: false}\n");
    report = run(1, "gameflow verify --config c a.gfrec b.gfrec");
    assert_contains(report, "b.gfrec: run 2, seq 16: refused: Global cannot revert from InGame.Paused to "
                            "InGame.Playing (new.yaml:4)");
    assert_contains(report, "2 of 8 transitions would be refused, in 1 of 2 recordings");
    assert_matches(parse(run(1, "gameflow verify --config c b.gfrec --json 2>/dev/null")),
                   "{ok: false, refused: [{event: {seq: 16}}, {reason: vetoed, recording: b.gfrec}]}");
    assert_contains(run(1, "gameflow diff a.gfrec story@2"),
                    "story@2  seq 12, 1.0s in: Global MainMenu -> Loading");
}

TEST(a_replay_leaves_live_instances_alone_and_its_events_say_what_they_are) {
    write_story();
    daemon_start("");
    struct peer *autosave = peer_connect("socket"), *viewer = peer_connect("socket");
    call(autosave, "subscribe", "[]");
    call(viewer, "hello", "[{instance: replay}]");
    call(viewer, "subscribe", "[{channels: [UI], under: PGX.Flow.UI.HUD}]");
    run(0, "gameflow replay story --speed 200");
    assert_matches(at(next_note(viewer), "2.1"), "[{replayed: true, to: PGX.Flow.UI.HUD, batch: 18}]");
    assert_matches(call(autosave, "status", "[]"), "{seq: 0}");
    assert_int_equal(autosave->notes.len, 0);
    doc events = at(call(viewer, "history", "[{after: 8}]"), "events");
    assert_true(int_at(events, "14.time_us") - int_at(events, "0.time_us") >
                93 * SECOND_US / 200 / 2); /* it was paced, however slow the machine */

    assert_contains(run(0, "printf '\\n\\nq\\n' | gameflow replay story --step --into steps"),
                    "Replayed 9 of 15");
    assert_contains(
        run(0,
            "script -qec 'gameflow replay story --speed max --into part --after 13 --before 16' /dev/null"),
        "####] 1/1 events");
    assert_string_equal(run(0, "gameflow get Global --instance part; gameflow get UI --instance part"),
                        "PGX.Flow.Global.InGame.Paused\nPGX.Flow.UI.HUD\n");
}

static const char *transitions(const char *where) {
    return run(
        0,
        text("gameflow history --json %s >events && grep -v '\"initial\"' events | sed 's/.*\"channel\"//; "
             "s/,\"replayed\":true//' | "
             "awk -F ',\"batch\":' '{ print $1, ($2 && $2 == last); last = $2 }' | cksum",
             where));
}

TEST(export_then_replay_gives_the_same_transitions) {
    daemon_start("");
    struct peer *game = peer_connect("socket");
    for (int round = 1; round <= 4; round++) {
        for (unsigned step = 1 + pick(round < 4 ? 40 : 2500); step; step--) {
            const char *steps = "";
            for (unsigned i = 1 + pick(9); i; i--) steps = text("%s[%u, S%u], ", steps, pick(8), pick(50));
            if (pick(5))
                call(game, "batch",
                     text("[%s, [%s], {skip_redundant: true, force: %s, source: s%u, frame: %u}]",
                          pick(2) ? "parallel" : "sequential", steps, pick(4) ? "false" : "true", pick(3),
                          step));
            else
                call(game, "revert", text("[%u]", pick(8)));
        }
        run(0, text("gameflow export %d.gfrec && gameflow replay %d.gfrec --speed max", round, round));
        run(0,
            text(
                "gameflow export again.gfrec --force --instance replay && gameflow diff %d.gfrec again.gfrec",
                round));
        assert_string_equal(transitions("--db again.gfrec"), transitions(text("--run %d", round)));
        assert_string_not_equal(transitions("--db again.gfrec"), transitions("--before 1"));
        call(game, "reset", "[]");
    }
}

TEST(prune_backup_and_deleting_work_while_serving) {
    daemon_start("");
    churn(peer_connect("socket"), 1000);
    assert_contains(run(0, "gameflow prune --keep-events 10"), "Pruned 990 events");
    run(0, "gameflow set AI X --instance old && gameflow instances --delete old && gameflow backup copy && "
           "gameflow export part.gfrec && gameflow replay part.gfrec --speed max");
    assert_string_equal(
        run(0, "gameflow history --db copy --json | wc -l; gameflow get AI --instance replay"),
        "10\nPGX.Flow.AI.A\n");
    assert_contains(run(2, "gameflow backup copy"), "already exists");
    assert_contains(run(2, "gameflow export empty.gfrec --instance old"), "no instance 'old'");
}

TEST(verify_follows_a_stack_that_a_set_asked_for) {
    write_file("c/flow.yaml", "channels: {UI: {initial: Main}}");
    daemon_start("--config c");
    run(0, "gameflow set UI Map --push && gameflow back UI && gameflow export a.gfrec");
    assert_matches(parse(run(0, "gameflow verify --config c a.gfrec --json")), "{checked: 2, ok: true}");
    run(0, "gameflow prune --keep-events 1 && gameflow export pruned.gfrec");
    assert_matches(parse(run(0, "gameflow verify --config c pruned.gfrec --json")), "{checked: 1, ok: true}");
}

TEST(verify_refuses_a_transition_each_time_that_it_comes) {
    write_file("c/flow.yaml", "channels: {UI: {initial: A}}");
    daemon_start("--config c");
    run(0, "for state in B A B A B; do gameflow set UI $state; done && gameflow export a.gfrec");
    write_file("strict/flow.yaml", "channels: {UI: {initial: A, rules: {A: {deny: B}}}}");
    assert_matches(parse(run(1, "gameflow verify --config strict a.gfrec --json 2>/dev/null")),
                   "{checked: 5, refused: [{event: {seq: 2}}, {event: {seq: 4}}, {event: {seq: 6}}]}");
}

RUN_TESTS(CASE(verify_refuses_a_transition_each_time_that_it_comes),
          CASE(verify_follows_a_stack_that_a_set_asked_for),
          CASE(history_is_filtered_and_shows_how_long_each_state_lasted),
          CASE(stats_and_trace_add_the_visits_up),
          CASE(a_recording_answers_as_its_source_did_and_overwrites_nothing_unasked),
          CASE(an_export_right_after_a_crash_has_the_last_acknowledged_event),
          CASE(verify_names_what_new_rules_would_refuse_and_what_no_recording_exercises),
          CASE(a_replay_leaves_live_instances_alone_and_its_events_say_what_they_are),
          CASE(export_then_replay_gives_the_same_transitions),
          CASE(prune_backup_and_deleting_work_while_serving))
