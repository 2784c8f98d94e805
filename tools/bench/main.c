/* gameflow-bench [--chart FILE.svg] [--against BUILD] [SUITE]... */
#include "tools/bench/report.h"
#include "tools/bench/rig.h"
#include "tools/bench/twin.h"
#include <string.h>

static const struct {
    const char *name;
    void (*run)(void);
} suites[] = {{"redis", bench_redis},         {"client", bench_client},   {"construct", bench_construct},
              {"config", bench_config},       {"history", bench_history}, {"timers", bench_timers},
              {"instances", bench_instances}, {"prove", bench_prove},     {"frames", bench_frames},
              {"fleet", bench_fleet}};

int main(int argc, char **argv) {
    const char *chart = NULL, *against = NULL;
    unsigned chosen = 0;
    for (int i = 1; i < argc; i++) {
        size_t suite = 0;
        while (suite < COUNT(suites) && strcmp(suites[suite].name, argv[i]) != 0) suite++;
        if (suite < COUNT(suites))
            chosen |= 1U << suite;
        else if (strcmp(argv[i], "--chart") == 0 && argv[i + 1])
            chart = argv[++i];
        else if (strcmp(argv[i], "--against") == 0 && argv[i + 1])
            against = argv[++i];
        else
            die("usage: gameflow-bench [--chart FILE.svg] [--against BUILD] [SUITE]...; main.c lists the "
                "suites");
    }
    const char *other_build = twin_join();
    if (against && !other_build) twin_start(against, argv);
    rig_init(other_build);
    puts("Each figure is the median of interleaved rounds, with their range.");
    for (size_t suite = 0; suite < COUNT(suites); suite++)
        if (!chosen || chosen >> suite & 1) suites[suite].run();
    twin_end();
    if (chart && !other_build) chart_write(chart);
    return 0;
}
