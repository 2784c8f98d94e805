/* Idle instances are deleted, and no others. */
#include "tests/support/story.h"

#define HOUR_US (3600 * SECOND_US)
#define MINUTE_US (60 * SECOND_US)

static struct buffer logged;

static void keep_line(enum log_level level, const char *line, void *context) {
    (void)context, (void)level;
    buffer_printf(&logged, "%s\n", line);
}

static struct peer *start(void) {
    buffer_free(&logged);
    struct service_options options = {.store.path = "db", .expire_us = HOUR_US, .log = keep_line};
    return peer_join(host_start_with(options), false);
}

static struct peer *join(struct peer *admin, const char *hello) {
    struct peer *peer = peer_join(admin->host, false);
    call(peer, "hello", text("[{%s}]", hello));
    return peer;
}

static void play(struct peer *admin, const char *instance, const char *method, const char *params) {
    struct peer *game = join(admin, text("instance: %s", instance));
    call(game, method, params);
    peer_close(game);
    host_pass(admin->host, 0);
}

static const char *left_after(struct peer *admin, int64_t span_us) {
    host_pass(admin->host, span_us);
    doc rows = at(call(admin, "instances", "[]"), "instances");
    const char *names = "";
    for (size_t i = 0; i < object_count(rows); i++)
        names = text("%s%s%s", names, i ? " " : "", text_at(object_at(rows, i), "name"));
    return names;
}

TEST(an_idle_instance_goes_on_time_and_is_logged) {
    struct peer *admin = start();
    play(admin, "old", "set", "[AI, A]");
    host_pass(admin->host, MINUTE_US);
    play(admin, "young", "set", "[AI, A]");
    assert_string_equal(left_after(admin, 59 * MINUTE_US - 1), "old young");
    assert_int_equal(service_deadline(admin->host->service), admin->host->now.steady_us + 1);
    assert_string_equal(left_after(admin, 1), "young");
    assert_contains(buffer_text(&logged), "'old' has expired");
    assert_string_equal(left_after(restart_after(admin, 0), 0), "young");
}

TEST(a_game_holds_its_instance_and_the_time_starts_when_it_leaves) {
    struct peer *admin = start(), *game = join(admin, "instance: quiet");
    assert_string_equal(left_after(admin, 5 * HOUR_US), "quiet");
    admin->host->now.steady_us += 30 * SECOND_US; /* with no turn, so that the service has not seen it */
    peer_close(game);
    host_pass(admin->host, 0);
    assert_string_equal(left_after(admin, HOUR_US - 1), "quiet");
    assert_string_equal(left_after(admin, 1), "");
}

TEST(reading_and_new_rules_are_no_activity) {
    struct peer *admin = start();
    play(admin, "visited", "status", "[]");
    play(admin, "watched", "status", "[]");
    host_pass(admin->host, 59 * MINUTE_US);
    apply_yaml(admin, "channels: {UI: {rules: {A: {}}}}");
    call(join(admin, "instance: visited, history: ''"), "history", "[]");
    struct peer *watcher = join(admin, "instance: watched, create: false");
    assert_string_equal(left_after(admin, MINUTE_US), "watched");
    peer_close(watcher);
    assert_string_equal(left_after(admin, MINUTE_US), "");
}

TEST(a_running_timeout_and_a_will_come_first) {
    struct peer *admin = start();
    assert_matches(apply_yaml(admin, "channels: {UI: {rules: {A: {timeout: {after: 3h, go: B}}}}}"),
                   "{ok: true}");
    play(admin, "timed", "set", "[UI, A]");
    struct peer *game = join(admin, "instance: willed");
    call(game, "will", "[[[AI, Lost]]]");
    call(game, "hello", "[{instance: timed, history: ''}]");
    assert_string_equal(left_after(admin, 2 * HOUR_US), "timed willed");
    peer_close(game);
    assert_string_equal(left_after(admin, 0), "timed willed");
    assert_string_equal(left_after(admin, HOUR_US), "timed");
    assert_string_equal(left_after(admin, HOUR_US), "");
}

TEST(a_jump_of_the_clock_neither_hastens_nor_delays_it) {
    for (int direction = -1; direction <= 1; direction += 2) {
        struct peer *admin = start();
        play(admin, "match", "set", "[AI, A]");
        admin->host->now.wall_us += direction * (400 * DAY_US);
        assert_string_equal(left_after(admin, HOUR_US - 1), "match");
        assert_string_equal(left_after(admin, 1), "");
        struct host *host = admin->host;
        peer_close(admin);
        host_stop(host);
    }
}

TEST(after_a_restart_the_age_of_events_markers_and_refusals_counts) {
    struct peer *admin = start();
    for (char **name = split("marked old refused", " "); *name; name++) play(admin, *name, "status", "[]");
    host_pass(admin->host, 30 * MINUTE_US);
    play(admin, "marked", "mark", "[note]");
    play(admin, "refused", "revert", "[AI]");
    admin = restart_after(admin, 40 * MINUTE_US);
    assert_string_equal(left_after(admin, 10 * MINUTE_US - 1), "marked old refused");
    assert_string_equal(left_after(admin, 1), "marked refused");
    assert_string_equal(left_after(admin, 10 * MINUTE_US), "");
}

TEST(an_instance_dated_in_the_future_counts_from_the_start) {
    struct peer *admin = start();
    play(admin, "match", "set", "[AI, A]");
    admin->host->now.wall_us -= 400 * DAY_US;
    admin = restart_after(admin, 0);
    assert_string_equal(left_after(admin, HOUR_US - 1), "match");
    assert_string_equal(left_after(admin, 1), "");
}

TEST(many_go_a_few_in_each_turn) {
    struct peer *admin = start();
    for (int i = 0; i < 300; i++) play(admin, text("m%d", i), "set", "[AI, A]");
    admin->host->now.steady_us += HOUR_US;
    service_end_turn(admin->host->service, admin->host->now);
    assert_between(int_at(call(admin, "statistics", "[]"), "instances"), 200, 299);
    assert_string_equal(left_after(admin, 0), "");
}

RUN_TESTS(CASE(an_idle_instance_goes_on_time_and_is_logged),
          CASE(a_game_holds_its_instance_and_the_time_starts_when_it_leaves),
          CASE(reading_and_new_rules_are_no_activity), CASE(a_running_timeout_and_a_will_come_first),
          CASE(a_jump_of_the_clock_neither_hastens_nor_delays_it),
          CASE(after_a_restart_the_age_of_events_markers_and_refusals_counts),
          CASE(an_instance_dated_in_the_future_counts_from_the_start), CASE(many_go_a_few_in_each_turn))
