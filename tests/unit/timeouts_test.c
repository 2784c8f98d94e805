/* Time in state and timeouts, by example. */
#include "tests/support/faults.h"
#include "tests/support/story.h"
#include <errno.h>

static const char countdown[] = "channels:\n"
                                "  Global:\n"
                                "    initial: Count\n"
                                "    hold_while: {UI: Pause}\n"
                                "    rules:\n"
                                "      Count: {allow: Help, timeout: {after: 3s, go: Race}}\n"
                                "      Race: {stack: push, excludes: {Systems: Loading}}\n"
                                "      Help: {stack: push}\n";

static struct peer *game_on_disk(void) {
    struct peer *game = peer_join(host_start("db"), false);
    assert_matches(apply_yaml(game, countdown), "{ok: true}");
    assert_string_equal(path_of(game, "Global"), "Count");
    return game;
}

static struct peer *game_with(const char *yaml) {
    struct peer *game = peer_with_config(yaml);
    call(game, "status", "[]"); /* makes the instance */
    return game;
}

static int64_t remaining_us(struct peer *game) {
    return int_at(entry_of(game, "Global"), "timeout.remaining_us");
}

TEST(a_timeout_fires_at_its_moment_without_an_allow_and_then_nothing_wakes) {
    struct peer *game = game_with(countdown);
    host_pass(game->host, 3 * SECOND_US - 1);
    assert_matches(entry_of(game, "Global"),
                   "{elapsed_us: 2999999, timeout: {go: PGX.Flow.Global.Race, remaining_us: 1}}");
    assert_int_equal(service_deadline(game->host->service), game->host->now.steady_us + 1);
    host_pass(game->host, 1);
    assert_matches(at(call(game, "history", "[{after: 1}]"), "events"),
                   "[{to: PGX.Flow.Global.Race, kind: set, via: timeout, source: timeout}]");
    host_pass(game->host, 60 * SECOND_US);
    assert_int_equal(service_deadline(game->host->service), SERVICE_NO_DEADLINE);
}

TEST(no_request_overtakes_a_timeout_that_is_due) {
    static const char *const requests[][3] = {
        {"set", "[Global, Help, {expect: Count}]", "{code: conflict}"},
        {"status", "[]", "{seq: 2}"},
        {"history", "[{after: 1}]", "{events: [{via: timeout}]}"},
        {"subscribe", "[]", "{snapshot: {seq: 2}}"},
    };
    for (size_t i = 0; i < COUNT_OF(requests); i++) {
        struct peer *game = game_with(countdown);
        game->host->now.steady_us += 3 * SECOND_US;
        assert_matches(call(game, requests[i][0], requests[i][1]), requests[i][2]);
    }
}

TEST(held_time_stands_still_even_while_the_daemon_is_down_and_other_time_runs) {
    struct peer *game = game_on_disk();
    host_pass(game->host, SECOND_US);
    succeeds(game, "set", "[UI, Pause.Options]");
    game = restart_after(game, 60 * SECOND_US);
    assert_matches(entry_of(game, "Global"), "{held: true, elapsed_us: 1000000}");
    succeeds(game, "set", "[UI, Hud]");
    game = restart_after(game, SECOND_US);
    assert_int_equal(remaining_us(game), SECOND_US);
    assert_string_equal(path_of(restart_after(game, SECOND_US), "Global"), "Count > Race");
}

TEST(back_goes_on_from_the_time_that_a_state_had_unless_its_timeout_left_it) {
    struct peer *game = game_with(countdown);
    host_pass(game->host, SECOND_US);
    succeeds(game, "set", "[Global, Help]");
    host_pass(game->host, 60 * SECOND_US);
    succeeds(game, "back", "[Global]");
    assert_int_equal(remaining_us(game), 2 * SECOND_US);
    host_pass(game->host, 2 * SECOND_US);
    succeeds(game, "back", "[Global]");
    assert_int_equal(remaining_us(game), 3 * SECOND_US);
    host_pass(game->host, SECOND_US);
    succeeds(game, "batch", "[sequential, [[Global, Help], {op: revert, channel: Global}]]");
    assert_int_equal(remaining_us(game), 3 * SECOND_US);
}

TEST(a_refused_timeout_is_noted_once_and_tried_after_each_move_but_not_inside_a_batch) {
    struct peer *game = game_with(countdown);
    succeeds(game, "set", "[Systems, Loading]");
    host_pass(game->host, 60 * SECOND_US);
    succeeds(game, "set", "[AI, Idle]");
    host_pass(game->host, 60 * SECOND_US);
    assert_int_equal(remaining_us(game), 0);
    assert_int_equal(service_deadline(game->host->service), SERVICE_NO_DEADLINE);
    assert_matches(
        at(call(game, "refusals", "[]"), "refusals"),
        "[{reason: condition, source: timeout, rule: ['flow.yaml:6', 'flow.yaml:7'], message: "
        "'Global cannot go from Count to Race by the timeout at flow.yaml:6: while Global is in Race, "
        "Systems must not be under Loading (flow.yaml:7), and it would be in Loading. It is tried again "
        "after each change.'}]");
    succeeds(game, "batch", "[sequential, [[Systems, Ready], [AI, Drive]]]");
    assert_string_equal(events_after(game, 3), "Systems=Ready set, AI=Drive set, Global=Race timeout");
}

TEST(a_refused_timeout_is_tried_after_the_move_of_each_timeout_that_is_due_with_it) {
    struct peer *game =
        game_with(text("%s"
                       "  Systems: {initial: Loading, rules: {Loading: {timeout: {after: 3s, go: Ready}}}}\n"
                       "  Actors: {initial: Wait, rules: {Wait: {timeout: {after: 3s, go: Go}}}}\n",
                       countdown));
    host_pass(game->host, 3 * SECOND_US);
    assert_string_equal(events_after(game, 3),
                        "Systems=Ready timeout, Global=Race timeout, Actors=Go timeout");
}

TEST(a_timeout_to_the_current_state_is_passed_over) {
    struct peer *game =
        game_with("channels: {UI: {initial: Map, rules: {'*': {timeout: {after: 1, go: Idle}}}}}");
    host_pass(game->host, SECOND_US);
    host_pass(game->host, 60 * SECOND_US);
    assert_string_equal(events_after(game, 1), "UI=Idle timeout");
    assert_matches(call(game, "refusals", "[]"), "{total: 0}");
    assert_int_equal(service_deadline(game->host->service), SERVICE_NO_DEADLINE);
}

TEST(a_new_configuration_counts_the_time_already_spent) {
    struct peer *game = game_with("channels: {Global: {initial: Count}}");
    host_pass(game->host, 2 * SECOND_US);
    assert_matches(apply_yaml(game, countdown), "{ok: true}");
    assert_int_equal(remaining_us(game), SECOND_US);
}

TEST(setting_the_systems_clock_neither_fires_nor_delays_a_timeout) {
    static const int64_t leaps_us[] = {3600 * SECOND_US, -3600 * SECOND_US, 400 * DAY_US, -400 * DAY_US};
    for (size_t i = 0; i < 2 * COUNT_OF(leaps_us); i++) {
        struct peer *game = game_with(countdown);
        host_pass(game->host, SECOND_US);
        game->host->now.wall_us += leaps_us[i / 2];
        host_pass(game->host, SECOND_US);
        assert_int_equal(remaining_us(game), SECOND_US);
        succeeds(game, i % 2 ? "set" : "can_change", "[AI, Idle]");
        host_pass(game->host, SECOND_US - 1);
        assert_int_equal(remaining_us(game), 1);
        host_pass(game->host, 1);
        assert_string_equal(path_of(game, "Global"), "Count > Race");
    }
}

TEST(a_leap_of_the_clock_is_no_time_in_state_in_history_or_after_a_restart) {
    struct peer *game = game_on_disk();
    host_pass(game->host, SECOND_US);
    game->host->now.wall_us += 2 * DAY_US;
    succeeds(game, "set", "[AI, Idle]");
    succeeds(game, "set", "[AI, Drive]");
    assert_int_equal(int_at(call(game, "history", "[{after: 1}]"), "events.0.jump_us"), 2 * DAY_US);
    game = restart_after(game, SECOND_US);
    assert_matches(at(call(game, "status", "[{at: 2}]"), "channels.0"), "{elapsed_us: 1000000}");
    assert_int_equal(remaining_us(game), SECOND_US);
}

TEST(a_state_that_is_pushed_right_after_a_leap_keeps_its_true_time) {
    struct peer *game = game_with(countdown);
    host_pass(game->host, SECOND_US);
    game->host->now.wall_us += 2 * DAY_US;
    succeeds(game, "batch", "[sequential, [[Global, Help], {op: back, channel: Global}]]");
    assert_int_equal(remaining_us(game), 2 * SECOND_US);
}

TEST(a_timeout_whose_commit_fails_shows_nowhere_and_fires_once_when_the_disk_is_mended) {
    struct faults *faults = faults_start_in_process();
    struct peer *game = game_on_disk(), *watcher = peer_join(game->host, false);
    call(watcher, "subscribe", "[]");
    *faults = (struct faults){.countdown = 1, .error = EIO};
    host_pass(game->host, 3 * SECOND_US);
    assert_true(faults->struck > 0);
    assert_null(next_note(watcher));
    assert_between(service_deadline(game->host->service) - game->host->now.steady_us, 1, SECOND_US);
    call_fails(game, "set", "[AI, Idle]", RPC_STORAGE);
    assert_matches(entry_of(game, "Global"), "{state: PGX.Flow.Global.Count, timeout: {remaining_us: 0}}");
    assert_string_equal(events_after(game, 1), "");

    faults->struck = 0;
    host_pass(game->host, SECOND_US);
    assert_matches(at(next_note(watcher), "2.1"), "[{seq: 2, via: timeout}]");
    peer_close(watcher);
    assert_string_equal(events_after(restart_after(game, 0), 1), "Global=Race timeout");
}

TEST(nothing_fires_in_a_file_that_is_only_read) {
    struct peer *game = game_on_disk();
    game->host->options.store.mode = STORE_READ_ONLY;
    game = restart_after(game, 60 * SECOND_US);
    host_pass(game->host, 60 * SECOND_US);
    assert_string_equal(path_of(game, "Global"), "Count");
}

TEST(nothing_fires_after_a_replayed_event_until_a_live_one) {
    struct peer *game = game_on_disk();
    call(game, "replay", "[[{channel: AI, to: PGX.Flow.AI.Idle}]]");
    game = restart_after(game, 60 * SECOND_US);
    assert_string_equal(path_of(game, "Global"), "Count");
    succeeds(game, "set", "[AI, Drive]");
    assert_string_equal(path_of(game, "Global"), "Count > Race");
}

RUN_TESTS(CASE(a_timeout_fires_at_its_moment_without_an_allow_and_then_nothing_wakes),
          CASE(no_request_overtakes_a_timeout_that_is_due),
          CASE(held_time_stands_still_even_while_the_daemon_is_down_and_other_time_runs),
          CASE(back_goes_on_from_the_time_that_a_state_had_unless_its_timeout_left_it),
          CASE(a_refused_timeout_is_noted_once_and_tried_after_each_move_but_not_inside_a_batch),
          CASE(a_refused_timeout_is_tried_after_the_move_of_each_timeout_that_is_due_with_it),
          CASE(a_timeout_to_the_current_state_is_passed_over),
          CASE(a_new_configuration_counts_the_time_already_spent),
          CASE(setting_the_systems_clock_neither_fires_nor_delays_a_timeout),
          CASE(a_leap_of_the_clock_is_no_time_in_state_in_history_or_after_a_restart),
          CASE(a_state_that_is_pushed_right_after_a_leap_keeps_its_true_time),
          CASE(a_timeout_whose_commit_fails_shows_nowhere_and_fires_once_when_the_disk_is_mended),
          CASE(nothing_fires_in_a_file_that_is_only_read),
          CASE(nothing_fires_after_a_replayed_event_until_a_live_one))
