/* One million events against ten million: what must stay flat, what must stay linear, and the daemon's
 * footprint. */
#include "tools/bench/load.h"
#include "tools/bench/playthroughs.h"
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define STRETCHES 200 /* a rarely used channel changes once after each */
#define QUERIES 200

struct archive {
    const char *name;
    int events;
    struct peer peer;
    struct series start_ms, travel_us, rare_us;
};

static void fill(struct archive *archive, const char *rules) {
    archive->peer = (struct peer){&gameflow_dialect, start_daemon(archive->name, rules, NULL)};
    for (int stretch = 0; stretch < STRETCHES; stretch++) {
        load_rate(&archive->peer, (struct load){1, 256, 0, archive->events / STRETCHES, false});
        gf_client *client = open_client(&archive->peer.server, "game0");
        must(client, gf_set(client, GF_CAMERAS, stretch % 2 ? "Near" : "Far", NULL, NULL));
        gf_close(client);
    }
}

static void report_footprint(const struct archive *archive) {
    pid_t daemon = archive->peer.server.process;
    struct stat db, log;
    if (stat(scratch("%s.db", archive->name).text, &db) ||
        stat(scratch("%s.db-wal", archive->name).text, &log))
        die("the database is gone");
    report_heading("The daemon after ten million transitions", "", "");
    report_figure("resident memory, at its highest", "MiB", process_figure(daemon, "VmHWM", false) / 1024,
                  AT_MOST(16));
    report_figure("disk for an event, log included", "bytes",
                  (double)(db.st_size + log.st_size) / archive->events, AT_MOST(48));
    usleep(500000);
    double switches = process_figure(daemon, "voluntary_ctxt_switches", true);
    sleep(3);
    report_figure("wake-ups in three idle seconds", "",
                  process_figure(daemon, "voluntary_ctxt_switches", true) - switches, AT_MOST(0));
}

static void measure_queries(struct archive *archive, const char *rules) {
    static double times_us[QUERIES];
    stop(archive->peer.server.process);
    double start = now_us();
    archive->peer.server = start_daemon(archive->name, rules, NULL);
    gf_client *client = open_client(&archive->peer.server, "game0");
    series_add(&archive->start_ms, (now_us() - start) / 1e3);
    gf_value *answer;
    for (int i = 0; i < QUERIES; i++) {
        start = now_us();
        must(client, gf_status_at(client, random() % archive->events, &answer));
        times_us[i] = now_us() - start;
        gf_value_free(answer);
    }
    series_add(&archive->travel_us, percentile(times_us, QUERIES, 0.5));
    start = now_us();
    must(client,
         gf_history(client,
                    &(gf_history_options){.channels = GF_BIT(GF_CAMERAS), .newest = true, .limit = 100},
                    &answer));
    series_add(&archive->rare_us, now_us() - start);
    if (gf_value_count(gf_value_get(answer, "events")) != 100) die("the rare channel's events are missing");
    gf_value_free(answer);
    gf_close(client);
}

struct scan {
    struct series seconds, memory_mib, writer_p99_us;
};

/* Runs a command of the CLI while a game on another instance writes every millisecond. */
static struct scan measure_scan(const struct archive *archive, const char *const *words) {
    static double times_us[200000];
    gf_client *writer = open_client(&archive->peer.server, "writer");
    must(writer, gf_reset(writer, NULL));
    size_t writes = 0;
    double start = now_us(), memory = 0;
    for (pid_t process = spawn(words); !finished(process, false) && writes < COUNT(times_us); usleep(1000)) {
        double resident = writes % 32 == 31 ? process_figure(process, "VmHWM", false) : 0, sent = now_us();
        must(writer, gf_set(writer, GF_GLOBAL, writes % 2 ? "InGame.Playing" : "InGame.Paused", NULL, NULL));
        times_us[writes++] = now_us() - sent;
        if (resident > memory) memory = resident;
    }
    double seconds = (now_us() - start) / 1e6;
    gf_close(writer);
    return (struct scan){{1, {seconds}}, {1, {memory / 1024}}, {1, {percentile(times_us, writes, 0.99)}}};
}

static void compare_scans(const struct archive archives[2], const char *rules) {
    static const char *const labels[] = {"export from a daemon", "export from a file", "verify of a file",
                                         "stats from a daemon", "stats from a file"};
    struct path cli = built("bin/gameflow"), copy = scratch("copy.gfrec");
    for (size_t command = 0; command < COUNT(labels); command++) {
        struct scan scans[2];
        for (int i = 0; i < 2; i++) {
            struct path recording = scratch("%s.gfrec", archives[i].name);
            const char *socket = archives[i].peer.server.socket.text;
            const char *const *words[] = {
                WORDS(cli.text, "export", recording.text, "--address", socket, "--instance", "game0"),
                WORDS(cli.text, "export", copy.text, "--db", recording.text),
                WORDS(cli.text, "verify", "--config", rules, recording.text),
                WORDS(cli.text, "stats", "--address", socket, "--instance", "game0"),
                WORDS(cli.text, "stats", "--db", recording.text)};
            scans[i] = measure_scan(&archives[i], words[command]);
            unlink(copy.text);
        }
        report_ratio(labels[command], "s", scans[1].seconds, scans[0].seconds, AT_MOST(12));
        report_speedup(scans[1].seconds, READING_SPEEDUP);
        report_ratio("  its memory", "MiB", scans[1].memory_mib, scans[0].memory_mib, AT_MOST(1.25));
        if (!strstr(labels[command], "daemon")) continue;
        report_ratio("  a writer's p99 meanwhile", "us", scans[1].writer_p99_us, scans[0].writer_p99_us,
                     NO_TARGET);
    }
}

void bench_history(void) {
    struct path rules = game_rules();
    struct archive archives[2] = {{.name = "one", .events = 1000000}, {.name = "ten", .events = 10000000}};
    for (int i = 0; i < 2; i++) fill(&archives[i], rules.text);
    report_footprint(&archives[1]);
    for (int turn = 0; turn < 2 * ROUNDS; turn++) measure_queries(&archives[turn % 2], rules.text);
    report_heading("Long histories", "ten million", "one million");
    report_ratio("start-up", "ms", archives[1].start_ms, archives[0].start_ms, AT_MOST(2));
    report_ratio("status at a random seq", "us", archives[1].travel_us, archives[0].travel_us, AT_MOST(2));
    report_ratio("the last 100 events of a rare channel", "us", archives[1].rare_us, archives[0].rare_us,
                 AT_MOST(2));
    compare_scans(archives, rules.text);
    for (int i = 0; i < 2; i++) stop(archives[i].peer.server.process);
    playthroughs_measure();
}
