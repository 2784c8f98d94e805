/* A configuration can change a previous state with no event. Recordings, replays and time travel still agree.
 */
#include "tests/support/peer.h"
#include "tests/support/process.h"

static void rename_states(struct peer *game) {
    write_file("c/flow.yaml", "channels: {UI: {root: Game.UI}}");
    write_file("c/tags.ini",
               "+GameplayTagRedirects=(OldTagName=\"PGX.Flow.AI.A\",NewTagName=\"PGX.Flow.AI.A2\")\n");
    assert_matches(apply_folder(game, "c"), "{ok: true}");
}

static const char *previous_states(const char *where) {
    return run(0, text("gameflow status --json %s | grep -o '\"previous\":[^,]*'", where));
}

static void play_through_a_rename(void) {
    struct peer *game = peer_connect("socket");
    call(game, "batch", "[sequential, [[AI, A], [AI, B], [UI, Menu], [UI, HUD], [Cameras, Free]]]");
    rename_states(game);
    call(game, "set", "[Cameras, Fixed]");
}

TEST(a_recording_has_the_previous_states_that_were_live_at_every_moment) {
    daemon_start("");
    play_through_a_rename();
    run(0, "gameflow export run.gfrec");
    assert_contains(previous_states(""), "AI.A2");
    for (int seq = 1; seq <= 7; seq++)
        assert_string_equal(previous_states(text("--db run.gfrec --at %d", seq)),
                            previous_states(text("--at %d", seq)));
    assert_lacks(previous_states("--db run.gfrec --at 5"), "AI.A2");
    assert_string_equal(previous_states("--db run.gfrec"), previous_states(""));
}

TEST(a_replay_of_a_run_or_of_its_end_leaves_the_previous_states_that_were_live) {
    daemon_start("");
    play_through_a_rename();
    run(0, "gameflow export run.gfrec && gameflow replay run.gfrec --speed max");
    assert_string_equal(previous_states("--instance replay"), previous_states(""));
    run(0, "gameflow replay run.gfrec --speed max --after 6 --into end");
    assert_string_equal(previous_states("--instance end"), previous_states(""));
    assert_contains(run(0, "gameflow revert AI --instance replay"), "A2");
}

TEST(revert_never_enters_a_retired_state) {
    struct peer *game = peer_join(host_start(NULL), false);
    rename_states(game);
    call(game, "replay", "[[{channel: AI, to: PGX.Flow.AI.A}, {channel: AI, to: PGX.Flow.AI.B}]]");
    call(game, "revert", "[AI]");
    assert_matches(call(game, "get", "[AI]"), "{state: PGX.Flow.AI.A2}");
    assert_contains(
        call_fails(game, "replay", "[[{channel: AI, to: C, amends: {AI: 'a..b'}}]]", RPC_BAD_REQUEST),
        "amends");
}

RUN_TESTS(CASE(a_recording_has_the_previous_states_that_were_live_at_every_moment),
          CASE(a_replay_of_a_run_or_of_its_end_leaves_the_previous_states_that_were_live),
          CASE(revert_never_enters_a_retired_state))
