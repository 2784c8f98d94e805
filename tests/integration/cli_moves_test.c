/* Changes with follow-ups, stacks, data and timers, as the command line makes and shows them. */
#include "tests/support/dungeon.h"

TEST(a_set_tells_the_state_that_it_reached_and_what_followed) {
    serve_dungeon();
    assert_string_equal(run(0, "gameflow set Global Cave"), "Global: Town -> Cave.Walk\n"
                                                            "  then Actors: - -> Torch\n"
                                                            "  then UI: Map -> Compass\n");
    assert_string_equal(run(0, "gameflow set Global Cave.Asleep"),
                        "Global: Cave.Walk -> Cave.Asleep  (holds Actors)\n");
    assert_string_equal(run(0, "gameflow set Cameras Near"), "Cameras: - -> Near\n");
    run(1, "gameflow set Cameras Near");
    assert_string_equal(run(0, "gameflow canchange Cameras Near --reenter"), "yes\n");
    assert_string_equal(run(0, "gameflow set Cameras Near --reenter"), "Cameras: Near -> Near\n");
    assert_string_equal(run(0, "gameflow set Cameras Far --push"), "Cameras: Near -> Far  (stack [Near])\n");
}

TEST(back_unwinds_the_stack_and_can_be_asked_first) {
    serve_dungeon();
    assert_contains(run(1, "gameflow back UI"), "refused (empty_stack)");
    assert_contains(run(1, "gameflow back UI --dry-run"), "no (empty_stack)");
    run(0, "gameflow set UI Bag --data page=2 && gameflow set UI Potion");
    assert_string_equal(run(0, "gameflow __complete back UI --to ''"), "Map\nBag\n");
    assert_contains(cli_words(0, "allowed UI"), "back to Bag\n");
    assert_string_equal(
        cli_words(0, "get UI --details"),
        "state Potion T\nprevious Bag {\"page\":2}\nback to Bag T {\"page\":2}\nthen to Map T\n");
    assert_string_equal(run(0, "gameflow back UI --dry-run"), "yes\n");
    assert_contains(run(1, "gameflow back UI --expect Bag"), "unexpected_state");
    assert_string_equal(cli_words(0, "back UI --expect Potion --frame 9 --source pad"),
                        "UI: Potion -> Bag (stack [Map], goes on from T, data {\"page\":2})\n");
    assert_matches(cli_json("history --newest --limit 1"), "{via: back, frame: 9, source: pad}");
    run(0, "gameflow set UI Potion && gameflow back UI --to map");
    assert_matches(cli_json("get UI"), "{state: PGX.Flow.UI.Map, stack: []}");
}

TEST(data_keeps_the_type_that_it_was_typed_in) {
    serve_dungeon();
    run(0, "gameflow set AI Calm --data a=-3 --data b=2.5e-1 --data c=true --data d=007 --data-text e=12 "
           "--data f= "
           "--data g=x=y,z --data=h=1. --data i=nan --data j=false --data k=1e --data l=9223372036854775807");
    assert_contains(
        run(0, "gameflow get AI --json"),
        "{\"a\":-3,\"b\":0.25,\"c\":true,\"d\":\"007\",\"e\":\"12\",\"f\":\"\",\"g\":\"x=y,z\",\"h\":\"1.\","
        "\"i\":\"nan\",\"j\":false,\"k\":\"1e\",\"l\":9223372036854775807}");
    assert_contains(run(2, "gameflow set AI Alert --data level"), "KEY=VALUE");
    assert_contains(run(2, "gameflow set AI Alert --data =1"), "KEY=VALUE");
    assert_contains(run(2, "gameflow set AI Alert --data id=9223372036854775808"), "--data-text");
    assert_contains(run(2, "gameflow set AI Alert --data id=1e999"), "--data-text");
    assert_contains(run(2, "gameflow set AI Alert --data a=1 --data-text a=2"), "twice");
    assert_contains(run(2, "gameflow set AI Alert $(seq -f '--data k%g=1' 17)"), "16");
    assert_contains(run(2, text("gameflow set AI Alert --data a=%s", repeat("x", 1025))), "KiB");
    assert_string_equal(run(0, "gameflow get AI"), "PGX.Flow.AI.Calm\n");
}

TEST(data_stays_text_on_a_terminal_and_in_csv) {
    serve_dungeon();
    static const char *const commands[] = {"set AI Calm --data '\033]0;k=\033[2J\n\xc2\x9b;=1+1\"'",
                                           "status",
                                           "get AI --details",
                                           "history",
                                           "history --csv --details",
                                           "watch --after 2 --limit 1"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        const char *shown = run(0, text("gameflow %s", commands[i]));
        assert_contains(shown, "\\u001b[2J\\u000a");
        assert_lacks(shown, "\033");
        assert_lacks(shown, "\xc2\x9b");
    }
    const char *csv = run(0, "gameflow history AI --csv --details");
    assert_contains(csv, "lasted_seconds,via,data,stack,held,elapsed_seconds\r\n");
    assert_contains(csv, ";'=1+1\\\"\"\"\"}\",\"\",\"\",0.000000\r\n");
    csv = run(0, "gameflow history AI --csv");
    assert_contains(csv, "lasted_seconds\r\n");
    assert_contains(csv, ",false,\r\n");
}

TEST(a_batch_counts_its_steps_and_not_their_follow_ups) {
    serve_dungeon();
    assert_string_equal(run(0, "gameflow batch Global=Cave UI=Compass --dry-run"),
                        "2 of 2 steps would be applied.\n");
    assert_string_equal(run(0, "gameflow batch UI=Map Global=Cave --skip-redundant --dry-run"),
                        "1 of 2 steps would be applied.\n");
    assert_string_equal(run(0, "gameflow batch UI=Map Global=Cave --skip-redundant"),
                        "Global: Town -> Cave.Walk\n  then Actors: - -> Torch\n  then UI: Map -> Compass\n1 "
                        "of 2 steps applied.\n");
    assert_string_equal(run(0, "gameflow batch AI=Calm Cameras=Near"), "2 of 2 steps applied.\n");
    const char *refusal = run(1, "gameflow batch Global=Cave.Asleep AI=Hunting");
    assert_contains(refusal, "refused (condition)");
    assert_contains(refusal, "\n0 of 2 steps applied.\n");
    assert_contains(run(1, "gameflow batch --sequential Global=Town Global=Moon"),
                    "stops at Global=Moon. 1 of 2 steps applied.\n");
}

TEST(status_shows_a_time_that_stands_still_and_the_timer_that_waits_on_it) {
    serve_dungeon();
    write_file("lit", "{\"format\": \"gameflow-save\", \"version\": 1, \"channels\": {"
                      "\"Global\": {\"state\": \"PGX.Flow.Global.Cave.Asleep\"},"
                      "\"Actors\": {\"state\": \"Props.Torch\", \"elapsed_us\": 600000000}}}");
    run(0, "gameflow restore lit && gameflow set UI Bag --data page=2");
    const char *status = cli_words(0, "status");
    assert_contains(status, "Actors Torch 10m00s - held, timeout to Dark in 1h20m\n");
    assert_contains(status, "UI Bag T Map stack [Map], data {\"page\":2}\n");
    assert_contains(cli_words(0, "status --at 4"), "Actors Torch 10m00s - held");
    assert_contains(cli_words(0, "get Actors --details"), "timeout to Dark in 1h20m\nheld ");
    const char *allowed = cli_words(0, "allowed Actors");
    assert_contains(allowed, "allow nothing: it is closed\n");
    assert_contains(allowed, "timeout to Dark in 1h20m, held\n");
    assert_lacks(cli_words(0, "allowed Actors --from Dark"), "timeout");
}

TEST(a_timeout_shows_as_refused_then_as_an_event) {
    serve_dungeon();
    run(0, "gameflow set Global Cave.Asleep && gameflow set AI Startled");
    UNTIL(strstr(cli_words(0, "refusals"), " timeout condition "));
    assert_contains(cli_words(0, "status"), "timeout to Hunting is due\n");
    run(0, "gameflow set Global Town && gameflow wait AI=Hunting --timeout 30");
    assert_contains(cli_words(0, "history AI"), "Startled -> Hunting T+ timeout timeout\n");
    assert_contains(cli_words(0, "watch Actors --after 0 --limit 1"), "- -> Torch cli follow batch");
}

TEST(rules_shows_every_field_and_codegen_every_target) {
    serve_dungeon();
    const char *rules = cli_words(0, "rules Global");
    assert_contains(rules, " always_allow: Credits\n");
    assert_contains(rules, " default: Cave.Walk\n");
    assert_contains(rules, " sets: Actors=Torch\n");
    assert_contains(rules, " excludes: AI under Hunting\n");
    assert_contains(cli_words(0, "rules UI"), " requires: Global under Cave\n");
    assert_contains(cli_words(0, "rules UI"), " stack: clear\n");
    assert_contains(run(0, "gameflow rules AI"), " timeout: to Hunting after 1ms\n");
    rules = cli_words(0, "rules Actors");
    assert_contains(rules, "\nhold_while: Global under Cave.Asleep\n");
    assert_contains(rules, " closed: true\n timeout: to Dark after 1h30m\n");
    assert_matches(cli_json("instances"), "{instances: []}");
    write_file("named.yaml",
               "channels: {UI: {rules: {A: {default: A.B, sets: {AI: C}, timeout: {after: 1, go: D}}}}}");
    const char *header = run(0, "gameflow codegen named.yaml");
    assert_contains(header, "TAG_UI_A_B \"PGX.Flow.UI.A.B\"");
    assert_contains(header, "TAG_AI_C ");
    assert_contains(header, "TAG_UI_D ");
}

TEST(wait_sees_no_part_of_a_move_and_takes_no_default) {
    serve_dungeon();
    run(0, "gameflow set AI Calm");
    struct process *live = process_start("exec gameflow wait Global=Cave UI=Map --after 3 --json");
    run(0, "gameflow set Global Cave && gameflow save cave && gameflow set Global Town && gameflow restore "
           "cave");
    run(4, "gameflow wait Global=Cave UI=Map --after 0 --timeout 0");
    run(4, "gameflow wait Global=Cave UI=Map --after 4 --timeout 0");
    assert_matches(cli_json("wait Global=Cave --after 0"), "{seq: 6}");
    run(0, "gameflow set Global Cave.Asleep && gameflow wait Global=Cave --timeout 0");
    assert_matches(cli_json("set UI Map"), "{seq: 18}");
    process_await(live, "{\"seq\":18}");
    assert_int_equal(process_end(live, 0), 0);
}

TEST(a_re_entry_is_a_visit_and_a_restore_that_stays_is_none) {
    serve_dungeon();
    run(0, "gameflow set Cameras Near --data zoom=2 && gameflow save near && gameflow restore near && "
           "gameflow restore near");
    assert_matches(cli_json("stats Cameras"),
                   "{states: [{visits: 1}], transitions: [{from: null, count: 1, via: null}]}");
    assert_matches(cli_json("stats AI"), "{states: [], transitions: []}");
    assert_contains(cli_words(0, "history Cameras"), "- -> Near T+ cli (data {\"zoom\":2})\n");
    assert_contains(cli_words(0, "history Cameras"), "Near -> Near cli restore (");
    run(0, "gameflow set Cameras Near --reenter");
    assert_matches(cli_json("stats Cameras"),
                   "{states: [{visits: 2}], transitions: [{}, {count: 1, via: {reenter: 1}}]}");
    assert_contains(cli_words(0, "stats Cameras"), " 1 via reenter\n");
    const char *trace = run(0, "gameflow trace -");
    assert_contains(trace, "\"args\":{\"seq\":3,\"source\":\"cli\",\"data\":{\"zoom\":2}}");
    assert_contains(trace, "\"args\":{\"seq\":20,\"source\":\"cli\",\"via\":\"reenter\"}");
}

TEST(stats_count_the_time_that_a_hold_covered) {
    serve_dungeon();
    run(0, "gameflow set Global Cave && gameflow set Global Cave.Asleep && gameflow set Global Cave.Walk");
    int64_t slept_us = int_at(cli_json("history --after 6 --limit 1"), "time_us") -
                       int_at(cli_json("history --after 5 --limit 1"), "time_us");
    assert_true(slept_us > 0);
    assert_int_equal(int_at(cli_json("stats Actors"), "states.0.held_us"), slept_us);
    assert_contains(run(0, "gameflow trace -"), text("\"held_us\":%" PRId64 "}", slept_us));
    assert_contains(cli_words(0, "stats Actors"), "LONGEST HELD\n");
    assert_lacks(cli_words(0, "stats Global"), "HELD");
}

TEST(diff_counts_data_and_stacks_unless_told_not_to) {
    serve_dungeon();
    run(0, "gameflow set AI Calm --data a=1 --data b=2 && gameflow reset && gameflow set AI Calm --data b=2 "
           "--data a=1 && "
           "gameflow reset && gameflow set AI Calm --data-text a=1 --data b=2 && "
           "gameflow reset && gameflow set AI Calm --data a=1 --data b=2 --push");
    run(0, "gameflow diff 1 2");
    assert_contains(cli_words(1, "diff 1 3"), "(set by cli) data {\"a\":\"1\",\"b\":2}\n");
    assert_contains(cli_words(1, "diff 1 4"), "(set by cli) stack [-], data");
    run(0, "gameflow diff 1 3 --states-only && gameflow diff 1 4 --states-only && gameflow diff 1 4 "
           "--channel UI");
}

RUN_TESTS(CASE(a_set_tells_the_state_that_it_reached_and_what_followed),
          CASE(back_unwinds_the_stack_and_can_be_asked_first), CASE(data_keeps_the_type_that_it_was_typed_in),
          CASE(data_stays_text_on_a_terminal_and_in_csv),
          CASE(a_batch_counts_its_steps_and_not_their_follow_ups),
          CASE(status_shows_a_time_that_stands_still_and_the_timer_that_waits_on_it),
          CASE(a_timeout_shows_as_refused_then_as_an_event),
          CASE(rules_shows_every_field_and_codegen_every_target),
          CASE(wait_sees_no_part_of_a_move_and_takes_no_default),
          CASE(a_re_entry_is_a_visit_and_a_restore_that_stays_is_none),
          CASE(stats_count_the_time_that_a_hold_covered),
          CASE(diff_counts_data_and_stacks_unless_told_not_to))
