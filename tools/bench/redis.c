/* gameflowd against Redis doing the same job, and the floors under both. */
#include "tools/bench/load.h"
#include "tools/bench/report.h"
#include <sqlite3.h>
#include <unistd.h>

#define ROUND_TRIPS 20000
#define SYNCED_ROUND_TRIPS 200
#define CROWD 1000
#define FRAMES 50
#define FRAME_US 16667

static double times_us[ROUND_TRIPS];

struct latency {
    struct series p50, p99, p999;
};

static void add_latency(struct latency *latency, int count) {
    series_add(&latency->p50, percentile(times_us, (size_t)count, 0.5));
    series_add(&latency->p99, percentile(times_us, (size_t)count, 0.99));
    series_add(&latency->p999, percentile(times_us, (size_t)count, 0.999));
}

static void measure_latency(const struct peer *peer, struct latency *latency, int count) {
    load_latency(peer, (struct trips){.count = count}, times_us);
    add_latency(latency, count);
}

/* The two take turns to go first. */
static void compare_latency(const struct peer pair[2], struct trips trips, struct latency results[2]) {
    for (int turn = 0; turn < 2 * ROUNDS; turn++) {
        int side = (turn + turn / 2) % 2;
        load_latency(&pair[side], trips, times_us);
        add_latency(&results[side], trips.count);
    }
}

static double compare_rate(const char *label, const struct peer pair[2], struct load load,
                           struct target target) {
    struct series rates[2] = {{0}, {0}};
    for (int turn = 0; turn < 2 * ROUNDS; turn++) {
        int side = (turn + turn / 2) % 2;
        series_add(&rates[side], load_rate(&pair[side], load) / 1e3);
    }
    return report_ratio(label, "k/s", rates[0], rates[1], target);
}

static void compare_defaults(const struct peer pair[2]) {
    struct latency latency[2] = {0};
    report_heading("Default settings", "gameflowd", "Redis with Lua");
    const struct trips trips = {.count = ROUND_TRIPS};
    for (int side = 0; side < 2; side++) load_latency(&pair[side], trips, times_us); /* to warm up */
    compare_latency(pair, trips, latency);
    chart_add("One at a time, p50",
              1 / report_ratio("one at a time: p50", "us", latency[0].p50, latency[1].p50, AT_MOST(0.75)));
    chart_add("One at a time, p99",
              1 / report_ratio("one at a time: p99", "us", latency[0].p99, latency[1].p99, AT_MOST(1)));
    chart_add("One at a time, p99.9",
              1 / report_ratio("one at a time: p99.9", "us", latency[0].p999, latency[1].p999, AT_MOST(1)));
    chart_add("256 in flight",
              compare_rate("256 in flight", pair, (struct load){1, 256, 0, 150000, false}, AT_LEAST(8)));
    chart_add("64 in flight, 64 subscribers",
              compare_rate("64 in flight, 64 subscribers", pair, (struct load){1, 64, 64, 20000, false},
                           AT_LEAST(3.5)));
    chart_add("64 clients on 64 instances", compare_rate("64 clients on 64 instances", pair,
                                                         (struct load){64, 1, 0, 1000, false}, AT_LEAST(2)));
}

static double compare_p50(const char *label, const struct peer pair[2], struct trips trips,
                          struct target target) {
    struct latency latency[2] = {0};
    compare_latency(pair, trips, latency);
    return report_ratio(label, "us", latency[0].p50, latency[1].p50, target);
}

static void compare_delivery(const struct peer pair[2]) {
    report_heading("Until it is heard", "gameflowd", "Redis with Lua");
    const struct trips heard = {.count = ROUND_TRIPS / 2, .to_subscriber = true};
    chart_add("Until a subscriber has it, p50",
              1 / compare_p50("until one subscriber has it: p50", pair, heard, AT_MOST(0.7)));
    const struct load in_step = {
        .writers = 1, .in_flight = 64, .subscribers = 64, .transitions = 12800, .in_step = true};
    chart_add("64 in step with 64 subscribers",
              compare_rate("64 in step with 64 subscribers", pair, in_step, AT_LEAST(3.5)));
    struct trips paced = {.count = FRAMES, .rest_us = FRAME_US};
    chart_add("One a frame, p50", 1 / compare_p50("one a frame: p50", pair, paced, NO_TARGET));
    paced.to_subscriber = true;
    compare_p50("one a frame, until a subscriber has it: p50", pair, paced, NO_TARGET);
}

static void compare_synced(const char *rules) {
    struct peer pair[2] = {{&gameflow_dialect, start_daemon("synced", rules, WORDS("--sync", "full"))},
                           {&redis_dialect, start_redis("always", "always")}};
    struct latency latency[2] = {0};
    report_heading("Surviving power loss", "--sync full", "appendfsync always");
    compare_latency(pair, (struct trips){.count = SYNCED_ROUND_TRIPS}, latency);
    chart_add("Synced: one at a time, p50",
              1 / report_ratio("one at a time: p50", "us", latency[0].p50, latency[1].p50, NO_TARGET));
    chart_add("Synced: 256 in flight",
              compare_rate("256 in flight", pair, (struct load){1, 256, 0, 20000, false}, NO_TARGET));
    for (int side = 0; side < 2; side++) stop(pair[side].server.process);
}

static void compare_crowds(const struct peer *daemon) {
    static int crowd[CROWD];
    struct latency alone = {0}, crowded[2] = {0};
    for (int round = 0; round < ROUNDS; round++) {
        measure_latency(daemon, &alone, ROUND_TRIPS / 4);
        for (int subscribed = 0; subscribed < 2; subscribed++) {
            for (int i = 0; i < CROWD; i++) crowd[i] = load_connect(daemon, 1 + i % 63, subscribed);
            measure_latency(daemon, &crowded[subscribed], ROUND_TRIPS / 4);
            for (int i = 0; i < CROWD; i++) close(crowd[i]);
        }
    }
    report_heading("A writer's p50 in a crowd", "crowded", "alone");
    report_ratio("1,000 idle connections", "us", crowded[0].p50, alone.p50, AT_MOST(1.1));
    report_ratio("1,000 subscribers of other instances", "us", crowded[1].p50, alone.p50, AT_MOST(1.1));
}

static void measure_bare_commits(struct latency *latency) {
    sqlite3 *db;
    sqlite3_stmt *insert;
    if (sqlite3_open(scratch("floor.db").text, &db) ||
        sqlite3_exec(db,
                     "PRAGMA page_size = 1024; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; "
                     "CREATE TABLE IF NOT EXISTS log (event)",
                     NULL, NULL, NULL) ||
        sqlite3_prepare_v2(db, "INSERT INTO log VALUES ('InGame.Paused')", -1, &insert, NULL))
        die("SQLite: %s", sqlite3_errmsg(db));
    for (int i = 0; i < ROUND_TRIPS / 4; i++) {
        double start = now_us();
        if (sqlite3_step(insert) != SQLITE_DONE || sqlite3_reset(insert))
            die("SQLite: %s", sqlite3_errmsg(db));
        times_us[i] = now_us() - start;
    }
    sqlite3_finalize(insert);
    sqlite3_close(db);
    add_latency(latency, ROUND_TRIPS / 4);
}

static void compare_floors(const struct peer pair[2]) {
    struct peer echo = {&echo_dialect, start_echo()},
                versus_xadd[2] = {pair[0], {&xadd_dialect, pair[1].server}};
    struct latency ours = {0}, echoed = {0}, committed = {0}, appended = {0};
    for (int round = 0; round < ROUNDS; round++) {
        measure_latency(&pair[0], &ours, ROUND_TRIPS / 4);
        measure_latency(&echo, &echoed, ROUND_TRIPS / 4);
        measure_latency(&versus_xadd[1], &appended, ROUND_TRIPS / 4);
        measure_bare_commits(&committed);
    }
    report_heading("Floors", "gameflowd", "the floor");
    report_ratio("p50 against a bare echo server", "us", ours.p50, echoed.p50, NO_TARGET);
    report_ratio("p50 against a bare SQLite commit", "us", ours.p50, committed.p50, NO_TARGET);
    report_ratio("p50 against Redis's bare XADD", "us", ours.p50, appended.p50, NO_TARGET);
    compare_rate("256 in flight against bare XADD", versus_xadd, (struct load){1, 256, 0, 150000, false},
                 NO_TARGET);
    compare_p50("one a frame against a bare echo server", (struct peer[]){pair[0], echo},
                (struct trips){.count = FRAMES, .rest_us = FRAME_US}, NO_TARGET);
    stop(echo.server.process);
}

void bench_redis(void) {
    struct path rules = game_rules();
    struct peer pair[2] = {{&gameflow_dialect, start_daemon("versus", rules.text, NULL)},
                           {&redis_dialect, start_redis("everysec", "everysec")}};
    compare_defaults(pair);
    compare_delivery(pair);
    compare_floors(pair);
    compare_crowds(&pair[0]);
    for (int side = 0; side < 2; side++) stop(pair[side].server.process);
    compare_synced(rules.text);
}
