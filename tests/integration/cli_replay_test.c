/* A replayed or exported run is the same as its source at every seq. */
#include "tests/support/dungeon.h"

static struct peer *join(const char *instance) {
    struct peer *peer = peer_connect("socket");
    call(peer, "hello", text("[{instance: %s}]", instance));
    return peer;
}

static doc status_at(struct peer *peer, int64_t seq) {
    return call(peer, "status", text("[{at: %" PRId64 "}]", seq));
}

static void assert_same_channels(doc source, doc copy) {
    static const char *const keys[] = {"state",      "previous",         "data", "previous_data", "stack",
                                       "stack_data", "stack_elapsed_us", "held"};
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        for (size_t i = 0; i < COUNT_OF(keys); i++) {
            const char *path = text("channels.%d.%s", channel, keys[i]);
            doc wanted = at(source, path), found = at(copy, path);
            assert_string_equal(text("%s %s", path, found ? json(found) : ""),
                                text("%s %s", path, wanted ? json(wanted) : ""));
        }
    }
}

/* The replay ends where the source does, so their seqs differ by a constant. */
static void assert_replays(const char *options, int64_t first_seq) {
    int64_t copy_end = int_at(cli_json(text("replay --speed max %s", options)), "seq");
    struct peer *source = join("default"), *copy = join("replay");
    int64_t end = int_at(call(source, "status", "[]"), "seq");
    assert_true(first_seq <= end);
    for (int64_t seq = first_seq; seq <= end; seq++)
        assert_same_channels(status_at(source, seq), status_at(copy, copy_end - end + seq));
    peer_close(source);
    peer_close(copy);
}

static void assert_exports(int64_t first_seq, int64_t last_seq) {
    run(0, "gameflow export run.gfrec --force");
    for (int64_t seq = first_seq; seq <= last_seq; seq++)
        assert_string_equal(run(0, text("gameflow status --at %" PRId64 " --json --db run.gfrec", seq)),
                            run(0, text("gameflow status --at %" PRId64 " --json", seq)));
}

static int64_t latest_seq(void) {
    return int_at(cli_json("status"), "seq");
}

/* On the way, a new configuration renames a stacked state and ends a hold. */
static void play_every_feature(void) {
    daemon_start("");
    run(0, text("cp -r '%s' rules && gameflow apply rules", source_path("tests/fixtures/dungeon")));
    run(0, "gameflow set Global Cave --data depth=1.5 && gameflow set UI Bag --data page=2 && gameflow set "
           "UI Potion --data red=true && "
           "gameflow set Cameras Near --push && gameflow set Global Cave.Asleep && gameflow save asleep && "
           "gameflow set UI Potion --reenter && gameflow back UI && gameflow back Cameras && gameflow set "
           "Global Town && "
           "gameflow set AI Startled && gameflow wait AI=Hunting && gameflow restore asleep");
    write_file("rules/tags.ini",
               "[/Script/GameplayTags.GameplayTagsSettings]\n"
               "+GameplayTagRedirects=(OldTagName=\"PGX.Flow.UI.Bag\",NewTagName=\"PGX.Flow.UI.Sack\")\n");
    run(0, "sed -i '/hold_while/d; /Bag:/d' rules/flow.yaml && gameflow apply rules");
    assert_contains(run(0, "gameflow history --newest --limit 1 --json"), "\"amended\"");
    run(0, "gameflow back UI && gameflow revert Global");
}

TEST(a_whole_run_is_replayed_and_exported_exactly) {
    play_every_feature();
    assert_exports(1, latest_seq());
    assert_replays("", 1);
    assert_replays("run.gfrec", 1);
    run(0, "gameflow export copy.gfrec --instance replay && gameflow diff run.gfrec copy.gfrec");
}

TEST(a_replay_may_start_anywhere_with_the_stacks_data_and_holds_of_that_moment) {
    play_every_feature();
    int64_t end = latest_seq();
    for (int64_t after = 2; after < end - 2; after++) {
        int64_t start = int_at(cli_json(text("status --at %" PRId64, after)), "seq");
        if (start == after) assert_replays(text("--after %" PRId64, after), after);
    }
    int64_t first = int_at(cli_json("prune --before 10"), "first_seq");
    assert_replays("", first - 1);
    assert_exports(first - 1, end);
}

TEST(a_replay_that_starts_within_a_hold_has_the_time_that_stood) {
    serve_dungeon();
    run(0, "gameflow set Global Cave && gameflow set Global Cave.Asleep && gameflow set AI Calm && gameflow "
           "replay --speed max --after 6");
    int64_t stood_us = int_at(cli_json("get Actors"), "elapsed_us");
    assert_true(stood_us > 0);
    assert_int_equal(int_at(cli_json("get Actors --instance replay"), "elapsed_us"), stood_us);
}

TEST(a_run_is_replayed_with_the_hold_that_it_inherits) {
    write_file("rules/flow.yaml",
               "channels: {Global: {initial: Still}, AI: {initial: Idle, hold_while: {Global: Still}}}");
    daemon_start("--config rules");
    run(0, "gameflow set UI First && gameflow reset && gameflow set UI Second");
    assert_matches(cli_json("get AI"), "{held: true}");
    assert_replays("", 4);
    assert_exports(4, latest_seq());
}

/* Within a move a snapshot is of its end, so one that was split would give another seq. */
static void assert_last_move_is_whole(int events) {
    int64_t end = int_at(cli_json("replay --speed max"), "seq");
    assert_int_equal(int_at(status_at(join("replay"), end - events + 1), "seq"), end);
    assert_same_channels(call(join("default"), "status", "[]"), call(join("replay"), "status", "[]"));
    assert_exports(latest_seq() - events, latest_seq() - events + 1);
}

TEST(a_move_of_megabytes_stays_whole) {
    daemon_start("");
    struct peer *peer = join("default");
    for (int depth = 0; depth < LIMIT_STACK - 1; depth++)
        call(peer, "set", text("[UI, S%d, {push: true, data: {note: %s}}]", depth, repeat("x", 1000)));
    const char *steps = repeat("{channel: UI, tag: Top, push: true}, {op: back, channel: UI},", 50);
    assert_matches(call(peer, "batch", text("[parallel, [%s]]", steps)), "{applied: 100}");
    assert_last_move_is_whole(100);
}

TEST(the_longest_move_stays_whole_after_many_small_ones) {
    const char *ui = "", *cameras = "";
    for (int i = 0; i < LIMIT_FOLLOW_UPS / 2; i++) {
        ui = text("%s U%d: {sets: {Cameras: C%d}},", ui, i, i);
        cameras = text("%s C%d: {sets: {UI: U%d}},", cameras, i, i + 1);
    }
    write_file("rules/flow.yaml", text("channels: {UI: {rules: {%s}}, Cameras: {rules: {%s}}}", ui, cameras));
    daemon_start("--config rules");
    struct peer *peer = join("default");
    churn(peer, LIMIT_PAGE_EVENTS - LIMIT_MOVE_EVENTS + 8);
    assert_int_equal(
        int_at(call(peer, "batch", text("[parallel, [%s]]", repeat("[UI, U0],", LIMIT_BATCH))), "applied"),
        LIMIT_MOVE_EVENTS);
    assert_last_move_is_whole(LIMIT_MOVE_EVENTS);
}

RUN_TESTS(CASE(a_whole_run_is_replayed_and_exported_exactly),
          CASE(a_replay_may_start_anywhere_with_the_stacks_data_and_holds_of_that_moment),
          CASE(a_replay_that_starts_within_a_hold_has_the_time_that_stood),
          CASE(a_run_is_replayed_with_the_hold_that_it_inherits), CASE(a_move_of_megabytes_stays_whole),
          CASE(the_longest_move_stays_whole_after_many_small_ones))
