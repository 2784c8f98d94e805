/* The CLI takes what people ordinarily type, and says what its times and warnings mean. */
#include "tests/support/peer.h"
#include "tests/support/process.h"

/* ./story: events 1 to 3 at 08:00 UTC on 2027-01-15, 4 at 09:00, 5 at 09:55 and 6 at 10:00. */
static void write_story(void) {
    static const int minutes[] = {0, 60, 55, 5};
    struct host *host = host_start("story");
    struct peer *game = peer_join(host, false);
    setenv("TZ", "UTC0", 1);
    apply_folder(game, GAME_CONFIG);
    for (size_t i = 0; i < COUNT_OF(minutes); i++) {
        host_pass(host, 60 * SECOND_US * minutes[i]);
        call(game, "set", text("[AI, Step%zu]", i));
    }
    peer_close(game);
    host_stop(host);
}

static long count_since(const char *time) {
    return strtol(run(0, text("gameflow history --db story --json --since '%s' | wc -l", time)), NULL, 10);
}

TEST(durations_are_taken_as_people_write_them) {
    write_story();
    assert_int_equal(count_since("1h30m"), 3);
    assert_int_equal(count_since("1.5 Hours ago"), 3);
    assert_int_equal(count_since("10min"), 2);
    assert_int_equal(count_since("500ms"), 1);
    assert_int_equal(count_since("1w"), 6);
    assert_contains(run(2, "gameflow history --db story --since 1h30"), "not '1h30'");
    assert_contains(run(2, "gameflow history --db story --since 1M"), "not '1M'");
    daemon_start("");
    run(0, "gameflow set AI Hunt --timeout 30s");
    run(4, "gameflow wait AI=Never --timeout 20ms");
    assert_contains(run(0, "gameflow prune --keep-days 12h"), "Pruned 0 events");
    assert_contains(run(2, "gameflow status --timeout soon"), "such as 30s");
}

TEST(times_name_their_zone_and_one_outside_the_recording_is_called_so) {
    write_story();
    setenv("TZ", "JST-9", 1);
    assert_contains(run(0, "gameflow history --db story"), "run 1, on 2027-01-15 (UTC+09:00)");
    assert_contains(run(0, "gameflow runs --db story"), "2027-01-15 17:00:00+09:00");
    assert_contains(run(0, "gameflow status --db story --at 09:30"),
                    "before the start of the recording, which runs from 2027-01-15 17:00:00+09:00 to "
                    "2027-01-15 19:00:00+09:00");
    assert_contains(run(0, "gameflow status --db story --at 23:00"), "after the end of the recording");
    assert_contains(run(0, "gameflow history --db story --since 23:00"), "after the end of the recording");
    assert_contains(run(0, "gameflow history --db story --until 09:30"), "before the start of the recording");
    const char *inside = run(0, "gameflow status --db story --at 09:30Z");
    assert_contains(inside, "Step1");
    assert_lacks(inside, "the recording");
    assert_string_equal(run(0, "gameflow status --db story --at '2027-01-15 18:30:00+09:00'"), inside);
}

TEST(enumerated_values_are_taken_in_any_case) {
    write_story();
    assert_string_equal(run(0, "gameflow construct character --role Server --db story"),
                        run(0, "gameflow construct Character --role server --db story"));
    assert_string_equal(run(0, text("gameflow graph %s global --format Mermaid", GAME_CONFIG)),
                        run(0, text("gameflow graph %s Global --format mermaid", GAME_CONFIG)));
    run(0, "gameflow completion Bash && gameflow config Export out --db story && gameflow world LIST --db "
           "story");
    run(5, "gameflow construct Character --role boss --db story");
    daemon_start("");
    run(0, "gameflow replay story --speed MAX && gameflow replay story --speed 1000000x");
}

TEST(a_level_gives_its_overrides_without_a_world) {
    write_story();
    assert_matches(parse(run(0, "gameflow construct Pawn --level Sky --db story --json")), "{asset: Drone}");
    assert_matches(parse(run(0, "gameflow resolve Pawn --db story --json")), "{asset: Walker}");
    assert_contains(run(5, "gameflow resolve Pawn --level Skye --db story"), "Did you mean 'Sky'?");
    assert_contains(run(2, "gameflow resolve Pawn --level Sky --world w --db story"), "not both");
    assert_contains(run(0, "gameflow world --db story"), "Files hold no worlds");
}

TEST(one_file_will_do_where_a_folder_is_asked_for) {
    write_story();
    write_file("rules/flow.yaml", "channels: {AI: {initial: Idle}}");
    assert_contains(run(0, "gameflow check rules/flow.yaml"), "No problems in 1 file");
    assert_contains(run(0, "cd rules && gameflow codegen flow.yaml"), "TAG_AI_IDLE");
    run(0, "gameflow tags rules/flow.yaml && gameflow graph rules/flow.yaml AI");
    assert_contains(run(1, "gameflow verify --config rules/flow.yaml story"), "AI would be in Idle");
    assert_string_equal(run(0, "gameflow run --config rules/flow.yaml -- gameflow get AI"),
                        "PGX.Flow.AI.Idle\n");
    write_file("rules/bad.yaml", "chanels: {}");
    const char *report = run(1, "gameflow check rules/bad.yaml");
    assert_contains(report, "\nrules/bad.yaml:1:1: error");
    assert_contains(report, "is taken alone");
    assert_contains(run(2, "gameflow check story"), "neither a folder nor a config file");
    daemon_start("");
    assert_contains(run(0, "gameflow apply rules/flow.yaml"), "Revision 1 is in force");
}

TEST(a_hint_can_be_pasted_into_a_shell) {
    assert_contains(run(0, "gameflow init \"Bob's rules\""), "gameflowd --config 'Bob'\\''s rules'\n");
    write_file("my rules/bad.yaml", "chanels: {}");
    assert_contains(run(2, "gameflow tags 'my rules'"), "gameflow check 'my rules'\n");
}

TEST(a_short_under_means_what_the_help_says) {
    write_story();
    assert_contains(run(0, "gameflow history --help"), "with no channel, of Global");
    assert_string_equal(run(0, "gameflow history --db story --json --under Step3"), "");
    assert_contains(run(0, "gameflow history AI --db story --under Step3"), "Step2 -> Step3");
    assert_contains(run(0, "gameflow watch --help"), "each channel that is watched");
    daemon_start("");
    run(0, "gameflow batch AI=Other UI=Step3");
    assert_contains(run(0, "gameflow watch --under Step3 --after 0 --limit 1"), "- -> Step3");
}

TEST(an_outcomes_warning_goes_to_standard_error) {
    write_file("rules/tags.ini", "[/Script/GameplayTags.GameplayTagsSettings]\n"
                                 "+GameplayTagList=(Tag=\"Game.Phase.Menu\",DevComment=\"\")\n");
    daemon_start("--config rules");
    static const char *const commands[] = {"canchange Global Game.Phase.Menu",
                                           "set Global Game.Phase.Menu --json", "batch UI=Game.Phase.Menu",
                                           "wait Global=Game.Phase.Menu"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        const char *said = run(0, text("gameflow %s 2>&1 >/dev/null", commands[i]));
        assert_contains(said, "gameflow: warning: ");
        assert_contains(said, "root");
    }
    assert_string_equal(run(0, "gameflow set AI Plain 2>&1 >/dev/null"), "");
}

TEST(a_note_is_shown_and_does_not_fail_a_strict_check) {
    write_file("rules/DefaultGameplayTags.ini", "[/Script/GameplayTags.GameplayTagsSettings]\n"
                                                "+GameplayTagTableList=/Game/Tags/Table.Table\n"
                                                "+GameplayTagList=(Tag=\"Game.Menu\",DevComment=\"\")\n");
    const char *report = run(0, "gameflow check rules --strict");
    assert_contains(report, ": note: ");
    assert_contains(report, "No problems in 1 file, 1 note.");
    daemon_start("");
    assert_contains(run(0, "gameflow apply rules"), ": note: ");
}

RUN_TESTS(CASE(a_note_is_shown_and_does_not_fail_a_strict_check),
          CASE(durations_are_taken_as_people_write_them),
          CASE(times_name_their_zone_and_one_outside_the_recording_is_called_so),
          CASE(enumerated_values_are_taken_in_any_case), CASE(a_level_gives_its_overrides_without_a_world),
          CASE(one_file_will_do_where_a_folder_is_asked_for), CASE(a_hint_can_be_pasted_into_a_shell),
          CASE(a_short_under_means_what_the_help_says), CASE(an_outcomes_warning_goes_to_standard_error))
