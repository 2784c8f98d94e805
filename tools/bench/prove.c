/* `gameflow prove` on about a million combinations, of shapes that strain different parts of it. */
#include "tools/bench/report.h"
#include "tools/bench/rig.h"
#include "tools/bench/twin.h"

#define PROOF_ROUNDS 3

static const char *const channels[] = {"Global", "UI", "Characters", "AI", "Cameras", "Systems"};

enum linkage { BY_CONDITIONS, BY_FOLLOW_UPS };

/* Six channels of ten states, each linked to the next. With `exits` 0 the states are open. */
static void write_linked(FILE *yaml, int exits, enum linkage linkage) {
    for (size_t channel = 0; channel < COUNT(channels); channel++) {
        const char *next = channels[(channel + 1) % COUNT(channels)];
        fprintf(yaml, " %s:\n  initial: S0\n  rules:\n", channels[channel]);
        for (int state = 0; state < 10; state++) {
            fprintf(yaml, "   S%d: {", state);
            for (int i = 1; i <= exits; i++)
                fprintf(yaml, "%sS%d", i == 1 ? "allow: [" : ", ", (state + i) % 10);
            if (exits) fputs("], ", yaml);
            if (state == 9 && linkage == BY_CONDITIONS) fprintf(yaml, "excludes: {%s: S9}", next);
            if (state % 3 == 1 && linkage == BY_FOLLOW_UPS) fprintf(yaml, "sets: {%s: S%d}", next, state + 1);
            fputs("}\n", yaml);
        }
    }
}

static void write_conditions(FILE *yaml) {
    write_linked(yaml, 3, BY_CONDITIONS);
}

static void write_open(FILE *yaml) {
    write_linked(yaml, 0, BY_CONDITIONS);
}

static void write_follow_ups(FILE *yaml) {
    write_linked(yaml, 3, BY_FOLLOW_UPS);
}

/* Each of nine screens leads to each other and pushes, so a stack may hold them in any order. */
static void write_stacks(FILE *yaml) {
    fputs(" UI:\n  initial: Home\n  rules:\n", yaml);
    for (int screen = 0; screen < 9; screen++) fprintf(yaml, "   S%d: {stack: push}\n", screen);
}

static void measure(const char *title, const char *name, void (*write)(FILE *yaml)) {
    FILE *yaml = create_config(name, "flow.yaml");
    fputs("channels:\n", yaml);
    write(yaml);
    fclose(yaml);
    struct series seconds = {0};
    double peak_mib = 0;
    for (int round = 0; round < PROOF_ROUNDS; round++) {
        double start = now_us();
        peak_mib = peak_mib_when_finished(
            spawn(WORDS(built("bin/gameflow").text, "prove", scratch("%s", name).text)));
        series_add(&seconds, (now_us() - start) / 1e6);
    }
    report_heading(title, "", "");
    report_series("time", "s", seconds, AT_MOST(5));
    report_figure("peak memory", "MiB", peak_mib, AT_MOST(256));
}

void bench_prove(void) {
    if (twin_is_self()) return;
    twin_rest(true);
    measure("prove: six channels linked by conditions", "conditions", write_conditions);
    measure("prove: the same with open states", "open", write_open);
    measure("prove: six channels linked by follow-ups", "follow-ups", write_follow_ups);
    measure("prove: nine screens, stacked in any order", "stacks", write_stacks);
    twin_rest(false);
}
