/* Refusals on the command line: refusals, history, watch, and recordings. */
#include "tests/support/peer.h"
#include "tests/support/process.h"

/* ./story: a database whose times are known. Each call comes a second after the one before. */
static void write_story(void) {
    static const char *const story[][2] = {
        {"set", "[Global, Over, {source: pad, frame: 1}]"},
        {"set", "[AI, Idle]"},
        {"set", "[Global, Over, {source: pad, frame: 2}]"},
        {"mark", "[stuck]"},
        {"set", "[AI, Idle, {source: brain}]"},
        {"set", "[AI, Hunt]"},
        {"reset", "[]"},
        {"batch", "[parallel, [[UI, Map], [Global, Credits]], {source: \"=SUM(A1)\\e[2J\"}]"},
        {"set", "[Global, Play]"},
        {"revert", "[Cameras, {source: rig}]"}};
    struct host *host = host_start("story");
    struct peer *game = peer_join(host, false);
    setenv("TZ", "UTC0", 1); /* the story begins at 08:00:00 */
    apply_yaml(game, "channels: {Global: {initial: Menu, rules: {Menu: {allow: [Play]}}}}");
    call(game, "status", "[]");
    for (size_t i = 0; i < COUNT_OF(story); i++) {
        host_pass(host, SECOND_US);
        call(game, story[i][0], story[i][1]);
    }
    peer_close(game);
    host_stop(host);
}

/* Each line of JSON as an event's seq, or a refusal's id after an r. */
static const char *outline_of(const char *lines) {
    const char *words = "";
    for (char **line = split(text("{} \n%s", lines), "\n") + 1; *line; line++) {
        doc item = parse(*line);
        if (strcmp(text_at(item, "kind"), "refusal") == 0)
            words = text("%s r%d", words, (int)int_at(item, "id"));
        else if (strcmp(text_at(item, "kind"), "marker") == 0)
            words = text("%s %s", words, text_at(item, "text"));
        else
            words = text("%s %d", words, (int)int_at(item, "seq"));
    }
    return words;
}

static const char *outline(const char *flags) {
    return outline_of(run(0, text("gameflow history --db story --json --refusals %s", flags)));
}

TEST(refusals_shows_counts_and_takes_a_run_and_a_limit) {
    write_story();
    const char *all = run(0, "gameflow refusals --db story");
    assert_contains(all, "      2      2  pad");
    assert_contains(all, "First at 08:00:01.000, after seq 1.");
    assert_contains(all, "In the parallel batch: UI=Map, Global=Credits");
    assert_lacks(all, "\x1b");
    assert_matches(parse(run(0, "gameflow refusals --db story --json --run 1 --skip-redundant")),
                   "{total: 5, refusals: [{id: 1, count: 2}], more: false}");
    assert_matches(parse(run(0, "gameflow refusals --db story --json --limit 2")),
                   "{refusals: [{id: 4}, {id: 5}], more: true}");
    assert_contains(run(0, "gameflow refusals --db story --limit 1"), "--limit N shows more");
    run(2, "gameflow refusals --db story --run 0");
}

TEST(history_shows_refusals_in_place) {
    write_story();
    const char *shown = run(0, "gameflow history --db story");
    static const char *const in_order[] = {
        "- -> Menu",
        "08:00:01.000  refused 2 times until 08:00:03.000 (not_allowed, from pad, frame 1): Global cannot go",
        "- -> Idle",
        "mark: stuck",
        "refused (redundant_state, from brain): AI is already in Idle.",
        "Idle -> Hunt",
        "run 2",
        "In the parallel batch: UI=Map, Global=Credits",
        "Menu -> Play",
        "refused (no_previous, from rig)"};
    assert_lacks(shown, "\x1b");
    for (size_t i = 0; i < COUNT_OF(in_order); i++) {
        assert_contains(shown, in_order[i]);
        shown = strstr(shown, in_order[i]);
    }
    assert_contains(run(0, "gameflow history --db story --source rig"), "run 2, on ");
}

TEST(historys_filters_apply_to_refusals) {
    write_story();
    assert_string_equal(outline("--run 1"), " 1 r1 2 r3 3");
    assert_string_equal(outline("--run 1 --skip-redundant"), " 1 r1 2 3");
    assert_string_equal(outline("AI --run 1"), " 2 r3 3");
    assert_string_equal(outline("--under Credits"), " r4");
    assert_string_equal(outline("--source pad"), " r1");
    assert_string_equal(outline("--after 11"), " r4 12 r5");
    assert_string_equal(outline("--after 2 --before 4"), " r1 r3 3");
    assert_string_equal(outline("--before 2"), " 1 r1");
    assert_string_equal(outline("--since 08:00:04 --until 08:00:07"), " r3 3");
    assert_string_equal(outline("--limit 2"), " 1 r1 2");
    assert_string_equal(outline("--newest --limit 1"), " 12 r5");
    assert_string_equal(outline("--newest --limit 2"), " 11 r4 12 r5");
    assert_string_equal(outline("--newest --source brain"), " r3");
    assert_string_equal(outline("--limit 0"), "");
}

TEST(json_and_csv_have_refusals_only_when_asked) {
    write_story();
    assert_string_equal(outline_of(run(0, "gameflow history --db story --json --run 1")), " 1 2 3");
    assert_lacks(run(0, "gameflow history --db story --csv"), "refus");
    const char *csv = run(0, "gameflow history --db story --csv --refusals");
    assert_contains(csv, ",lasted_seconds,reason,message,steps,count,last_time\r\n");
    assert_contains(csv, ",refusal,\"'=SUM(A1)\\x1b[2J\",");
    const char *count_columns = "sed 's/\"[^\"]*\"//g' | awk -F, '{print NF}' | sort -u";
    assert_string_equal(run(0, text("gameflow history --db story --csv --refusals | %s", count_columns)),
                        "17\n");
    assert_string_equal(
        run(0, text("gameflow history --db story --csv --refusals --details | %s", count_columns)), "22\n");
}

TEST(a_recording_has_the_refusals_of_its_run) {
    write_story();
    for (int number = 1; number <= 2; number++) {
        run(0, text("gameflow export --db story --run %d first.gfrec --force", number));
        run(0, "gameflow export --db first.gfrec second.gfrec --force");
        doc original = parse(run(0, text("gameflow refusals --db story --json --run %d", number)));
        doc copy = parse(run(0, "gameflow refusals --db second.gfrec --json"));
        assert_int_equal(object_count(at(copy, "refusals")), 2);
        assert_string_equal(json(at(copy, "refusals")), json(at(original, "refusals")));
    }
}

TEST(a_file_of_format_1_has_none_and_is_not_changed_by_asking) {
    const char *original = source_path("tests/fixtures/format-1/recording.gfrec");
    run(0, text("cp '%s' old.gfrec", original));
    assert_matches(parse(run(0, "gameflow refusals --db old.gfrec --json")), "{total: 0, refusals: []}");
    assert_lacks(run(0, "gameflow history --db old.gfrec"), "refused");
    run(0, "gameflow export --db old.gfrec new.gfrec");
    run(0, text("cmp '%s' old.gfrec", original));
}

TEST(a_refusal_that_was_answered_survives_a_kill_and_a_count_a_clean_stop) {
    for (int round = 1; round <= 5; round++) {
        struct process *daemon = daemon_start("");
        struct peer *game = peer_connect("socket");
        assert_matches(call(game, "refusals", "[]"), text("{total: %d}", round - 1));
        assert_matches(call(game, "revert", "[AI]"), "{reason: no_previous}");
        process_end(daemon, SIGKILL);
    }
    struct process *daemon = daemon_start("");
    run(0, "gameflow set AI Idle; for i in 1 2 3; do gameflow set AI Idle; done; true");
    process_end(daemon, SIGTERM);
    assert_matches(parse(run(0, "gameflow refusals --db db --json --limit 1")),
                   "{total: 8, refusals: [{count: 3}]}");
}

TEST(watch_prints_refusals_and_markers_when_asked) {
    daemon_start("");
    run(0, "gameflow set AI Idle");
    struct process *watcher = process_start("exec gameflow watch --refusals --markers --limit 3");
    process_await(watcher, "Watching");
    run(0, "gameflow revert UI; gameflow mark look; gameflow set AI Hunt");
    process_await(watcher, "refused (no_previous, from cli): UI has no previous state");
    process_await(watcher, "mark: look");
    process_await(watcher, "Idle -> Hunt");
    assert_int_equal(process_end(watcher, 0), 0);
    assert_string_equal(outline_of(run(0, "gameflow watch --json --after 0 --limit 2")), " 1 2");
    assert_string_equal(outline_of(run(0, "gameflow watch --json --after 0 --limit 4 --refusals --markers")),
                        " 1 r1 look 2");
}

TEST(watch_sees_the_first_refusal_of_an_instance_that_it_waited_for) {
    daemon_start("");
    struct process *watcher = process_start("exec gameflow watch --instance late --refusals --limit 1");
    process_await(watcher, "Watching");
    run(1, "gameflow revert UI --instance late");
    process_await(watcher, "no_previous");
}

RUN_TESTS(CASE(refusals_shows_counts_and_takes_a_run_and_a_limit), CASE(history_shows_refusals_in_place),
          CASE(historys_filters_apply_to_refusals), CASE(json_and_csv_have_refusals_only_when_asked),
          CASE(a_recording_has_the_refusals_of_its_run),
          CASE(a_file_of_format_1_has_none_and_is_not_changed_by_asking),
          CASE(a_refusal_that_was_answered_survives_a_kill_and_a_count_a_clean_stop),
          CASE(watch_prints_refusals_and_markers_when_asked),
          CASE(watch_sees_the_first_refusal_of_an_instance_that_it_waited_for))
