/* Files that version 0.2.0 wrote, from a game on the dungeon's rules. They must never be made again. */
#include "tests/support/files.h"
#include "tests/support/process.h"

#define HISTORY "gameflow history --json --refusals"

static void copy_fixtures(void) {
    run(0, text("cp '%s'/* . && chmod u+w * && cp database.db db", source_path("tests/fixtures/format-2")));
}

/* Its last state holds the torch's timer, so that no later date changes anything. */
static void assert_is_asleep(const char *flags) {
    const char *status = run(0, text("gameflow status %s", flags));
    assert_contains(status, "Cave.Asleep");
    assert_contains(status, "stack [Compass, Bag]");
    assert_contains(run(0, text("gameflow get UI --details %s", flags)), "{\"page\":2}");
    const char *torch = run(0, text("gameflow get Actors --json %s", flags));
    assert_contains(torch, "\"held\":true");
    assert_contains(torch, "\"elapsed_us\":159998");
}

TEST(a_database_is_served_whole) {
    copy_fixtures();
    daemon_start("");
    run(0, HISTORY " | cmp - history.jsonl");
    assert_is_asleep("");
    assert_contains(run(0, "gameflow instances --json"), "2df7488b152b29874c56a294a716e657");
    assert_contains(run(0, "gameflow get Cameras --instance other"), "Free");
    assert_contains(run(0, "gameflow back UI"), "Potion -> Bag");
}

TEST(a_recording_is_read_whole_and_left_alone) {
    copy_fixtures();
    run(0, "tail -n +6 history.jsonl > run2 && " HISTORY " --db recording.gfrec | cmp - run2");
    assert_is_asleep("--db recording.gfrec");
    assert_contains(run(0, "gameflow history --db recording.gfrec"), "mark: the troll is awake");
    assert_contains(run(0, "gameflow status --db recording.gfrec --at 17"), "config revision 1");
    run(0, "gameflow config export rules --db recording.gfrec && test -f rules/more.yaml");
    run(0, text("cmp recording.gfrec '%s'", source_path("tests/fixtures/format-2/recording.gfrec")));
}

TEST(a_save_is_restored_whole) {
    copy_fixtures();
    run(0, "rm db");
    daemon_start(text("--config '%s'", source_path("tests/fixtures/dungeon")));
    run(0, "gameflow restore save.json");
    assert_is_asleep("");
    assert_contains(run(0, "gameflow get Global --json"),
                    "{\"depth\":3,\"lamp\":true,\"hero\":\"Zoë\",\"oil\":0.5}");
}

RUN_TESTS(CASE(a_database_is_served_whole), CASE(a_recording_is_read_whole_and_left_alone),
          CASE(a_save_is_restored_whole))
