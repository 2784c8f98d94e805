#include "tools/bench/report.h"

#include "tools/bench/rig.h"
#include "tools/bench/twin.h"
#include <stdlib.h>
#include <string.h>

static struct {
    const char *label;
    double value;
} bars[16];
static size_t bar_count;

void series_add(struct series *series, double value) {
    if (series->count < ROUNDS) series->values[series->count++] = value;
    twin_exchange((struct series){0});
}

static int ascending(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

double percentile(double *values, size_t count, double fraction) {
    qsort(values, count, sizeof *values, ascending);
    return values[(size_t)(fraction * (double)(count - 1) + 0.5)];
}

double series_median(struct series series) {
    return percentile(series.values, series.count, 0.5);
}

static int decimals(double value) {
    if (value >= 100 || value == 0) return 0;
    return value >= 10 ? 1 : 2;
}

static void print_series(const char *unit, struct series series) {
    double median = percentile(series.values, series.count, 0.5);
    int places = decimals(median), width = printf("%.*f %s", places, median, unit);
    if (series.count > 1)
        width += printf(" (%.*f-%.*f)", places, series.values[0], places, series.values[series.count - 1]);
    printf("%*s", width < 26 ? 26 - width : 1, "");
}

static void print_verdict(double value, struct target target) {
    bool met = target.at_least ? value >= target.limit : value <= target.limit;
    if (!target.at_least || target.limit > 0)
        printf("%s %g: %s", target.at_least ? ">=" : "<=", target.limit, met ? "met" : "MISSED");
    putchar('\n');
}

static struct series ratios_of(struct series a, struct series b) {
    struct series ratios = {.count = a.count};
    for (size_t i = 0; i < a.count; i++)
        ratios.values[i] = a.values[i] == b.values[i] ? 1 : a.values[i] / b.values[i];
    return ratios;
}

/* No row may be more than a tenth worse. */
static void compare_with_twin(const char *unit, struct series own) {
    struct series theirs = twin_exchange(own);
    if (!theirs.count) return;
    struct series ratios = ratios_of(own, theirs);
    bool is_rate = strstr(unit, "/s") != NULL;
    printf("  %-44s%-26s", "    the other build, and this one against it", "");
    print_series(unit, theirs);
    print_series("x", ratios);
    print_verdict(series_median(ratios), is_rate ? AT_LEAST(0.9) : AT_MOST(1.1));
}

void report_heading(const char *title, const char *first, const char *second) {
    printf("\n%-46s%-26s%-26s%s\n", title, first, second, *second ? "ratio" : "");
}

void report_series(const char *label, const char *unit, struct series series, struct target target) {
    printf("  %-44s", label);
    print_series(unit, series);
    print_verdict(series_median(series), target);
    compare_with_twin(unit, series);
}

void report_figure(const char *label, const char *unit, double value, struct target target) {
    report_series(label, unit, (struct series){1, {value}}, target);
}

double report_ratio(const char *label, const char *unit, struct series a, struct series b,
                    struct target target) {
    struct series ratios = ratios_of(a, b);
    printf("  %-44s", label);
    print_series(unit, a);
    print_series(unit, b);
    print_series("x", ratios);
    print_verdict(series_median(ratios), target);
    compare_with_twin(unit, a);
    return series_median(ratios);
}

void report_speedup(struct series times, struct target target) {
    struct series theirs = twin_exchange(times);
    if (!theirs.count) return;
    struct series ratios = ratios_of(theirs, times);
    printf("  %-96s", "    times as fast as the other build");
    print_series("x", ratios);
    print_verdict(series_median(ratios), target);
}

void chart_add(const char *label, double times_better) {
    if (bar_count == COUNT(bars)) return;
    bars[bar_count].label = label;
    bars[bar_count++].value = times_better;
}

void chart_write(const char *path) {
    FILE *file = fopen(path, "we");
    if (!file) die("cannot write %s", path);
    double longest = 1;
    for (size_t i = 0; i < bar_count; i++) longest = bars[i].value > longest ? bars[i].value : longest;
    double scale = 400 / longest;
    size_t height = 70 + 28 * bar_count;
    fprintf(file,
            "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 780 %zu' font-family='sans-serif' "
            "font-size='14'>\n"
            "<rect width='100%%' height='100%%' fill='#fff'/>\n"
            "<text x='16' y='26' font-weight='bold'>Times faster than Redis with Lua (the line is a "
            "tie)</text>\n",
            height);
    for (size_t i = 0; i < bar_count; i++) {
        size_t top = 46 + 28 * i;
        double width = bars[i].value * scale;
        fprintf(file,
                "<text x='300' y='%zu' text-anchor='end'>%s</text><rect x='310' y='%zu' width='%.1f' "
                "height='20' fill='%s'/><text x='%.1f' y='%zu'>%.1f×</text>\n",
                top + 15, bars[i].label, top, width, bars[i].value < 1 ? "#c4522d" : "#2f7fc1",
                316 + (width > scale ? width : scale), top + 15, bars[i].value);
    }
    fprintf(file, "<path d='M%.1f 40V%zu' stroke='#222' stroke-dasharray='3 3'/>\n</svg>\n", 310 + scale,
            height - 20);
    fclose(file);
}
