/* Loading a large project's tags and rules, and what they do to a transition. */
#include "tools/bench/load.h"
#include "tools/bench/report.h"

#define ROUND_TRIPS 4000

/* A third as many rules as tags. Ten times the usual size just fits the limit of 8 MiB, in short names. */
static struct path write_project(const char *name, int tags) {
    FILE *ini = create_config(name, "Tags.ini"), *yaml = create_config(name, "flow.yaml");
    for (int i = 0; i < tags; i++)
        fprintf(ini, "+GameplayTagList=(Tag=\"%c%d.T%d\")\n", 'A' + i % 26, i / 2600, i);
    fputs("channels:\n Global:\n  initial: InGame.Playing\n  rules:\n   InGame.Playing: {allow: "
          "[InGame.Paused, Z0]}\n   InGame.Paused: {allow: [InGame.Playing]}\n",
          yaml);
    for (int i = 0, rules = tags / 3; i < rules - 2; i++)
        fprintf(yaml, "   Z%d.S%d: {allow: [Z%d, InGame]}\n", i / 100, i, (i + 1) % (rules - 2) / 100);
    fclose(ini);
    fclose(yaml);
    return scratch("%s", name);
}

static double run_ms(const char *command, const char *folder) {
    double start = now_us();
    finished(spawn(WORDS(built("bin/gameflow").text, command, folder)), true);
    return (now_us() - start) / 1e3;
}

static double start_up_ms(int round, const char *folder, const char *size) {
    char name[32];
    snprintf(name, sizeof name, "load-%s-%d", size, round);
    double start = now_us();
    struct server server = start_daemon(name, folder, NULL);
    double elapsed = (now_us() - start) / 1e3;
    stop(server.process);
    return elapsed;
}

void bench_config(void) {
    static double times_us[ROUND_TRIPS];
    struct path tiny = write_project("tiny", 30), large = write_project("large", 15000),
                huge = write_project("huge", 150000);
    struct peer peers[2] = {{&gameflow_dialect, start_daemon("large", large.text, NULL)},
                            {&gameflow_dialect, start_daemon("tiny", tiny.text, NULL)}};
    struct series loads[2] = {{0}, {0}}, checks[2] = {{0}, {0}}, p50[2] = {{0}, {0}}, cost[2] = {{0}, {0}};
    for (int round = 0; round < ROUNDS; round++) {
        for (int side = 0; side < 2; side++) {
            series_add(&loads[side],
                       start_up_ms(round, side ? huge.text : large.text, side ? "huge" : "large"));
            series_add(&checks[side], run_ms("check", side ? huge.text : large.text));
        }
    }
    for (int turn = 0; turn < 2 * ROUNDS; turn++) {
        int side = turn % 2;
        load_latency(&peers[side], (struct trips){.count = ROUND_TRIPS}, times_us);
        series_add(&p50[side], percentile(times_us, ROUND_TRIPS, 0.5));
        series_add(&cost[side], 1e9 / load_rate(&peers[side], (struct load){1, 256, 0, 200000, false}));
    }
    report_heading("15,000 tags and 5,000 rules", "first", "second");
    report_series("daemon's start-up: read, check and store", "ms", loads[0], AT_MOST(500));
    report_series("gameflow check", "ms", checks[0], AT_MOST(500));
    report_ratio("start-up at ten times that, against it", "ms", loads[1], loads[0], AT_MOST(15));
    report_ratio("check at ten times that, against it", "ms", checks[1], checks[0], AT_MOST(15));
    report_ratio("a transition's p50, against ten rules", "us", p50[0], p50[1], AT_MOST(1.1));
    report_ratio("its cost pipelined, against ten rules", "ns", cost[0], cost[1], AT_MOST(1.1));
    for (int side = 0; side < 2; side++) stop(peers[side].server.process);
}
