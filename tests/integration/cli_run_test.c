/* What `run` records of a play-test, and when it fails one. */
#include "tests/support/peer.h"
#include "tests/support/process.h"
#include <unistd.h>

#define RULES "channels: {Global: {initial: Menu, rules: {Menu: {allow: Play}, Play: {allow: Menu}}}}"

static const char *play_test(int status, const char *flags, const char *script) {
    write_file("rules/a.yaml", RULES);
    write_file("test.sh", text("exec >/dev/null 2>&1\n%s\nexit 0", script));
    return run(status, text("gameflow run --config rules %s -- sh test.sh", flags));
}

/* The test itself is the game, until end_play_test. */
static struct process *begin_play_test(void) {
    write_file("rules/a.yaml", RULES);
    struct process *runner = process_start("exec gameflow run --config rules --fail-on refusal -- "
                                           "sh -c 'ln -sf $GAMEFLOW_ADDRESS socket; echo up; read line'");
    process_await(runner, "up");
    return runner;
}

static void end_play_test(struct process *runner) {
    assert_int_equal(write(runner->input, "\n", 1), 1);
}

TEST(refusals_on_any_instance_fail_a_play_test_and_are_listed_with_counts) {
    const char *script = "gameflow set Global Won; gameflow reset; gameflow set Global Won\n"
                         "gameflow batch UI=Hud Global=Lost --instance two --source bot";
    assert_string_equal(play_test(0, "", script), "");
    const char *said = play_test(1, "--fail-on refusal --record-dir out", script);
    assert_contains(
        said, "default: run 1, after seq 1: refused 2 times, from cli: Global cannot go from Menu to Won");
    assert_contains(said, "two: run 1, after seq 1: refused 1 time, from bot: ");
    assert_contains(said, "The batch: UI=Hud, Global=Lost\n");
    assert_contains(said, "a change was refused 3 times.\n");
    assert_contains(run(0, "gameflow refusals --db out/two-run1.gfrec"), "Lost");
}

TEST(every_refusal_but_a_redundant_one_counts) {
    assert_string_equal(play_test(0, "--fail-on Refusal",
                                  "gameflow set Global Menu; gameflow canchange Global Won\n"
                                  "gameflow set Global Won --dry-run"),
                        "");
    play_test(1, "--fail-on refusal", "gameflow set Global Play --expect Won");
    play_test(1, "--fail-on refusal", "gameflow back UI");
    assert_contains(play_test(2, "--fail-on warning", "touch ran"), "--fail-on takes refusal");
    run(0, "test ! -e ran");
    assert_string_equal(run(0, "gameflow __complete run --fail-on ''"), "refusal\n");
}

TEST(a_failing_commands_own_status_wins_over_refusals) {
    assert_contains(play_test(7, "--fail-on refusal", "gameflow set Global Won; exit 7"), "refused 1 time");
}

TEST(deleting_or_pruning_an_instance_hides_no_refusal) {
    assert_contains(play_test(1, "--fail-on refusal",
                              "gameflow set Global Won --instance x; gameflow instances --delete x"),
                    "1 cannot be listed");
    play_test(1, "--fail-on refusal",
              "gameflow set Global Won; for i in 1 2 3; do gameflow set AI S$i; done\n"
              "gameflow prune --keep-events 1");
    play_test(0, "--fail-on refusal", "gameflow set Global Menu --instance x; gameflow instances --delete x");
}

TEST(a_daemon_that_cannot_be_asked_is_no_pass) {
    play_test(3, "--fail-on refusal", "rm $GAMEFLOW_ADDRESS");
}

static void flood(struct peer *game, const char *state, int count) {
    for (int i = 0; i < count; i++) {
        send_call(game, "set", text("[Global, %s, {source: s%d}]", state, i));
        if (i % 100 < 99) continue;
        for (int reply = 0; reply < 100; reply++) next_reply(game);
    }
}

TEST(a_flood_is_counted_in_full_and_a_redundant_one_fails_nothing) {
    struct process *runner = begin_play_test();
    flood(peer_connect("socket"), "Menu", LIMIT_REDUNDANT_REFUSALS + 500);
    end_play_test(runner);
    assert_int_equal(process_end(runner, 0), 0);

    runner = begin_play_test();
    flood(peer_connect("socket"), "Won", LIMIT_REFUSALS + 500);
    end_play_test(runner);
    const char *said = process_await(runner, "was refused 10500 times");
    assert_contains(said, "And 9900 more.");
    assert_contains(said, "500 cannot be listed");
    assert_int_equal(process_end(runner, 0), 1);
}

TEST(each_run_of_each_instance_is_recorded_and_can_be_verified) {
    play_test(
        5, "--record-dir night/one --instance unused",
        "export GAMEFLOW_INSTANCE=host; gameflow set Global Play; gameflow reset; gameflow set AI Hunt\n"
        "gameflow set Global Play --instance guest-1; exit 5");
    assert_string_equal(run(0, "ls night/one"), "guest-1-run1.gfrec\nhost-run1.gfrec\nhost-run2.gfrec\n");
    assert_string_equal(run(0, "gameflow get AI --db night/one/host-run2.gfrec"), "PGX.Flow.AI.Hunt\n");
    assert_contains(run(0, "gameflow verify --config rules night"),
                    "0 of 3 transitions would be refused, in 0 of 3");
    assert_contains(play_test(0, "--record-dir none", "true"), "nothing is recorded");
}

TEST(no_instances_name_becomes_an_unsafe_path_or_anothers) {
    const char *names[] = {"../up",
                           "/abs",
                           "..",
                           "a\\b",
                           "a:b",
                           "a_b",
                           "A_b",
                           "a_B",
                           "nul",
                           "com1",
                           "CON.txt",
                           "end. ",
                           "-rf",
                           "追跡",
                           "跡追",
                           "Player 1",
                           repeat("x", 255),
                           text("%sy", repeat("x", 254))};
    const char *script = "";
    for (size_t i = 0; i < COUNT_OF(names); i++)
        script = text("%sgameflow set AI S --instance='%s'\n", script, names[i]);
    play_test(0, "--record-dir in/out", script);
    assert_string_equal(run(0, "ls -A in; ls -A in/out | tr A-Z a-z | sort -u | wc -l"),
                        text("out\n%zu\n", COUNT_OF(names)));
    assert_string_equal(
        run(0, "ls -A in/out | LC_ALL=C grep -Evx '\\w[A-Za-z0-9_-]{0,63}\\+[0-9a-f]{16}-run1.gfrec'"),
        "a_b-run1.gfrec\n");
    assert_contains(run(0, "gameflow instances --db in/out/Player_1+3817fd31d1f7a5c3-run1.gfrec"),
                    "Player 1");
}

TEST(a_folder_that_will_not_do_is_refused_before_the_command_runs) {
    static const char *const refused[][2] = {
        {"out", "--force"}, {"out/notes", "not a folder"}, {"out/notes/below", "out/notes"}, {"''", "empty"}};
    write_file("out/notes", "mine");
    write_file("out/bug.gfrec", "mine");
    play_test(0, "--record-dir out", "gameflow set AI Old --instance a; gameflow set AI Old --instance b");
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_contains(play_test(2, text("--record-dir %s", refused[i][0]), "touch ran"), refused[i][1]);
    run(0, "test ! -e ran");
    assert_contains(play_test(0, "--record-dir out --force", "gameflow set AI New --instance a"),
                    "1 of the recordings in out are not of this play-test");
    assert_string_equal(run(0, "gameflow get AI --db out/a-run1.gfrec; cat out/bug.gfrec"),
                        "PGX.Flow.AI.New\nmine");
}

TEST(one_recording_warns_of_the_played_instances_that_it_leaves_out) {
    assert_string_equal(play_test(0, "--record only.gfrec", "gameflow set AI S --instance a"), "");
    const char *said =
        play_test(0, "--record last.gfrec",
                  "gameflow set AI S --instance changed; gameflow set Global Won --instance refused\n"
                  "gameflow mark here --instance marked; gameflow reset --instance idle");
    assert_contains(said, "warning: last.gfrec leaves out the instance 'changed', which was played.");
    assert_contains(said, "'refused'");
    assert_contains(said, "'marked'");
    assert_lacks(said, "'idle'");
    assert_contains(said, "It holds only 'default'. --record-dir");
    run(1, "gameflow verify --config rules last.gfrec");
}

RUN_TESTS(CASE(refusals_on_any_instance_fail_a_play_test_and_are_listed_with_counts),
          CASE(every_refusal_but_a_redundant_one_counts),
          CASE(a_failing_commands_own_status_wins_over_refusals),
          CASE(deleting_or_pruning_an_instance_hides_no_refusal),
          CASE(a_daemon_that_cannot_be_asked_is_no_pass),
          CASE(a_flood_is_counted_in_full_and_a_redundant_one_fails_nothing),
          CASE(each_run_of_each_instance_is_recorded_and_can_be_verified),
          CASE(no_instances_name_becomes_an_unsafe_path_or_anothers),
          CASE(a_folder_that_will_not_do_is_refused_before_the_command_runs),
          CASE(one_recording_warns_of_the_played_instances_that_it_leaves_out))
