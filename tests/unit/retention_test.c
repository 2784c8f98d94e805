/* Deferred work keeps up with its cause, and pruning by time goes by what the clock should have said. */
#include "tests/support/files.h"
#include "tests/support/peer.h"
#include "tests/support/process.h"
#include <inttypes.h>
#include <sqlite3.h>

static int64_t rows(const char *table) {
    return strtoll(query_file("db", text("SELECT count(*) FROM %s", table)), NULL, 10);
}

/* Pipelines the requests as a flood would: each turn has as many as it will take, and no turn is idle. */
static void flood(struct peer *peer, struct buffer *requests) {
    send_bytes(peer, buffer_slice(requests));
    do {
        service_end_turn(peer->host->service, peer->host->now);
        skip_output(peer);
    } while (session_wish(peer->session) != SESSION_READ);
    buffer_free(requests);
}

static struct peer *game_retaining(int64_t events, int64_t days) {
    struct service_options options = {
        .store.path = "db", .retain_events = events, .retain_us = days * DAY_US};
    return peer_join(host_start_with(options), false);
}

TEST(deleted_instances_are_swept_as_fast_as_a_flood_makes_them) {
    struct peer *game = game_retaining(0, 0);
    struct buffer requests = {0};
    for (int i = 0; i < 1000; i++) {
        pack_call(&requests, 0, "set", "[AI, A]");
        pack_call(&requests, 0, "instance_delete", "[default]");
    }
    flood(game, &requests);
    assert_between(rows("instances"), 0, 100);
    assert_between(rows("chunks") + rows("runs"), 0, 200);
}

TEST(retention_goes_through_many_instances_in_slices) {
    struct peer *game = game_retaining(0, 1);
    for (int i = 0; i < 600; i++) {
        call(game, "hello", text("[{instance: m%d}]", i));
        call(game, "set", "[AI, A]");
    }
    game->host->now.wall_us += 2 * DAY_US;
    game->host->now.steady_us += 2 * DAY_US;
    service_end_turn(game->host->service, game->host->now);
    assert_between(rows("instances WHERE first_seq > 1"), 1, 300);
    host_pass(game->host, 0);
    assert_int_equal(rows("instances WHERE first_seq > 1"), 600);
}

TEST(a_file_with_any_number_of_unswept_instances_opens_and_is_swept) {
    sqlite3 *db;
    files_copy(source_path("tests/fixtures/format-1/database.db"), "db");
    int64_t live = rows("instances");
    sqlite3_open("db", &db);
    assert_int_equal(
        sqlite3_exec(db,
                     "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 17000) "
                     "INSERT INTO instances SELECT NULL, NULL, 1, (SELECT position FROM instances) FROM n",
                     NULL, NULL, NULL),
        SQLITE_OK);
    sqlite3_close(db);
    host_pass(host_start("db"), 0);
    assert_int_equal(rows("instances"), live);
}

TEST(a_flood_of_runs_and_markers_levels_off_under_either_retention) {
    for (int by_age = 0; by_age < 2; by_age++) {
        files_remove_named("db");
        struct peer *game = by_age ? game_retaining(0, 1) : game_retaining(1000, 0);
        for (int round = 0; round < 40; round++) {
            struct buffer requests = {0};
            for (int i = 0; i < 400; i++) pack_call(&requests, 0, "reset", "[]");
            for (int i = 0; i < 20; i++) pack_call(&requests, 0, "mark", "[note]");
            game->host->now.wall_us += by_age * DAY_US / 2;
            game->host->now.steady_us += by_age * DAY_US / 2;
            flood(game, &requests);
        }
        assert_between(rows("runs"), 100, 3000);
        assert_between(rows("chunks"), 0, 3000);
        assert_between(rows("chunk_channels"), 0, 8 * 3000);
        assert_between(rows("markers"), 20, 150);
        struct host *host = game->host;
        peer_close(game);
        host_stop(host);
    }
}

TEST(tags_that_no_kept_event_uses_are_deleted_and_no_others) {
    struct peer *game = game_retaining(1000, 0), *idle = peer_join(game->host, false);
    call(idle, "hello", "[{instance: idle}]");
    call(idle, "batch", "[sequential, [[UI, Oldest], [UI, Before], [UI, Now]]]");
    call(game, "batch", "[sequential, [[UI, Earlier], [UI, Stays]]]");
    for (int round = 0; round < 60; round++) {
        struct buffer requests = {0};
        for (int i = 0; i < 1000; i++) {
            /* Some old tags come back, whether they have been deleted, are about to be, or are kept. */
            unsigned number = pick(20) ? (unsigned)(round * 1000 + i) : pick((unsigned)round * 1000 + 1);
            char params[40];
            snprintf(params, sizeof params, "[AI, T%u]", number);
            pack_call(&requests, 0, "set", params);
        }
        flood(game, &requests);
        if (round % 7 == 0) call(game, "history", "[{newest: true}]");
    }
    assert_between(rows("tags"), 1000, 25000);
    host_pass(game->host, 2 * SECOND_US);
    assert_string_equal(query_file("db", "SELECT count(*) FROM history WHERE to_state IS NULL"), "0");
    assert_matches(call(game, "get", "[UI]"), "{state: PGX.Flow.UI.Stays, previous: PGX.Flow.UI.Earlier}");
    assert_matches(at(call(idle, "history", "[]"), "events.0"), "{to: PGX.Flow.UI.Oldest}");
    call(game, "status", text("[{at: %" PRId64 "}]", int_at(call(game, "status", "[]"), "seq") - 1000));
}

static int64_t first_kept(struct peer *game) {
    return int_at(call(game, "instances", "[]"), "instances.0.first_seq");
}

static doc prune_before(struct peer *game, int64_t time_us) {
    return call(game, "prune", text("[{before_time_us: %" PRId64 "}]", time_us));
}

TEST(pruning_by_time_stops_at_the_first_younger_event_whatever_follows_it) {
    struct host *host = host_start("db");
    int64_t today_us = host->now.wall_us;
    const int days_ago[] = {40, 6, 0, 400};
    for (size_t i = 0; i < COUNT_OF(days_ago); i++) {
        host->now.wall_us = today_us - days_ago[i] * DAY_US;
        host_restart(host);
        struct peer *player = peer_join(host, false);
        call(player, "reset", "[]");
        churn(player, 9992);
        peer_close(player);
    }
    struct peer *game = peer_join(host, false);
    assert_matches(prune_before(game, today_us - 50 * DAY_US), "{pruned: 0}");
    assert_matches(prune_before(game, today_us - 30 * DAY_US), "{pruned: 10000, first_seq: 10001}");
    assert_matches(prune_before(game, today_us), "{pruned: 10000}");
    assert_matches(prune_before(game, today_us + 1), "{pruned: 20000}");
}

TEST(a_run_that_began_before_the_clock_was_set_is_put_right_and_keeps_its_events) {
    struct peer *game = game_retaining(0, 7);
    struct host *host = game->host;
    int64_t today_us = host->now.wall_us;
    host->now.wall_us = 30 * SECOND_US;
    churn(game, 10);
    host_pass(host, 5 * SECOND_US);
    host->now.wall_us = today_us;
    churn(game, 1000);
    assert_int_equal(int_at(call(game, "status", "[]"), "time_us"), today_us);
    assert_matches(prune_before(game, today_us - DAY_US), "{pruned: 0}");
    host_pass(host, 6 * DAY_US);
    assert_int_equal(first_kept(game), 1);
    host_pass(host, DAY_US - 2 * SECOND_US);
    assert_int_equal(first_kept(game), 11);
    host_pass(host, 4 * SECOND_US);
    assert_int_equal(first_kept(game), 1011);
}

TEST(a_clock_set_forward_by_hours_takes_no_event_early) {
    struct peer *game = game_retaining(0, 1);
    churn(game, 2);
    game->host->now.wall_us += DAY_US - SECOND_US;
    churn(game, 10);
    host_pass(game->host, DAY_US / 2);
    assert_int_equal(first_kept(game), 1);
}

TEST(no_clock_makes_a_file_unreadable) {
    struct host *host = host_start("db");
    const int64_t clocks[] = {-400 * DAY_US, 0, INT64_MAX / 2, 1800000000 * SECOND_US, INT64_MIN / 2};
    for (size_t i = 0; i < COUNT_OF(clocks); i++) {
        struct peer *game = peer_join(host, false);
        host->now.wall_us = clocks[i];
        churn(game, 2);
        call(game, "reset", "[]");
        call(game, "mark", "[note]");
        churn(game, 4200);
        peer_close(game);
        host_restart(host);
        game = peer_join(host, false);
        assert_int_equal(object_count(at(call(game, "history", "[{newest: true, limit: 4300}]"), "events")),
                         i ? 4300 : 4210);
        peer_close(game);
    }
}

RUN_TESTS(CASE(deleted_instances_are_swept_as_fast_as_a_flood_makes_them),
          CASE(retention_goes_through_many_instances_in_slices),
          CASE(a_file_with_any_number_of_unswept_instances_opens_and_is_swept),
          CASE(a_flood_of_runs_and_markers_levels_off_under_either_retention),
          CASE(tags_that_no_kept_event_uses_are_deleted_and_no_others),
          CASE(pruning_by_time_stops_at_the_first_younger_event_whatever_follows_it),
          CASE(a_run_that_began_before_the_clock_was_set_is_put_right_and_keeps_its_events),
          CASE(a_clock_set_forward_by_hours_takes_no_event_early), CASE(no_clock_makes_a_file_unreadable))
