/* gameflow-bench [--chart FILE.svg] [SUITE]... */
#include "tools/bench/report.h"
#include "tools/bench/rig.h"
#include <string.h>

static const struct {
    const char *name;
    void (*run)(void);
} suites[] = {{"redis", bench_redis},
              {"client", bench_client},
              {"construct", bench_construct},
              {"config", bench_config},
              {"history", bench_history}};

int main(int argc, char **argv) {
    const char *chart = NULL;
    unsigned chosen = 0;
    for (int i = 1; i < argc; i++) {
        size_t suite = 0;
        while (suite < COUNT(suites) && strcmp(suites[suite].name, argv[i]) != 0) suite++;
        if (suite < COUNT(suites))
            chosen |= 1U << suite;
        else if (strcmp(argv[i], "--chart") == 0 && argv[i + 1])
            chart = argv[++i];
        else
            die("usage: gameflow-bench [--chart FILE.svg] [redis] [client] [construct] [config] [history]");
    }
    rig_init();
    puts("Each figure is the median of interleaved rounds, with their range.");
    for (size_t suite = 0; suite < COUNT(suites); suite++)
        if (!chosen || chosen >> suite & 1) suites[suite].run();
    if (chart) chart_write(chart);
    return 0;
}
