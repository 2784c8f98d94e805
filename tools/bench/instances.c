/* What a daemon pays for holding an instance for each of many finished matches. */
#include "tools/bench/load.h"
#include "tools/bench/report.h"
#include "tools/bench/twin.h"

#define EVENTS_IN_A_MATCH 20
#define TIMES 3
#define ROUND_TRIPS 4000

static gf_client *open_unattached(const struct server *server) {
    gf_client *client;
    gf_options options = {.address = server->socket.text, .no_instance = true, .timeout_ms = 60000};
    if (gf_open(&options, &client)) die("cannot connect to %s", server->socket.text);
    return client;
}

static void play_matches(const struct server *server, int first, int end) {
    gf_step steps[EVENTS_IN_A_MATCH];
    for (int i = 0; i < EVENTS_IN_A_MATCH; i++) steps[i] = (gf_step){GF_AI, i % 2 ? "Hunt" : "Patrol"};
    for (int match = first; match < end; match++) {
        char instance[32];
        snprintf(instance, sizeof instance, "match-%d", match);
        gf_client *client = open_client(server, instance);
        must(client, gf_batch(client, GF_SEQUENTIAL, steps, EVENTS_IN_A_MATCH, NULL, NULL));
        gf_close(client);
    }
}

/* Each is a new revision. One that renames gives every instance an event. */
static double apply_ms(gf_client *client, bool renames) {
    static int revision, name;
    char yaml[192];
    if (renames) name++;
    int size =
        snprintf(yaml, sizeof yaml, "channels: {Actors: {initial: Name%d, redirects: {Name%d: Name%d}}} # %d",
                 name + 1, name, name + 1, ++revision);
    gf_config_file file = {"flow.yaml", yaml, (size_t)size};
    double start_us = now_us();
    gf_value *report;
    must(client, gf_config_apply(client, &file, 1, false, &report));
    double took_ms = (now_us() - start_us) / 1000;
    if (!gf_value_bool(gf_value_get(report, "ok"))) die("the configuration was refused");
    gf_value_free(report);
    return took_ms;
}

static double list_ms(gf_client *client) {
    double start_us = now_us();
    must(client, gf_instances(client, NULL));
    return (now_us() - start_us) / 1000;
}

static void measure(struct peer *peer, int count) {
    static double times_us[ROUND_TRIPS];
    struct series start = {0}, memory = {0}, apply = {0}, renaming = {0}, list = {0}, p50 = {0};
    for (int round = 0; round < TIMES; round++) {
        stop(peer->server.process);
        double start_us = now_us();
        peer->server = start_daemon("matches", NULL, NULL);
        gf_client *client = open_unattached(&peer->server);
        series_add(&start, (now_us() - start_us) / 1000);
        series_add(&renaming, apply_ms(client, true));
        series_add(&apply, apply_ms(client, false));
        series_add(&memory, process_figure(peer->server.process, "VmRSS", false) / 1024);
        series_add(&list, list_ms(client));
        gf_close(client);
        load_latency(peer, (struct trips){.count = ROUND_TRIPS}, times_us);
        series_add(&p50, percentile(times_us, ROUND_TRIPS, 0.5));
    }
    char title[64];
    snprintf(title, sizeof title, "%d instances", count);
    report_heading(title, "", "");
    report_series("start-up", "ms", start, NO_TARGET);
    report_series("applying a configuration", "ms", apply, NO_TARGET);
    report_series("one that renames a state of each", "ms", renaming, NO_TARGET);
    report_series("memory after that", "MiB", memory, NO_TARGET);
    report_series("listing them all", "ms", list, NO_TARGET);
    report_series("a writer's p50", "us", p50, NO_TARGET);
}

void bench_instances(void) {
    static const int counts[] = {1, 10000, 20000, 50000};
    if (twin_is_self()) return;
    twin_rest(true);
    struct peer peer = {&gameflow_dialect, start_daemon("matches", NULL, NULL)};
    int made = 1; /* the writer's */
    gf_client *writer = open_client(&peer.server, "game0");
    must(writer, gf_set(writer, GF_GLOBAL, "InGame.Playing", NULL, NULL));
    apply_ms(writer, false);
    gf_close(writer);
    for (size_t i = 0; i < COUNT(counts); i++) {
        play_matches(&peer.server, made, counts[i]);
        made = counts[i];
        measure(&peer, made);
    }
    stop(peer.server.process);
    twin_rest(false);
}
