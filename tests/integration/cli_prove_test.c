/* gameflow prove and goto, as a designer and a tester use them. The search itself is in proof_model_test.c.
 */
#include "tests/support/process.h"
#include "tests/support/report.h"
#include "tests/support/values.h"

#define RACER source_path("tests/fixtures/racer")

static const char shop[] = "channels:\n"
                           "  Global:\n"
                           "    initial: Town\n"
                           "    rules:\n"
                           "      Town: {allow: Shop, sets: {UI: Map}}\n"
                           "      Shop: {allow: Town, sets: {UI: Wares}}\n"
                           "  UI:\n"
                           "    initial: Map\n"
                           "    states: Credits\n"
                           "    rules:\n"
                           "      '*': {closed: true}\n"
                           "      Wares: {timeout: {after: 10ms, go: Deal$1}}\n"
                           "      Deal$1: {requires: {Global: Shop}, deny: Map}\n";

TEST(the_rules_that_come_with_the_product_prove_clean) {
    const char *said = run(0, text("gameflow prove %s --never Global=Track.Stopped,Systems=Linked", RACER));
    assert_contains(said, "proved: Global=Track.Stopped,Systems=Linked is never reached.\n");
    assert_contains(said, "Not tried: revert, force, options and batches.\nNo findings.\n");
    run(0, text("gameflow prove %s --always Global=Garage", RACER));
    run(0, text("gameflow prove %s", source_path("client/examples/config")));
    run(0, "gameflow init starter && gameflow prove starter");
}

TEST(a_finding_says_what_is_wrong_and_quotes_the_rules_and_its_commands_can_be_pasted) {
    write_file("rules/flow.yaml", shop);
    static const char way[] = "    gameflow set Global Shop\n"
                              "    gameflow wait UI='Deal$1'\n";
    assert_contains(
        run(1, "gameflow prove rules"),
        text("trap: Global can get stuck in Shop, and never change again.\n"
             "  Global cannot go from Shop to Town: flow.yaml:5 then sets UI to Map, and UI cannot "
             "go there from Deal$1 (flow.yaml:13). Denied: Map.\n"
             "    rules/flow.yaml:6: Shop: {allow: Town, sets: {UI: Wares}}\n"
             "    rules/flow.yaml:5: Town: {allow: Shop, sets: {UI: Map}}\n"
             "    rules/flow.yaml:13: Deal$1: {requires: {Global: Shop}, deny: Map}\n"
             "  The shortest way there, from the start of a run:\n%s"
             "  There: Global in Shop, UI in Deal$1.\n",
             way));
    daemon_start("--config rules");
    run(0, text("set -e\n%s", way));
    assert_contains(run(1, "gameflow set Global Town"), "UI cannot go there from Deal$1");
}

TEST(json_and_junit_have_each_finding) {
    write_file("rules/flow.yaml", shop);
    doc answer =
        parse(run(1, "gameflow prove rules --json --always Global=Town --junit report.xml 2>/dev/null"));
    assert_matches(answer,
                   "{ok: false, count: 4, combinations: 3, groups: [{channels: [Global, UI]}], findings: "
                   "[{kind: always, way: [{op: set, channel: Global, to: PGX.Flow.Global.Shop}, "
                   "{op: timeout, after_us: 10000}]}, {kind: trap}, {kind: trap}, "
                   "{kind: unreached, state: PGX.Flow.UI.Credits, rule: ['flow.yaml:9'], way: null}]}");
    const char *cases = report_cases("report.xml");
    assert_contains(cases, "|trap|UI can get stuck in Deal$1, and never change again.|rules/flow.yaml|13|");
    assert_contains(cases, "gameflow wait UI='Deal$1'");
    assert_contains(cases, "passed|refused|Each allowed set and each timeout passes somewhere.");
}

TEST(a_quit_from_anywhere_hides_a_trap_from_all_but_always) {
    write_file("rules/flow.yaml", "channels: {Global: {initial: Menu, rules: {\n"
                                  "  '*': {always_allow: Quit, closed: true},\n"
                                  "  Menu: {allow: Pit}, Pit: {}, Quit: {terminal: true}}}}\n");
    run(0, "gameflow prove rules");
    assert_contains(run(1, "gameflow prove rules --always Global=Menu"),
                    "    gameflow set Global Pit\n  There: Global in Pit.\n");
}

TEST(a_question_with_a_slip_in_it_is_refused_and_never_proved) {
    static const char *const slips[][2] = {
        {"Global=Garaje", "The rules know no state 'Garaje' of Global. Did you mean 'Garage'?"},
        {"Globl=Garage", "Did you mean 'Global'?"},
        {"Global", "Write CHANNEL=TAG"},
        {"Global=Garage,", "Write CHANNEL=TAG"},
        {"Global=Garage,global=Title", "Global is named twice"},
        {"Global=A..B", "is not a tag"},
        {"Global=PGX.Flow.UI.Home", "The rules know no state"}};
    for (size_t i = 0; i < COUNT_OF(slips); i++)
        assert_contains(run(2, text("gameflow prove %s --never '%s'", RACER, slips[i][0])), slips[i][1]);
    assert_contains(run(1, text("gameflow prove %s --never ' global = garage , ui=HOME'", RACER)),
                    "never: Global=Garage,UI=Home must never be");
    assert_contains(run(2, text("gameflow prove %s %s", RACER, repeat("--never UI=Home ", 25))),
                    "The limit is 24 of --never");
}

TEST(past_the_limit_it_claims_nothing) {
    static const char *const channels[] = {"Global", "UI", "AI"};
    for (size_t i = 0; i < COUNT_OF(channels); i++) {
        const char *ring = "";
        for (int state = 0; state < 171; state++)
            ring = text("%sS%d: {allow: S%d}, ", ring, state, (state + 1) % 171);
        write_file(text("rules/%s.yaml", channels[i]),
                   text("channels: {%s: {initial: S0, rules: {%s}}}", channels[i], ring));
    }
    run(0, "gameflow prove rules");
    const char *said = run(2, "gameflow prove rules --never Global=S1,UI=S1,AI=S1 --junit report.xml");
    assert_contains(
        said, "the limit of five million combinations (5000000), in Global, UI and AI, so nothing is proved");
    assert_lacks(said, "proved:");
    assert_lacks(said, "never:");
    assert_contains(report_cases("report.xml"), "error|");
}

TEST(goto_takes_the_shortest_way_and_waits_for_timeouts) {
    daemon_start(text("--config %s", RACER));
    assert_string_equal(run(0, "gameflow goto LevelLogic=Podium Global=Track.Driving --dry-run"),
                        "gameflow set Global Garage\n"
                        "gameflow set Global Track.Driving\n"
                        "gameflow wait LevelLogic=Laps\n"
                        "gameflow set LevelLogic Podium\n");
    assert_contains(run(0, "gameflow instances --json"), "[]");
    run(0, "gameflow goto LevelLogic=Podium Global=Track.Driving --source tester");
    assert_string_equal(run(0, "gameflow get LevelLogic"), "PGX.Flow.LevelLogic.Podium\n");
    assert_contains(run(0, "gameflow history --source tester"), "Garage");
    assert_contains(run(0, "gameflow goto LevelLogic=Podium"), "there already");
    run(0, "gameflow goto UI=Cars && gameflow set UI Settings");
    assert_matches(parse(run(0, "gameflow goto UI=Home --json")),
                   "{ok: true, way: [{op: back, to: PGX.Flow.UI.Cars}, {op: back, to: PGX.Flow.UI.Home}]}");
    assert_matches(parse(run(0, "gameflow refusals --json")), "{refusals: []}");
}

TEST(goto_changes_nothing_if_one_of_its_goals_has_no_way) {
    daemon_start(text("--config %s", RACER));
    run(0, "gameflow set Global Garage");
    const char *before = run(0, "gameflow history --json");
    assert_contains(run(1, "gameflow goto Systems=Linked UI=Logo"), "There is no way from here");
    run(1, "gameflow goto UI=Logo --dry-run");
    assert_contains(run(2, "gameflow goto UI=Carz"), "Did you mean 'Cars'?");
    assert_string_equal(run(0, "gameflow history --json"), before);
}

TEST(goto_starts_from_states_that_the_rules_do_not_name_and_its_commands_keep_the_instance) {
    write_file("rules/flow.yaml", "channels: {UI: {rules: {'Web.*': {closed: true}, Home: {}, -1: {}}}}\n");
    daemon_start("--config rules");
    run(0, "export GAMEFLOW_INSTANCE='p 2'; gameflow set UI Stray && gameflow set UI Web.Page7 --push");
    const char *way = run(0, "gameflow goto UI=-1 --instance 'p 2' --dry-run");
    assert_string_equal(way, "gameflow back UI --instance 'p 2'\n"
                             "gameflow set UI PGX.Flow.UI.-1 --instance 'p 2'\n");
    run(0, way);
    assert_string_equal(run(0, "gameflow get UI --instance 'p 2'"), "PGX.Flow.UI.-1\n");
}

TEST(goto_finds_a_new_way_when_the_game_moves_meanwhile_and_obeys_its_timeout) {
    write_file("rules/flow.yaml", "channels: {Global: {initial: Slow, rules: {\n"
                                  "  Slow: {closed: true, timeout: {after: 1h, go: Near}},\n"
                                  "  Far: {allow: Near}, Near: {allow: Goal}}}}\n");
    daemon_start("--config rules");
    assert_contains(run(0, "gameflow goto Global=Goal --instance p2 --dry-run"),
                    "gameflow reset --instance p2 && gameflow wait Global=Near --instance p2\n");
    assert_contains(run(4, "gameflow goto Global=Goal --timeout 300ms"), "Timed out");
    assert_lacks(run(0, "gameflow goto Global=Goal --dry-run"), "reset");
    struct process *tester = process_start("exec gameflow goto Global=Goal");
    process_await(tester, "for Slow to time out");
    run(0, "gameflow set Global Far --force");
    process_await(tester, "Global: Far -> Near\nGlobal: Near -> Goal\n");
    assert_int_equal(process_end(tester, 0), 0);
}

TEST(goto_gives_up_on_a_way_that_a_quicker_timeout_always_undoes) {
    write_file("rules/flow.yaml",
               "channels:\n"
               "  Global: {initial: Out, rules: {Out: {allow: In}, Goal: {},\n"
               "           In: {closed: true, sets: {AI: Guard}, timeout: {after: 1h, go: Goal}}}}\n"
               "  AI: {rules: {Guard: {closed: true, timeout: {after: 1ms, go: Alarm}},\n"
               "               Alarm: {sets: {Global: Out}}}}\n");
    daemon_start("--config rules");
    assert_contains(run(1, "gameflow goto Global=Goal"), "Gave up on Global=Goal");
}

TEST(a_way_that_begins_with_a_timeout_can_be_pasted_where_there_is_no_instance_yet) {
    write_file("rules/flow.yaml", "channels: {Global: {initial: Boot, rules: {Title: {terminal: true},\n"
                                  "  Boot: {closed: true, timeout: {after: 10ms, go: Title}}}}}\n");
    static const char way[] = "gameflow reset && gameflow wait Global=Title";
    assert_contains(run(1, "gameflow prove rules --never Global=Title"), text("    %s\n", way));
    assert_contains(run(1, "gameflow prove rules --never Global=Title --json"), way);
    daemon_start("--config rules");
    run(0, way);
}

TEST(goto_enters_a_branch_at_its_default) {
    write_file("rules/flow.yaml",
               "channels: {UI: {initial: Home, states: [Tabs.A, Tabs.B, Tabs.C], rules: {\n"
               "  Home: {allow: Tabs}, Tabs: {default: Tabs.B}, 'Tabs.*': {allow: Home}}}}\n");
    daemon_start("--config rules");
    assert_string_equal(run(0, "gameflow goto UI=Tabs"), "UI: Home -> Tabs.B\n");
}

TEST(the_trap_that_strands_other_channels_comes_first_and_they_point_to_it) {
    write_file("rules/flow.yaml",
               "channels:\n"
               "  UI: {initial: Login, rules: {'*': {closed: true}}}\n"
               "  Systems: {initial: Out, rules: {Out: {allow: [In, Banned], sets: {UI: Login}},\n"
               "    In: {allow: Out, sets: {UI: Hud}}, Banned: {closed: true}}}\n");
    assert_matches(parse(run(1, "gameflow prove rules --json 2>/dev/null")),
                   "{findings: [{channel: Systems}, {channel: UI, rule: ['flow.yaml:2', 'flow.yaml:4']}]}");
    assert_contains(
        run(1, "gameflow prove rules"),
        "trap: UI can get stuck in Login, and never change again.\n"
        "  It has no way out of its own, and once Systems has gone to Banned, no 'sets' can move it.");
}

RUN_TESTS(CASE(the_rules_that_come_with_the_product_prove_clean),
          CASE(a_finding_says_what_is_wrong_and_quotes_the_rules_and_its_commands_can_be_pasted),
          CASE(json_and_junit_have_each_finding), CASE(a_quit_from_anywhere_hides_a_trap_from_all_but_always),
          CASE(a_question_with_a_slip_in_it_is_refused_and_never_proved),
          CASE(past_the_limit_it_claims_nothing), CASE(goto_takes_the_shortest_way_and_waits_for_timeouts),
          CASE(goto_changes_nothing_if_one_of_its_goals_has_no_way),
          CASE(goto_starts_from_states_that_the_rules_do_not_name_and_its_commands_keep_the_instance),
          CASE(goto_finds_a_new_way_when_the_game_moves_meanwhile_and_obeys_its_timeout),
          CASE(goto_gives_up_on_a_way_that_a_quicker_timeout_always_undoes),
          CASE(a_way_that_begins_with_a_timeout_can_be_pasted_where_there_is_no_instance_yet),
          CASE(goto_enters_a_branch_at_its_default),
          CASE(the_trap_that_strands_other_channels_comes_first_and_they_point_to_it))
