/* The release kept its refusals in memory. What it said of them is still said, and today's tools still work
 * with its daemon. */
#include "tests/compat/release.h"

/* No two are alike. Their times are left out. */
static doc refusals_after_play(struct process *daemon) {
    struct peer *game = peer_connect("socket");
    call(game, "subscribe", "[]");
    for (int i = 0; i < 300; i++)
        call(game, "set", text("[Global, GameOver, {source: s%d, frame: %d}]", i, i));
    call(game, "set", "[Global, MainMenu]");
    call(game, "set", "[Nowhere, Else]");
    call(game, "batch", "[sequential, [[AI, Idle], [UI, Pasued]]]");
    call(game, "revert", "[Cameras]");
    call(game, "mark", "[here]");
    write_file("said", json(call(game, "refusals", "[]")));
    assert_string_equal(text_at(next_note(game), "1"), "events");
    assert_int_equal(BUFFER_COUNT(&game->notes, doc), 1);
    process_end(daemon, SIGTERM);
    return parse(run(0, "rm db*; sed -E 's/time_us\":[0-9]+/time_us\":0/g' said"));
}

TEST(the_method_without_options_says_what_it_did) {
    const char *flags = text("--config '%s'", release_path("source/tests/fixtures/game"));
    doc then = refusals_after_play(release_daemon_start(flags));
    assert_int_equal(object_count(at(then, "refusals")), 256);
    assert_still_said("refusals", then, refusals_after_play(daemon_start(flags)));
}

TEST(todays_tools_work_with_its_daemon) {
    release_daemon_start("");
    run(0, "gameflow set AI Idle");
    run(1, "gameflow revert UI");
    assert_contains(run(0, "gameflow refusals"), "no_previous");
    assert_contains(run(0, "gameflow history"), "Idle");
    run(0, "gameflow export bug.gfrec");
    assert_contains(run(5, "gameflow watch --refusals"), "too old");
}

RUN_TESTS(CASE(the_method_without_options_says_what_it_did), CASE(todays_tools_work_with_its_daemon))
