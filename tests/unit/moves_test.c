/* Conditions, follow-ups, the stack and a set's options, by example. Time is in timeouts_test.c, and saved
 * games are in saves_test.c. */
#include "tests/support/story.h"

static void assert_refused(doc outcome, const char *reason, const char *rules, const char *message) {
    assert_matches(outcome, text("{reason: %s, rule: %s}", reason, rules));
    assert_string_equal(text_at(outcome, "message"), message);
}

TEST(always_allow_adds_to_every_list_and_closes_no_open_state) {
    struct peer *game = peer_with_config("channels: {Global: {initial: Open, rules: {\n"
                                         "  '*': {always_allow: Lost},\n"
                                         "  Menu: {allow: Race},\n"
                                         "  Race: {deny: Lost},\n"
                                         "  End: {terminal: true}}}}");
    succeeds(game, "set", "[Global, Menu]");
    succeeds(game, "can_change", "[Global, Lost]");
    assert_refused(call(game, "set", "[Global, End]"), "not_allowed", "['flow.yaml:3']",
                   "Global cannot go from Menu to End (flow.yaml:3). Allowed: Race, Lost.");
    succeeds(game, "set", "[Global, Race]");
    assert_matches(call(game, "set", "[Global, Lost]"), "{reason: vetoed}");
    succeeds(game, "set", "[Global, End]");
    assert_matches(call(game, "set", "[Global, Lost]"), "{reason: terminal}");
}

TEST(a_closed_state_without_a_list_goes_only_to_always_allow) {
    struct peer *game = peer_with_config("channels: {Global: {initial: Menu, rules: {\n"
                                         "  '*': {closed: true, always_allow: Lost},\n"
                                         "  Lost: {closed: false}}}}");
    assert_refused(call(game, "set", "[Global, Race]"), "not_allowed", "['flow.yaml:2']",
                   "Global cannot go from Menu to Race (flow.yaml:2). Allowed: Lost.");
    succeeds(game, "set", "[Global, Lost]");
    succeeds(game, "set", "[Global, Race]");
}

TEST(a_default_is_followed_all_the_way_down_before_any_check) {
    struct peer *game =
        peer_with_config("channels: {Global: {initial: Race, strict: true, rules: {\n"
                         "  Race: {default: Race.Start}, Race.Start: {default: Race.Start.Grid},\n"
                         "  Menu: {allow: Race.Start.Grid}}}}");
    assert_string_equal(path_of(game, "Global"), "Race.Start.Grid");
    assert_matches(call(game, "set", "[Global, Race]"), "{code: redundant_state}");
    succeeds(game, "set", "[Global, Menu]");
    succeeds(game, "set", "[Global, Race]");
    assert_string_equal(path_of(game, "Global"), "Race.Start.Grid");
}

static const char pausing[] = "channels:\n"
                              "  Global: {initial: Menu, states: [Race]}\n"
                              "  UI:\n"
                              "    initial: Main\n"
                              "    rules:\n"
                              "      Pause: {requires: {Global: [Race, Replay]}, error_code: 7}\n"
                              "      Shop: {excludes: {Global: Race}}\n";

TEST(neither_side_can_break_a_condition_and_the_refusal_names_both) {
    struct peer *game = peer_with_config(pausing);
    assert_refused(
        call(game, "set", "[UI, Pause]"), "condition", "['flow.yaml:6']",
        "UI cannot go from Main to Pause: while UI is in Pause, Global must be under one of Race, "
        "Replay (flow.yaml:6, code 7), and it would be in Menu. Change Global first, or both in one "
        "parallel batch.");
    succeeds(game, "set", "[UI, Shop]");
    assert_refused(
        call(game, "set", "[Global, Race.Final]"), "condition", "['flow.yaml:7']",
        "Global cannot go from Menu to Race.Final: while UI is in Shop, Global must not be under Race "
        "(flow.yaml:7), and it would be in Race.Final. Change UI first, or both in one parallel batch.");
    assert_matches(call(game, "allowed", "[Global]"), "{states: []}");
    assert_matches(call(game, "allowed", "[Global, {from: Replay}]"),
                   "{states: [PGX.Flow.Global.Race, PGX.Flow.Global.Menu]}");
}

TEST(a_condition_is_judged_at_the_end_of_a_move) {
    struct peer *game = peer_with_config(pausing);
    assert_matches(call(game, "batch", "[sequential, [[AI, On], [UI, Pause], [Global, Race]]]"),
                   "{reason: condition, applied: 1, failed_at: 1}");
    assert_matches(call(game, "batch", "[parallel, [[UI, Pause], [AI, Off]]]"),
                   "{reason: condition, applied: 0, failed_at: 0}");
    assert_matches(call(game, "batch", "[parallel, [[UI, Pause], [Global, Race]]]"),
                   "{code: success, applied: 2}");
}

TEST(a_condition_that_was_forced_open_stops_no_other_move) {
    struct peer *game = peer_with_config(pausing);
    succeeds(game, "set", "[UI, Pause, {force: true}]");
    succeeds(game, "set", "[Global, Credits]");
    succeeds(game, "set", "[Global, Race]");
    assert_matches(call(game, "revert", "[Global]"), "{reason: condition}");
}

TEST(the_conditions_of_two_files_count_by_themselves) {
    struct peer *game = peer_join(host_start(NULL), false);
    write_file("c/a.yaml", "channels: {UI: {rules: {Pause: {requires: {Global: [Race, Replay]}}}}}");
    write_file("c/b.yaml", "channels: {UI: {rules: {Pause: {requires: {Global: [Race, Menu]}}}}}");
    assert_matches(apply_folder(game, "c"), "{ok: true}");
    assert_matches(call(game, "batch", "[parallel, [[Global, Menu], [UI, Pause]]]"), "{rule: ['a.yaml:1']}");
    assert_matches(call(game, "batch", "[parallel, [[Global, Replay], [UI, Pause]]]"),
                   "{rule: ['b.yaml:1']}");
    succeeds(game, "batch", "[parallel, [[Global, Race], [UI, Pause]]]");
}

TEST(follow_ups_fire_outermost_first_and_each_with_its_own_before_the_next) {
    struct peer *game = peer_with_config("channels:\n"
                                         "  Global: {rules: {Race.Grid: {sets: {AI: Wait}},\n"
                                         "                   Race.*: {sets: {UI: Hud, Actors: Karts}}}}\n"
                                         "  UI: {rules: {Hud: {sets: {Cameras: Chase}}}}\n");
    succeeds(game, "set", "[Global, Race.Grid, {source: menu, frame: 9}]");
    assert_string_equal(events_after(game, 0), "Global=Race.Grid set, UI=Hud follow, Cameras=Chase follow, "
                                               "Actors=Karts follow, AI=Wait follow");
    assert_matches(at(call(game, "history", "[]"), "events.4"),
                   "{kind: set, batch: 1, source: menu, frame: 9}");

    succeeds(game, "batch", "[sequential, [[UI, Map], [Global, Race.Lap]]]");
    assert_string_equal(events_after(game, 5), "UI=Map set, Global=Race.Lap set");
    succeeds(game, "revert", "[Global]");
    assert_string_equal(events_after(game, 7), "Global=Race.Grid revert");
}

TEST(a_keys_remaining_entries_fire_after_a_follow_up_has_moved_its_channel_on) {
    struct peer *game = peer_with_config("channels:\n"
                                         "  Global: {rules: {Boot: {sets: {Systems: Ready, UI: Logo}}}}\n"
                                         "  Systems: {rules: {Ready: {sets: {Global: Menu}}}}\n");
    succeeds(game, "set", "[Global, Boot]");
    assert_string_equal(events_after(game, 0),
                        "Global=Boot set, Systems=Ready follow, Global=Menu follow, UI=Logo follow");
}

static const char racing[] = "channels:\n"
                             "  Global: {initial: Menu, rules: {Race: {sets: {UI: Hud}}}}\n"
                             "  UI:\n"
                             "    initial: Main\n"
                             "    rules:\n"
                             "      Main: {allow: [Saving, Crashed]}\n"
                             "      Saving: {deny: Hud}\n"
                             "      Crashed: {terminal: true}\n";

TEST(a_refused_follow_up_refuses_the_move_and_names_both_rules) {
    struct peer *game = peer_with_config(racing);
    succeeds(game, "can_change", "[Global, Race]");
    succeeds(game, "set", "[UI, Saving]");
    assert_refused(
        call(game, "set", "[Global, Race]"), "vetoed", "['flow.yaml:2', 'flow.yaml:7']",
        "Global cannot go from Menu to Race: flow.yaml:2 then sets UI to Hud, and UI cannot go there "
        "from Saving (flow.yaml:7). Denied: Hud.");
    succeeds(game, "set", "[UI, Crashed]");
    assert_refused(
        call(game, "set", "[Global, Race]"), "terminal", "['flow.yaml:2', 'flow.yaml:8']",
        "Global cannot go from Menu to Race: flow.yaml:2 then sets UI to Hud, and UI cannot go there "
        "from Crashed (flow.yaml:8). Allowed: nothing, as the state is terminal; a reset starts a new "
        "run.");
    assert_string_equal(path_of(game, "Global"), "Menu");
    succeeds(game, "set", "[Global, Race, {force: true}]");
    assert_matches(at(call(game, "history", "[{after: 4}]"), "events"),
                   "[{kind: force}, {kind: force, via: follow}]");
}

TEST(a_games_own_batch_still_works_after_a_designer_adds_the_same_sets) {
    struct peer *game = peer_with_config(racing);
    assert_matches(
        call(game, "can_batch", "[parallel, [[Global, Race], {channel: UI, tag: Hud, push: true}]]"),
        "{code: redundant_state, failed_at: 1}");
    assert_matches(
        call(game, "can_batch", "[parallel, [[Global, Race], {channel: UI, tag: Hud, data: {a: 1}}]]"),
        "{code: redundant_state, failed_at: 1}");
    assert_matches(call(game, "batch", "[sequential, [[Global, Race], [UI, Hud]]]"),
                   "{code: success, applied: 2}");
    assert_matches(call(game, "batch", "[sequential, [[UI, Hud]]]"), "{code: redundant_state}");
}

/* UI's S0 sets AI's S1, which sets UI's S2, and so on; a rule to a line. */
static struct peer *game_with_a_chain(int follow_ups) {
    const char *yaml = "";
    for (int i = 0; i < follow_ups; i++)
        yaml = text("%s--- {channels: {%s: {rules: {S%d: {sets: {%s: S%d}}}}}}\n", yaml, i % 2 ? "AI" : "UI",
                    i, i % 2 ? "UI" : "AI", i + 1);
    return peer_with_config(yaml);
}

TEST(a_change_may_have_32_follow_ups_and_no_more_even_if_forced) {
    assert_matches(call(game_with_a_chain(32), "set", "[UI, S0]"), "{code: success, seq: 33}");
    struct peer *game = game_with_a_chain(33);
    assert_refused(
        call(game, "set", "[UI, S0, {force: true}]"), "endless", "['flow.yaml:33']",
        "UI cannot go from no state to S0: flow.yaml:33 then sets AI to S33, which passes the limit of "
        "32 follow-ups from one change. Break the circle of 'sets' that leads there.");
    assert_string_equal(events_after(game, 0), "");
}

TEST(the_largest_move_reaches_subscribers_and_time_travel_whole) {
    struct peer *game = game_with_a_chain(32), *live = peer_join(game->host, false);
    call(live, "subscribe", "[]");
    assert_matches(call(game, "batch", text("[parallel, [%s]]", repeat("[UI, S0], ", LIMIT_BATCH))),
                   "{code: success, applied: 8448}");
    assert_int_equal(object_count(at(next_note(live), "2.1")), 8448);
    succeeds(game, "set", "[Global, Next]");

    struct peer *late = peer_join(game->host, false);
    call(late, "subscribe", "[{after: 0}]");
    assert_between(object_count(at(next_note(late), "2.1")), 8448, 8449);
    assert_matches(call(game, "status", "[{at: 1}]"), "{seq: 8448}");
    assert_matches(call(game, "prune", "[{before: 5000}]"), "{pruned: 0, first_seq: 1}");
}

static const char menus[] = "channels: {UI: {initial: Main, rules: {\n"
                            "  Options.*: {stack: push}, Options.Sound.Test: {stack: push},\n"
                            "  Help: {stack: push, allow: Nowhere, deny: [Main, Options], revert: false},\n"
                            "  Hud: {stack: clear}, Crashed: {stack: push, terminal: true}}}}";

TEST(a_stack_grows_on_coming_under_a_key_and_never_holds_a_state_twice) {
    struct peer *game = peer_with_config(menus);
    succeeds(game, "batch", "[sequential, [[UI, Options.Video], [UI, Options.Sound]]]");
    assert_string_equal(path_of(game, "UI"), "Main > Options.Sound");
    succeeds(game, "set", "[UI, Options.Sound.Test]");
    assert_string_equal(path_of(game, "UI"), "Main Options.Sound > Options.Sound.Test");
    succeeds(game, "set", "[UI, Options.Sound, {push: true}]");
    assert_string_equal(path_of(game, "UI"), "Main > Options.Sound");
    succeeds(game, "set", "[UI, Hud, {push: true}]");
    assert_string_equal(path_of(game, "UI"), "Hud");
    succeeds(game, "set", "[UI, Help]");
    call(game, "reset", "[]");
    assert_string_equal(path_of(game, "UI"), "Main");
}

TEST(back_obeys_terminal_but_no_list_and_may_unwind_to_a_branch) {
    struct peer *game = peer_with_config(menus);
    succeeds(game, "batch", "[sequential, [[UI, Options.Sound], [UI, Options.Sound.Test], [UI, Help]]]");
    succeeds(game, "back", "[UI, {to: Options}]");
    assert_string_equal(path_of(game, "UI"), "Main Options.Sound > Options.Sound.Test");
    assert_matches(call(game, "back", "[UI, {to: Shop, expect: Main}]"), "{code: conflict}");
    assert_refused(
        call(game, "back", "[UI, {to: Shop}]"), "empty_stack", "null",
        "UI has no state under Shop on its stack to go back to. A state is put there by a rule with "
        "'stack: push', or a set with 'push'.");
    succeeds(game, "back", "[UI, {to: Main}]");
    assert_string_equal(events_after(game, 4), "UI=Options.Sound.Test back, UI=Main back");
    assert_refused(call(game, "back", "[UI]"), "empty_stack", "null",
                   "UI has nothing to go back to: its stack is empty. A state is put there by a rule with "
                   "'stack: push', or a set with 'push'.");
    succeeds(game, "set", "[UI, Crashed]");
    assert_refused(call(game, "back", "[UI]"), "terminal", "['flow.yaml:4']",
                   "UI cannot go back from Crashed to Main (flow.yaml:4). Allowed: nothing, as the state is "
                   "terminal; a reset starts a new run.");
}

TEST(a_channel_that_went_back_to_no_state_stays_there_through_a_restart) {
    struct peer *game = peer_join(host_start("db"), false);
    succeeds(game, "set", "[UI, Popup, {push: true}]");
    assert_matches(apply_yaml(game, "channels: {UI: {initial: Main}}"), "{ok: true}");
    assert_string_equal(path_of(game, "UI"), "none > Popup");
    succeeds(game, "back", "[UI]");
    assert_matches(entry_of(restart_after(game, 0), "UI"),
                   "{state: null, previous: PGX.Flow.UI.Popup, stack: []}");
}

TEST(a_stack_holds_32_states_and_no_more_even_if_forced) {
    struct peer *game =
        peer_with_config("channels: {UI: {initial: P0}, AI: {rules: {Alert: {sets: {UI: Help}}}}}\n"
                         "--- {channels: {UI: {rules: {Help: {stack: push}}}}}");
    for (int page = 1; page <= 32; page++) succeeds(game, "set", text("[UI, P%d, {push: true}]", page));
    assert_refused(
        call(game, "set", "[UI, P33, {push: true, force: true}]"), "stack_full", "null",
        "UI cannot go from P32 to P33: its stack has the limit of 32 states. Go back first, or give a "
        "state on the way 'stack: clear'.");
    assert_refused(
        call(game, "set", "[AI, Alert]"), "stack_full", "['flow.yaml:1']",
        "AI cannot go from no state to Alert: flow.yaml:1 then sets UI to Help, and UI cannot go there "
        "from P32: its stack has the limit of 32 states. Go back first, or give a state on the way "
        "'stack: clear'.");
    succeeds(game, "set", "[UI, P1, {push: true}]");
    assert_string_equal(path_of(game, "UI"), "P0 > P1");
}

TEST(a_new_configuration_carries_a_stack_over) {
    struct peer *game = peer_join(host_start(NULL), false);
    for (const char *page = "ABCD"; *page; page++)
        succeeds(game, "batch",
                 text("[parallel, [{channel: UI, tag: %c, push: true, data: {n: 1}},"
                      " {channel: AI, tag: %c, push: true, data: {n: 1}}]]",
                      *page, *page));
    assert_matches(apply_yaml(game, "channels: {UI: {redirects: {C: A, D: E}}, AI: {root: Game.AI}}"),
                   "{ok: true}");
    assert_string_equal(path_of(game, "UI"), "none A > E");
    assert_matches(entry_of(game, "UI"), "{data: {n: 1}, previous: PGX.Flow.UI.A}");
    assert_matches(entry_of(game, "AI"),
                   "{state: null, previous: null, stack: [], data: null, previous_data: null}");
}

TEST(data_lasts_until_the_next_change_and_comes_back_with_its_state) {
    struct peer *game = peer_join(host_start(NULL), false);
    succeeds(game, "set", "[Global, Race, {data: {track: Dunes, laps: 3, gap: 0.25, night: true}}]");
    succeeds(game, "set", "[Global, Pause, {push: true}]");
    assert_matches(entry_of(game, "Global"), "{data: null}");
    succeeds(game, "set", "[Global, Lost, {data: {why: cable}}]");
    succeeds(game, "back", "[Global]");
    assert_matches(entry_of(game, "Global"), "{data: {track: Dunes, laps: 3, gap: 0.25, night: true}}");
    succeeds(game, "revert", "[Global]");
    assert_string_equal(json(at(entry_of(game, "Global"), "data")), "{\"why\":\"cable\"}");
}

static const char *set_with_values(int count) {
    const char *values = "";
    for (int i = 0; i < count; i++) values = text("%sk%d: %d, ", values, i, i);
    return text("[UI, V%d, {data: {%s}}]", count, values);
}

TEST(data_is_flat_with_16_values_and_1_kib_at_most) {
    struct peer *game = peer_join(host_start(NULL), false);
    succeeds(game, "set", set_with_values(16));
    assert_contains(call_fails(game, "set", set_with_values(17), RPC_BAD_REQUEST), "limit of 16 values");
    succeeds(game, "set", text("[UI, Full, {data: {k: %s}}]", repeat("x", 1023)));
    assert_contains(
        call_fails(game, "set", text("[UI, Over, {data: {k: %s}}]", repeat("x", 1024)), RPC_BAD_REQUEST),
        "limit of 1 KiB");
    assert_contains(call_fails(game, "set", "[UI, Deep, {data: {k: [1]}}]", RPC_BAD_REQUEST), "flat map");
    assert_contains(call_fails(game, "batch", "[sequential, [[UI, A], {channel: UI, tag: B, data: {k: {}}}]]",
                               RPC_BAD_REQUEST),
                    "Step 1 of the batch");
    assert_string_equal(path_of(game, "UI"), "Full");
}

TEST(the_stacks_and_data_of_one_request_may_come_to_4_mib) {
    struct peer *game = peer_join(host_start(NULL), false);
    for (int page = 0; page < 31; page++)
        succeeds(game, "set", text("[UI, P%d, {push: true, data: {k: %s}}]", page, repeat("x", 1000)));
    const char *pair = "{channel: UI, tag: Top, push: true}, {op: back, channel: UI}, ";
    assert_contains(call_fails(game, "batch", text("[sequential, [%s]]", repeat(pair, 128)), RPC_LIMIT),
                    "4 MiB. Split it.");
    assert_matches(call(game, "batch", text("[sequential, [%s]]", repeat(pair, 60))),
                   "{applied: 120, seq: 151}");
}

TEST(a_re_entry_fires_its_own_keys_sets_and_leaves_the_past_alone) {
    struct peer *game = peer_with_config("channels: {Global: {initial: Menu, rules: {\n"
                                         "  Race.*: {sets: {UI: Hud}, allow: Boss},\n"
                                         "  Race.Grid: {sets: {AI: Wait}, stack: push},\n"
                                         "  Boss: {deny: Boss}}}}");
    succeeds(game, "batch", "[sequential, [[Global, Race.Grid], [UI, Map], [AI, Drive]]]");
    host_pass(game->host, SECOND_US);
    succeeds(game, "set", "[Global, Race.Grid, {reenter: true, push: true}]");
    assert_string_equal(events_after(game, 6), "Global=Race.Grid reenter, AI=Wait follow");
    assert_matches(entry_of(game, "Global"),
                   "{previous: PGX.Flow.Global.Menu, stack: [PGX.Flow.Global.Menu], elapsed_us: 0}");
    succeeds(game, "set", "[Global, Boss, {reenter: true}]");
    assert_string_equal(events_after(game, 8), "Global=Boss set");
    assert_refused(call(game, "set", "[Global, Boss, {reenter: true}]"), "vetoed", "['flow.yaml:4']",
                   "Global cannot enter Boss again (flow.yaml:4). Denied: Boss.");
}

RUN_TESTS(CASE(always_allow_adds_to_every_list_and_closes_no_open_state),
          CASE(a_closed_state_without_a_list_goes_only_to_always_allow),
          CASE(a_default_is_followed_all_the_way_down_before_any_check),
          CASE(neither_side_can_break_a_condition_and_the_refusal_names_both),
          CASE(a_condition_is_judged_at_the_end_of_a_move),
          CASE(a_condition_that_was_forced_open_stops_no_other_move),
          CASE(the_conditions_of_two_files_count_by_themselves),
          CASE(follow_ups_fire_outermost_first_and_each_with_its_own_before_the_next),
          CASE(a_keys_remaining_entries_fire_after_a_follow_up_has_moved_its_channel_on),
          CASE(a_refused_follow_up_refuses_the_move_and_names_both_rules),
          CASE(a_games_own_batch_still_works_after_a_designer_adds_the_same_sets),
          CASE(a_change_may_have_32_follow_ups_and_no_more_even_if_forced),
          CASE(the_largest_move_reaches_subscribers_and_time_travel_whole),
          CASE(a_stack_grows_on_coming_under_a_key_and_never_holds_a_state_twice),
          CASE(back_obeys_terminal_but_no_list_and_may_unwind_to_a_branch),
          CASE(a_channel_that_went_back_to_no_state_stays_there_through_a_restart),
          CASE(a_stack_holds_32_states_and_no_more_even_if_forced),
          CASE(a_new_configuration_carries_a_stack_over),
          CASE(data_lasts_until_the_next_change_and_comes_back_with_its_state),
          CASE(data_is_flat_with_16_values_and_1_kib_at_most),
          CASE(the_stacks_and_data_of_one_request_may_come_to_4_mib),
          CASE(a_re_entry_fires_its_own_keys_sets_and_leaves_the_past_alone))
