/* Rounds of measurements, and how they are shown. */
#ifndef BENCH_REPORT_H
#define BENCH_REPORT_H

#include <stdbool.h>
#include <stddef.h>

#define ROUNDS 9

struct series {
    size_t count;
    double values[ROUNDS];
};

void series_add(struct series *series, double value);
double series_median(struct series series);

/* Sorts the values. */
double percentile(double *values, size_t count, double fraction);

/* A bound on a figure or a ratio. A limit of 0 with `at_least` is no target. */
struct target {
    bool at_least;
    double limit;
};

#define AT_MOST(limit) ((struct target){false, limit})
#define AT_LEAST(limit) ((struct target){true, limit})
#define NO_TARGET AT_LEAST(0)

void report_heading(const char *title, const char *first, const char *second);

/* The median and range. */
void report_series(const char *label, const char *unit, struct series series, struct target target);
void report_figure(const char *label, const char *unit, double value, struct target target);

/* Both, and the median of the rounds' ratios of `a` to `b`, which it returns. */
double report_ratio(const char *label, const char *unit, struct series a, struct series b,
                    struct target target);

/* After a row of times: how many times as fast this build is as the other, if there is one. */
void report_speedup(struct series times, struct target target);

/* Bars of "how many times better than Redis". */
void chart_add(const char *label, double times_better);
void chart_write(const char *path);

/* The suites. */
void bench_redis(void);
void bench_client(void);
void bench_construct(void);
void bench_history(void);
void bench_config(void);
void bench_timers(void);
void bench_instances(void);
void bench_prove(void);
void bench_frames(void);
void bench_fleet(void);

#endif
