/* What the library costs a frame, on a daemon and embedded. */
#include "tools/bench/count_allocations.h"
#include "tools/bench/report.h"
#include "tools/bench/rig.h"
#include <gameflow_embed.h>
#include <signal.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#define READS 1000000
#define POLLS 1000
#define FRAMES 2000
#define WRITES_IN_A_FRAME 64

static const char *next_state(int step) {
    return step % 2 ? "InGame.Playing" : "InGame.Paused";
}

static void measure_reads(gf_client *client) {
    struct series current = {0}, is_current = {0}, is_under = {0};
    volatile size_t sink = 0;
    for (int round = 0; round < ROUNDS; round++) {
        double start = now_us();
        for (int i = 0; i < READS; i++) sink += (size_t)*gf_current(client, GF_GLOBAL);
        double second = now_us();
        for (int i = 0; i < READS; i++) sink += gf_is_current(client, GF_GLOBAL, next_state(i));
        double third = now_us();
        for (int i = 0; i < READS; i++) sink += gf_is_under(client, GF_GLOBAL, i % 2 ? "InGame" : "Loading");
        series_add(&is_under, (now_us() - third) * 1e3 / READS);
        series_add(&is_current, (third - second) * 1e3 / READS);
        series_add(&current, (second - start) * 1e3 / READS);
    }
    if (!sink) die("the mirror is empty");
    report_series("gf_current", "ns", current, AT_MOST(30));
    report_series("gf_is_current, half of them true", "ns", is_current, AT_MOST(30));
    report_series("gf_is_under, half of them true", "ns", is_under, AT_MOST(30));
}

/* Traces a child that polls so many times. */
static int count_system_calls(gf_client *client, int polls) {
    pid_t child = fork_helper();
    if (!child) {
        if (ptrace(PTRACE_TRACEME, 0, NULL, NULL) == 0) raise(SIGSTOP);
        for (int i = 0; i < polls; i++) gf_poll(client);
        _exit(0);
    }
    int stops = 0;
    for (int status; waitpid(child, &status, 0) > 0 && WIFSTOPPED(status); stops++)
        ptrace(PTRACE_SYSCALL, child, NULL, NULL);
    if (!stops) die("ptrace is not allowed here, so system calls cannot be counted");
    return stops / 2; /* each stops on entry and on exit */
}

static void count_hook(gf_machine *machine, void *user) {
    (void)machine;
    ++*(int *)user;
}

static void count_update(gf_machine *machine, float dt, void *user) {
    (void)machine, (void)dt, (void)user;
}

/* Frames of async writes, polls, reads and hooks. Returns transitions a second. */
static double play_frames(gf_client *client, gf_machine *machine, const int *entered, int frames) {
    double start = now_us();
    for (int frame = 0; frame < frames; frame++) {
        int goal = *entered + WRITES_IN_A_FRAME;
        for (int i = 0; i < WRITES_IN_A_FRAME; i++)
            must(client, gf_set_async(client, GF_GLOBAL, next_state(i), NULL, NULL, NULL));
        while (*entered < goal) {
            must(client, gf_wait(client, 5000));
            must(client, gf_poll(client));
        }
        if (gf_machine_update(machine, 0.016F) || !gf_is_under(client, GF_GLOBAL, "InGame"))
            die("the game went astray");
    }
    return frames * WRITES_IN_A_FRAME * 1e6 / (now_us() - start);
}

static void measure_writes(gf_client *client, struct target allocation_target) {
    static const gf_state states[] = {{"InGame", .update = count_update},
                                      {"InGame.Paused", .enter = count_hook},
                                      {"InGame.Playing", .enter = count_hook}};
    static double times_us[FRAMES];
    struct series blocking = {0}, rate = {0};
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < FRAMES; i++) {
            double start = now_us();
            must(client, gf_set(client, GF_GLOBAL, next_state(i), NULL, NULL));
            times_us[i] = now_us() - start;
        }
        series_add(&blocking, percentile(times_us, FRAMES, 0.5));
    }
    int entered = 0;
    gf_machine *machine;
    must(client,
         gf_machine_new(&(gf_machine_options){states, COUNT(states), &entered, .client = client}, &machine));
    play_frames(client, machine, &entered, FRAMES / 10); /* to warm up */
    uint64_t before = allocations_so_far();
    for (int round = 0; round < ROUNDS; round++)
        series_add(&rate, play_frames(client, machine, &entered, FRAMES / 4) / 1e3);
    double allocations = (double)(allocations_so_far() - before);
    gf_machine_free(machine);
    report_series("gf_set, p50", "us", blocking, NO_TARGET);
    report_series("gf_set_async, 64 a frame, with hooks", "k/s", rate, NO_TARGET);
    report_figure("allocations in each such frame", "", allocations * 4 / (ROUNDS * FRAMES),
                  allocation_target);
}

static void measure_polls(gf_client *client) {
    report_figure("system calls in an idle gf_poll", "",
                  (double)(count_system_calls(client, POLLS) - count_system_calls(client, 0)) / POLLS,
                  AT_MOST(1));
}

static void measure_embedded(const char *title, const char *rules, const char *db) {
    gf_client *client;
    gf_error error;
    if (gf_open_embedded(&(gf_options){.error = &error}, &(gf_embed_options){.config_dir = rules, .db = db},
                         &client))
        die("%s", error.message);
    report_heading(title, "", "");
    measure_polls(client);
    measure_writes(client, NO_TARGET);
    gf_close(client);
}

void bench_client(void) {
    struct path rules = game_rules();
    struct server server = start_daemon("client", rules.text, NULL);
    gf_client *client = open_client(&server, NULL);
    report_heading("The library on a daemon", "", "");
    measure_reads(client);
    measure_polls(client);
    measure_writes(client, AT_MOST(0));
    gf_close(client);
    stop(server.process);
    measure_embedded("Embedded, history in a file", rules.text, scratch("embedded.db").text);
    measure_embedded("Embedded, history in memory", rules.text, NULL);
}
