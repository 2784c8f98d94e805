#include "tests/support/peer.h"

static doc set(struct peer *game, const char *channel, const char *tag) {
    return call(game, "set", text("[%s, '%s']", channel, tag));
}

static void force(struct peer *game, const char *tag) {
    call(game, "set", text("[Global, '%s', {force: true}]", tag));
}

TEST(a_refusal_names_the_rules_the_code_and_what_is_allowed) {
    assert_matches(set(peer_with_game(), "Global", "GameOver"),
                   "{code: validation_error, reason: not_allowed, error_code: 101, seq: 2, rule: "
                   "['flow.yaml:6', 'pack.yaml:4'], message: "
                   "'Global cannot go from MainMenu to GameOver (flow.yaml:6, pack.yaml:4, code 101). "
                   "Allowed: Loading, Options, Credits, Arena.'}");
}

TEST(every_cell_of_the_five_state_table_has_its_outcome) {
    static const char *const states[] = {"MainMenu", "Loading", "InGame.Playing", "InGame.Paused",
                                         "GameOver", "Options", "Credits",        "Arena"};
    /* Allowed, not allowed, vetoed or the same state; then whether it may revert. */
    static const char *const table[] = {"=ynnnyyy n", "y=yvnnnn n", "nn=yynnn y", "yny=nnnn y", "ynnn=nyn n"};
    struct peer *game = peer_with_game();
    for (size_t from = 0; from < COUNT_OF(table); from++) {
        for (size_t to = 0; to < COUNT_OF(states); to++) {
            char cell = table[from][to];
            force(game, states[from]);
            const char *expected = cell == 'y'   ? "{code: success}"
                                   : cell == '=' ? "{code: redundant_state}"
                                   : cell == 'v' ? "{reason: vetoed}"
                                                 : "{reason: not_allowed}";
            assert_matches(call(game, "can_change", text("[Global, %s]", states[to])), expected);
            assert_matches(set(game, "Global", states[to]), expected);
            assert_string_equal(text_at(call(game, "get", "[Global]"), "state"),
                                text("PGX.Flow.Global.%s", states[cell == 'y' ? to : from]));
        }
        force(game, states[from]);
        assert_matches(call(game, "revert", "[Global]"),
                       table[from][9] == 'y' ? "{code: success}" : "{reason: revert_forbidden}");
    }
}

TEST(a_longer_name_is_not_under_a_shorter_one) {
    struct peer *game = peer_with_game();
    assert_matches(set(game, "UI", "PGX.Flow.UIX.Menu"), "{code: validation_error, reason: outside_channel}");
    assert_matches(set(game, "UI", "PGX.Flow.UI"), "{reason: outside_channel}");
    set(game, "Global", "Loading");
    assert_matches(set(game, "Global", "InGameShop"), "{reason: not_allowed}");
}

TEST(a_strict_channel_suggests_the_nearest_state) {
    doc outcome = set(peer_with_game(), "UI", "Pasued");
    assert_matches(outcome, "{code: validation_error, reason: undeclared}");
    assert_contains(text_at(outcome, "message"), "Did you mean 'Paused'?");
}

TEST(the_first_check_that_fails_gives_the_outcome) {
    struct peer *game = peer_with_game();
    assert_matches(set(game, "8", "A..B"), "{code: invalid_context, reason: unknown_channel}");
    assert_matches(call(game, "set", "[UI, A..B, {expect: HUD}]"),
                   "{code: invalid_context, reason: malformed_tag}");
    assert_matches(call(game, "set", "[UI, Nope, {expect: HUD, force: true}]"), "{reason: undeclared}");
    assert_matches(call(game, "set", "[UI, Menu, {expect: HUD}]"),
                   "{code: conflict, reason: unexpected_state}");
    assert_matches(call(game, "set", "[1, menu, {expect: MENU, force: true}]"), "{code: redundant_state}");
    assert_matches(call(game, "set", "[AI, Idle, {expect: ''}]"), "{code: success}");
    assert_matches(call(game, "revert", "[AI, {expect: Other}]"), "{code: conflict}");
    assert_matches(call(game, "revert", "[AI]"), "{code: invalid_context, reason: no_previous}");
    assert_matches(set(game, "AI", repeat("x", 255 - strlen("PGX.Flow.AI."))), "{code: success}");
    assert_matches(set(game, "AI", repeat("x", 256 - strlen("PGX.Flow.AI."))), "{reason: malformed_tag}");
}

TEST(each_field_comes_from_the_nearest_key_and_every_deny_counts) {
    struct peer *game = peer_with_config("channels:\n Global:\n  rules:\n"
                                         "   '*': {deny: [Secret], error_code: 1}\n"
                                         "   Game.*: {allow: [Game, Menu, Secret], revert: false}\n"
                                         "   Game.Boss: {deny: [Menu], error_code: 7}\n"
                                         "   Game.Over: {terminal: true}\n");
    force(game, "Game.Boss");
    assert_matches(set(game, "Global", "Menu"),
                   "{reason: vetoed, error_code: 7, rule: ['flow.yaml:6', 'flow.yaml:4']}");
    assert_matches(set(game, "Global", "Shop"), "{reason: not_allowed, rule: ['flow.yaml:5']}");
    assert_matches(set(game, "Global", "Game.Boss.Two"), "{code: success}");
    assert_matches(call(game, "can_change", "[Global, Menu]"), "{code: success}");
    assert_matches(set(game, "Global", "Secret.Room"), "{reason: vetoed, error_code: 1}");
    assert_matches(call(game, "revert", "[Global]"), "{reason: revert_forbidden, rule: ['flow.yaml:5']}");
    set(game, "Global", "Game.Over");
    assert_matches(set(game, "Global", "Menu"), "{reason: terminal}");
    assert_matches(call(game, "allowed", "[Global]"), "{open: false, revert: false, states: []}");
    assert_matches(call(game, "allowed", "[Global, {from: Game}]"),
                   "{open: true, revert: true, deny: [PGX.Flow.Global.Secret]}");
}

TEST(rules_for_one_key_merge_across_files) {
    struct peer *game = peer_join(host_start(NULL), false);
    write_file(
        "c/b.yaml",
        "channels: {AI: {rules: {Idle: {allow: [Run, Walk], revert: true, error_code: 2, description: b}}}}");
    write_file(
        "c/a.yaml",
        "channels: {AI: {rules: {idle: {allow: [Walk], deny: [Run.Fast], revert: false, error_code: 1}}}}");
    apply_folder(game, "c");
    assert_matches(
        at(call(game, "rules", "[AI]"), "rules"),
        "[{allow: [PGX.Flow.AI.Walk, PGX.Flow.AI.Run], deny: [PGX.Flow.AI.Run.Fast], revert: false, "
        "error_code: 1, description: b, rule: ['a.yaml:1', 'b.yaml:1']}]");
}

TEST(a_tag_is_shown_as_configured_else_as_first_stored) {
    struct peer *game = peer_with_game();
    call(game, "can_change", "[AI, IDLE]");
    call(game, "set", "[AI, iDLE, {expect: Other}]");
    set(game, "AI", "Idle");
    set(game, "AI", "Run");
    set(game, "AI", "pgx.flow.ai.IDLE");
    assert_matches(call(game, "get", "[ai]"), "{channel: AI, state: PGX.Flow.AI.Idle}");
    apply_yaml(game, "channels: {AI: {states: [IdlE]}}");
    assert_matches(call(game, "get", "[AI]"), "{state: PGX.Flow.AI.IdlE}");
}

TEST(a_parallel_batch_is_all_or_nothing_and_a_sequential_one_keeps_its_start) {
    struct peer *game = peer_with_game();
    const char *steps = "[[UI, Overlay], [Global, Loading], [Global, GameOver], [AI, Idle]]";
    assert_matches(call(game, "batch", text("[parallel, %s]", steps)),
                   "{reason: not_allowed, applied: 0, failed_at: 2, seq: 2}");
    assert_matches(call(game, "can_batch", text("[sequential, %s]", steps)),
                   "{applied: 2, failed_at: 2, seq: 2}");
    assert_matches(call(game, "batch", text("[sequential, %s]", steps)),
                   "{applied: 2, failed_at: 2, seq: 4}");
    assert_matches(call(game, "batch", "[parallel, [[UI, HUD], [AI, Idle]]]"),
                   "{code: redundant_state, failed_at: 0}");
    assert_matches(call(game, "batch",
                        "[parallel, [[UI, HUD], [AI, Idle], [AI, Run]], {skip_redundant: true, frame: 0}]"),
                   "{code: success, applied: 2, failed_at: null}");
    assert_matches(call(game, "batch", "[parallel, []]"), "{code: invalid_context, reason: empty_batch}");
    assert_matches(
        at(call(game, "history", "[{after: 2}]"), "events"),
        "[{to: PGX.Flow.UI.HUD, batch: null, frame: null}, {batch: null}, {batch: 5, frame: 0}, {batch: 5}]");
}

TEST(a_reset_starts_a_run_with_eight_initial_events_and_no_previous_states) {
    struct peer *game = peer_with_game();
    set(game, "Global", "Loading");
    set(game, "AI", "Idle");
    assert_matches(call(game, "reset", "[{label: again}]"), "{run: 2, seq: 12}");
    assert_matches(at(call(game, "history", "[{run: 2}]"), "events"),
                   "[{kind: initial, batch: 5, to: PGX.Flow.Global.MainMenu}, {}, {}, {from: "
                   "PGX.Flow.AI.Idle, to: null, batch: 5}, {}, {}, {}, {}]");
    assert_matches(call(game, "get", "[Global]"), "{previous: null}");
    assert_matches(at(call(game, "runs", "[]"), "runs"),
                   "[{run: 1, events: 4}, {run: 2, first_seq: 5, label: again, current: true}]");
}

TEST(instances_are_independent) {
    struct peer *game = peer_with_game(), *other = peer_join(game->host, false);
    call(other, "hello", "[{instance: server, name: dedicated}]");
    set(other, "Global", "Loading");
    assert_matches(call(game, "get", "[Global]"), "{state: PGX.Flow.Global.MainMenu}");
    assert_matches(at(call(other, "history", "[]"), "events.2"),
                   "{instance: server, seq: 3, source: dedicated}");
}

TEST(a_renamed_state_follows_its_redirect_and_without_one_draws_a_warning) {
    struct host *host = host_start("db");
    struct peer *game = peer_join(host, false);
    apply_yaml(game, "channels: {AI: {states: [Idle, Fight]}}");
    set(game, "AI", "Idle");
    set(game, "AI", "Fight");
    assert_contains(
        text_at(apply_yaml(game, "channels: {AI: {states: [Rest, Combat]}}"), "diagnostics.0.message"),
        "PGX.Flow.AI.Fight");
    assert_matches(
        apply_yaml(
            game,
            "channels: {AI: {states: [Rest, Combat], redirects: {Idle: Rest, Fight: Brawl, Brawl: Combat}}}"),
        "{diagnostics: []}");
    apply_yaml(game, "channels: {AI: {states: [Rest, Combat]}}");
    peer_close(game);
    host_restart(host);
    game = peer_join(host, false);
    assert_matches(call(game, "get", "[AI]"), "{state: PGX.Flow.AI.Combat, previous: PGX.Flow.AI.Rest}");
    assert_matches(
        at(call(game, "history", "[]"), "events"),
        "[{to: PGX.Flow.AI.Idle}, {to: PGX.Flow.AI.Fight}, {kind: rename, to: PGX.Flow.AI.Combat}]");
}

TEST(a_new_root_moves_the_state_to_the_initial_one_or_to_none) {
    struct peer *game = peer_with_game();
    set(game, "Global", "Loading");
    apply_yaml(
        game,
        "channels: {Global: {root: My.Game, initial: Boot}, UI: {root: My.Screen}, AI: {initial: Idle}}");
    assert_matches(
        at(call(game, "history", "[{after: 3}]"), "events"),
        "[{kind: rename, to: My.Game.Boot}, {kind: rename, to: null}, {kind: initial, channel: AI}]");
    assert_matches(call(game, "get", "[Global]"), "{root: My.Game, previous: null}");
    assert_matches(set(game, "Global", "my.screen.HUD"), "{reason: outside_channel}");
}

TEST(a_change_of_the_system_clock_does_not_distort_durations) {
    struct host *host = host_start("db");
    struct peer *game = peer_join(host, false);
    set(game, "AI", "A");
    host->now.wall_us -= DAY_US;
    host_pass(host, 5);
    set(game, "AI", "B");
    peer_close(game);
    host_restart(host);
    host_pass(host, 7);
    game = peer_join(host, false);
    set(game, "AI", "C");
    doc events = at(call(game, "history", "[]"), "events");
    assert_int_equal(int_at(events, "1.time_us") - int_at(events, "0.time_us"), 5);
    assert_int_equal(int_at(events, "2.time_us") - int_at(events, "1.time_us"), 7);
}

TEST(the_latest_256_refusals_are_listed_and_questions_are_not_among_them) {
    struct peer *game = peer_with_game();
    for (int i = 1; i <= 300; i++)
        call(game, "set", text("[Global, GameOver, {frame: %d, source: pad%d}]", i, i));
    call(game, "can_change", "[Global, GameOver]");
    doc refusals = at(call(game, "refusals", "[]"), "refusals");
    assert_int_equal(object_count(refusals), 256);
    assert_matches(
        at(refusals, "255"),
        "{frame: 300, source: pad300, channel: Global, to: PGX.Flow.Global.GameOver, reason: not_allowed}");
}

RUN_TESTS(CASE(a_refusal_names_the_rules_the_code_and_what_is_allowed),
          CASE(every_cell_of_the_five_state_table_has_its_outcome),
          CASE(a_longer_name_is_not_under_a_shorter_one), CASE(a_strict_channel_suggests_the_nearest_state),
          CASE(the_first_check_that_fails_gives_the_outcome),
          CASE(each_field_comes_from_the_nearest_key_and_every_deny_counts),
          CASE(rules_for_one_key_merge_across_files), CASE(a_tag_is_shown_as_configured_else_as_first_stored),
          CASE(a_parallel_batch_is_all_or_nothing_and_a_sequential_one_keeps_its_start),
          CASE(a_reset_starts_a_run_with_eight_initial_events_and_no_previous_states),
          CASE(instances_are_independent),
          CASE(a_renamed_state_follows_its_redirect_and_without_one_draws_a_warning),
          CASE(a_new_root_moves_the_state_to_the_initial_one_or_to_none),
          CASE(a_change_of_the_system_clock_does_not_distort_durations),
          CASE(the_latest_256_refusals_are_listed_and_questions_are_not_among_them))
