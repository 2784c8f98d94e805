/* What running timers cost a writer, and how late a timeout comes. */
#include "tools/bench/load.h"
#include "tools/bench/report.h"
#include "tools/bench/twin.h"
#include <time.h>

#define INSTANCES 4096
#define ROUND_TRIPS 4000
#define TIMEOUTS 100

static struct path write_rules(const char *name, const char *ai_rules) {
    FILE *yaml = create_config(name, "flow.yaml");
    fprintf(yaml,
            "channels:\n"
            " Global:\n"
            "  initial: InGame.Playing\n"
            "  rules: {InGame.Playing: {allow: InGame.Paused}, InGame.Paused: {allow: InGame.Playing}}\n"
            " AI: {initial: Tick, rules: {%s}}\n",
            ai_rules);
    fclose(yaml);
    return scratch("%s", name);
}

/* The writer's own instance is put in Still, so that it stores no events but the writer's. */
static struct peer start_crowd(const char *name, const char *ai_rules) {
    struct peer peer = {&gameflow_dialect, start_daemon(name, write_rules(name, ai_rules).text, NULL)};
    for (int i = 0; i < INSTANCES - 1; i++) {
        char instance[32];
        snprintf(instance, sizeof instance, "crowd-%d", i);
        gf_close(open_client(&peer.server, instance));
    }
    gf_client *writer = open_client(&peer.server, "game0");
    must(writer, gf_set(writer, GF_AI, "Still", NULL, NULL));
    gf_close(writer);
    return peer;
}

static void compare_writers(const char *title, const struct peer *timed, const struct peer *plain) {
    static double times_us[ROUND_TRIPS];
    const struct peer *peers[2] = {timed, plain};
    struct series p50[2] = {{0}, {0}}, p99[2] = {{0}, {0}}, cost[2] = {{0}, {0}};
    for (int turn = 0; turn < 2 * ROUNDS; turn++) {
        int side = turn % 2;
        load_latency(peers[side], (struct trips){.count = ROUND_TRIPS}, times_us);
        series_add(&p50[side], percentile(times_us, ROUND_TRIPS, 0.5));
        series_add(&p99[side], percentile(times_us, ROUND_TRIPS, 0.99));
        series_add(&cost[side], 1e9 / load_rate(peers[side], (struct load){1, 256, 0, 100000, false}));
    }
    report_heading(title, "with timers", "without");
    report_ratio("a writer's p50", "us", p50[0], p50[1], AT_MOST(1.1));
    report_ratio("its p99", "us", p99[0], p99[1], NO_TARGET);
    report_ratio("its cost pipelined", "ns", cost[0], cost[1], AT_MOST(1.1));
}

struct lateness {
    int64_t after_us, entered_us;
    size_t count;
    double stored_us[TIMEOUTS], heard_us[TIMEOUTS];
};

static void note_timeout(const gf_event *event, void *user) {
    struct lateness *lateness = user;
    struct timespec wall;
    timespec_get(&wall, TIME_UTC);
    int64_t due_us = lateness->entered_us + lateness->after_us;
    if (lateness->entered_us && lateness->count < TIMEOUTS) {
        lateness->stored_us[lateness->count] = (double)(event->time_us - due_us);
        int64_t now_us = wall.tv_sec * 1000000 + wall.tv_nsec / 1000;
        lateness->heard_us[lateness->count++] = (double)(now_us - due_us);
    }
    lateness->entered_us = event->time_us;
}

static void measure_lateness(void) {
    struct path rules = write_rules(
        "lateness", "Tick: {timeout: {after: 12.3ms, go: Tock}}, Tock: {timeout: {after: 12.3ms, go: Tick}}");
    struct server server = start_daemon("lateness", rules.text, NULL);
    gf_client *client = open_client(&server, "idle");
    struct lateness lateness = {.after_us = 12300};
    must(client,
         gf_subscribe(client, &(gf_subscribe_options){.on_change = note_timeout, .user = &lateness}, NULL));
    struct series median = {0}, stored = {0}, heard = {0};
    for (int round = 0; round < ROUNDS; round++) {
        for (lateness.count = 0; lateness.count < TIMEOUTS; gf_poll(client))
            must(client, gf_wait(client, 5000));
        series_add(&median, percentile(lateness.heard_us, TIMEOUTS, 0.5));
        series_add(&stored, percentile(lateness.stored_us, TIMEOUTS, 0.99));
        series_add(&heard, percentile(lateness.heard_us, TIMEOUTS, 0.99));
    }
    report_heading("How late a timeout is, on an idle daemon", "", "");
    report_series("its event's time: p99", "us", stored, AT_MOST(2000));
    report_series("a subscriber has it: p50", "us", median, NO_TARGET);
    report_series("a subscriber has it: p99", "us", heard, AT_MOST(2000));
    gf_close(client);
    stop(server.process);
}

void bench_timers(void) {
    if (twin_is_self()) return;
    twin_rest(true);
    struct peer plain = start_crowd("untimed", "");
    struct peer waiting = start_crowd("waiting", "'*': {timeout: {after: 1h, go: Tock}}");
    compare_writers("4,096 instances, each with a timer running", &waiting, &plain);
    stop(waiting.server.process);
    struct peer firing = start_crowd(
        "firing", "Tick: {timeout: {after: 3s, go: Tock}}, Tock: {timeout: {after: 3s, go: Tick}}");
    compare_writers("4,096 instances, each with a timer that fires every 3 s", &firing, &plain);
    stop(firing.server.process);
    stop(plain.server.process);
    measure_lateness();
    twin_rest(false);
}
