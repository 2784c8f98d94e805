/* From daemons to recordings, through three NATS servers that each keep a copy. */
#include "tools/bench/load.h"
#include "tools/bench/report.h"
#include "tools/bench/twin.h"
#include <ftw.h>
#include <gameflow_embed.h>
#include <glob.h>
#include <netinet/in.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define SERVERS 3
#define TRIES 3
#define FLOOD_EVENTS 2000000
#define TRIPS 100000
#define MACHINES 200
#define RUNS 25 /* on each */
#define RUN_EVENTS 300
#define LIVE_GAMES 1000
#define LIVE_EVENTS 10 /* of each, in a round */

static char url[SERVERS * 32];

#define FLEET(command, stream, ...)                                                                          \
    WORDS(built("bin/gameflow").text, command, "--nats", url, "--stream", stream, __VA_ARGS__)
#define PUBLISH(stream, daemon, ...)                                                                         \
    FLEET("publish", stream, "--replicas", "3", "--address", (daemon).socket.text, __VA_ARGS__)
#define COLLECT(stream, ...) FLEET("collect", stream, scratch("%s", stream).text, __VA_ARGS__)

/* The socket stays bound, so that nothing else takes the port; its server still can. */
static int reserve_port(void) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    int held = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (setsockopt(held, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) ||
        bind(held, (struct sockaddr *)&address, size) ||
        getsockname(held, (struct sockaddr *)&address, &size))
        die("cannot find a free port");
    return ntohs(address.sin_port);
}

static void start_cluster(pid_t servers[SERVERS]) {
    int routes[SERVERS];
    for (int i = 0; i < SERVERS; i++) routes[i] = reserve_port();
    for (int i = 0; i < SERVERS; i++) {
        int port = reserve_port();
        char name[16];
        snprintf(name, sizeof name, "%d.conf", i);
        FILE *file = create_config("nats", name);
        fprintf(file, "server_name: n%d\nlisten: '127.0.0.1:%d'\njetstream {store_dir: '%s'}\n", i, port,
                scratch("nats/%d", i).text);
        fprintf(file,
                "cluster {name: bench, listen: '127.0.0.1:%d', routes: [nats://127.0.0.1:%d, "
                "nats://127.0.0.1:%d]}\n",
                routes[i], routes[(i + 1) % SERVERS], routes[(i + 2) % SERVERS]);
        fclose(file);
        snprintf(url + strlen(url), sizeof url - strlen(url), "%snats://127.0.0.1:%d", i ? "," : "", port);
        servers[i] = spawn(WORDS("sh", "-c", "PATH=$PATH:/usr/sbin exec nats-server -c \"$0\"",
                                 scratch("nats/%s", name).text));
    }
}

struct cost {
    double seconds, mib;
};

static struct cost cost_of(const char *const *words) {
    double start = now_us(), mib = peak_mib_when_finished(spawn(words));
    return (struct cost){(now_us() - start) / 1e6, mib};
}

static struct peer start_game(const char *name) {
    struct peer peer = {&gameflow_dialect, start_daemon(name, game_rules().text, NULL)};
    close(load_connect(&peer, 0, false));
    return peer;
}

static void flood(const struct peer *peer, int events) {
    load_rate(peer, (struct load){.writers = 1, .in_flight = 256, .transitions = events});
}

/* How many events the folder's recordings have, and how many those are. */
static int64_t count_collected(const char *folder, size_t *recordings) {
    glob_t found = {0};
    int64_t events = 0;
    glob(scratch("%s/*/*/*.gfrec", folder).text, 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        gf_client *file;
        gf_value *answer;
        if (gf_open_embedded(&(gf_options){.no_mirror = true},
                             &(gf_embed_options){.db = found.gl_pathv[i], .read_only = true}, &file))
            die("cannot open %s", found.gl_pathv[i]);
        must(file, gf_runs(file, 0, &answer));
        events += gf_value_int(gf_value_get(gf_value_at(gf_value_get(answer, "runs"), 0), "events"));
        gf_value_free(answer);
        gf_close(file);
    }
    if (recordings) *recordings = found.gl_pathc;
    globfree(&found);
    return events;
}

static void await_collected(const char *folder, const struct peer *peer) {
    int64_t played = peer->dialect->stored(&peer->server, 0);
    for (double give_up = now_us() + 300e6; count_collected(folder, NULL) != played; usleep(20000))
        if (now_us() > give_up) die("%s never had all that was played", folder);
}

static void measure_backlog(const char *stream, int events, const char *title) {
    struct peer game = start_game(stream);
    finished(spawn(PUBLISH(stream, game.server, "--once")), true); /* the stream is made, and has a leader */
    flood(&game, events);
    struct cost publishing = cost_of(PUBLISH(stream, game.server, "--once"));
    struct cost collecting = cost_of(COLLECT(stream, "--once"));
    await_collected(stream, &game);
    report_heading(title, "", "");
    report_figure("publish", "k/s", events / publishing.seconds / 1e3, NO_TARGET);
    report_figure("collect", "k/s", events / collecting.seconds / 1e3, NO_TARGET);
    report_figure("one after the other", "k/s", events / (publishing.seconds + collecting.seconds) / 1e3,
                  AT_LEAST(200));
    report_figure("the publisher's memory", "MiB", publishing.mib, NO_TARGET);
    report_figure("the collector's memory", "MiB", collecting.mib, NO_TARGET);
    stop(game.server.process);
}

static double median_trip(const struct peer *peer) {
    static double times_us[TRIPS];
    load_latency(peer, (struct trips){.count = TRIPS}, times_us);
    return percentile(times_us, TRIPS, 0.5);
}

static void measure_live(void) {
    struct peer game = start_game("live"), alone = start_game("alone");
    pid_t publisher = spawn(PUBLISH("live", game.server, "--json")),
          collector = spawn(COLLECT("live", "--json"));
    struct series published = {0}, unpublished = {0}, rate = {0};
    for (int round = 0; round < ROUNDS; round++) {
        await_collected("live", &game);
        series_add(&unpublished, median_trip(&alone));
        series_add(&published, median_trip(&game));
    }
    for (int try = 0; try < TRIES; try++) {
        await_collected("live", &game);
        double start = now_us();
        flood(&game, FLOOD_EVENTS);
        await_collected("live", &game);
        series_add(&rate, FLOOD_EVENTS / (now_us() - start) * 1e3);
    }
    report_heading("While it is played", "published", "not");
    report_ratio("a writer's p50", "us", published, unpublished, AT_MOST(1.25));
    report_series("from the first set to the last recorded", "k/s", rate, AT_LEAST(200));
    const pid_t started[] = {publisher, collector, game.server.process, alone.server.process};
    for (size_t i = 0; i < COUNT(started); i++) stop(started[i]);
}

static void play_events(gf_client *client, int events) {
    gf_step steps[100];
    while (events) {
        size_t count = 0;
        for (; events && count < COUNT(steps); count++, events--)
            steps[count] = (gf_step){GF_GLOBAL, count % 2 ? "InGame.Playing" : "InGame.Paused"};
        must(client, gf_batch(client, GF_SEQUENTIAL, steps, count, NULL, NULL));
    }
}

static void measure_night(void) {
    int64_t played = 0;
    double publishing_s = 0;
    for (int machine = 0; machine < MACHINES; machine++) {
        char name[32];
        snprintf(name, sizeof name, "machine-%d", machine);
        struct server daemon = start_daemon(name, game_rules().text, NULL);
        gf_client *client = open_client(&daemon, "game");
        for (int run = 0; run < RUNS; run++) {
            if (run) must(client, gf_reset(client, NULL));
            play_events(client, RUN_EVENTS);
        }
        played += gf_seq(client);
        gf_close(client);
        publishing_s += cost_of(PUBLISH("night", daemon, "--once", "--machine", name)).seconds;
        stop(daemon.process);
    }
    struct cost collecting = cost_of(COLLECT("night", "--once"));
    struct cost verifying = cost_of(
        WORDS(built("bin/gameflow").text, "verify", "--config", game_rules().text, scratch("night").text));
    size_t recordings;
    if (count_collected("night", &recordings) != played || recordings != (size_t)MACHINES * RUNS)
        die("what was collected is not what was played");
    report_heading("200 machines, 5,000 runs of 300 events", "", "");
    report_figure("publish --once, for each machine", "ms", publishing_s * 1e3 / MACHINES, NO_TARGET);
    report_figure("collect --once", "s", collecting.seconds, NO_TARGET);
    report_figure("its memory", "MiB", collecting.mib, NO_TARGET);
    report_figure("verify", "s", verifying.seconds, NO_TARGET);
}

static double stored_bytes;

static int add_size(const char *path, const struct stat *status, int type) {
    if (type == FTW_F && strstr(path, ".blk")) stored_bytes += (double)status->st_size;
    return 0;
}

/* In one server's copy of the stream. */
static double bytes_of_stream(const char *stream) {
    stored_bytes = 0;
    ftw(scratch("nats/0/jetstream/$G/streams/%s", stream).text, add_size, 8);
    return stored_bytes;
}

/* Many slow games cost by the message and by the file, and not by the event. */
static void measure_trickle(void) {
    struct server daemon = start_daemon("trickle", game_rules().text, NULL);
    static gf_client *games[LIVE_GAMES];
    for (int i = 0; i < LIVE_GAMES; i++) {
        char name[32];
        snprintf(name, sizeof name, "match-%d", i);
        games[i] = open_client(&daemon, name);
        play_events(games[i], RUN_EVENTS);
    }
    finished(spawn(PUBLISH("trickle", daemon, "--once")), true);
    finished(spawn(COLLECT("trickle", "--once")), true);
    double bytes_before = bytes_of_stream("trickle");
    struct series publishing = {0}, collecting = {0};
    for (int try = 0; try < TRIES; try++) {
        for (int i = 0; i < LIVE_GAMES; i++) play_events(games[i], LIVE_EVENTS);
        series_add(&publishing, cost_of(PUBLISH("trickle", daemon, "--once")).seconds * 1e3 / LIVE_GAMES);
        series_add(&collecting, cost_of(COLLECT("trickle", "--once")).seconds * 1e3 / LIVE_GAMES);
    }
    if (count_collected("trickle", NULL) != gf_seq(games[0]) * LIVE_GAMES)
        die("what was collected is not what was played");
    report_heading("Ten more events in each of 1,000 games", "", "");
    report_series("publish, for each game", "ms", publishing, NO_TARGET);
    report_series("collect, for each recording", "ms", collecting, NO_TARGET);
    report_figure("a message, as NATS stores it", "bytes",
                  (bytes_of_stream("trickle") - bytes_before) / TRIES / LIVE_GAMES, NO_TARGET);
    for (int i = 0; i < LIVE_GAMES; i++) gf_close(games[i]);
    stop(daemon.process);
}

void bench_fleet(void) {
    if (twin_is_self()) return;
    if (access(built("bin/gameflow-fleet").text, X_OK))
        die("gameflow-fleet is not built; install libnats-dev");
    twin_rest(true);
    pid_t servers[SERVERS];
    start_cluster(servers);
    measure_backlog("short", 4000000, "A backlog of 4 million events");
    measure_backlog("long", 16000000, "A backlog of 16 million");
    report_figure("an event, as NATS stores it", "bytes", bytes_of_stream("long") / 16000000, NO_TARGET);
    measure_live();
    measure_night();
    measure_trickle();
    for (int i = 0; i < SERVERS; i++) stop(servers[i]);
    twin_rest(false);
}
