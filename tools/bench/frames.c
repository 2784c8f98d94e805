/* The worst frames of a game that keeps its history in a file: two async sets and a poll, at a steady pace.
 */
#include "tools/bench/report.h"
#include "tools/bench/rig.h"
#include "tools/bench/twin.h"
#include <gameflow_host.h>
#include <time.h>

#define FRAMES 20000
#define FRAME_NS 500000
#define FRAME_ROUNDS 3

struct frames {
    struct series p50, p999, worst;
};

static void await_frame(struct timespec *due) {
    due->tv_nsec += FRAME_NS;
    due->tv_sec += due->tv_nsec / 1000000000;
    due->tv_nsec %= 1000000000;
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, due, NULL);
}

static void play(gf_client *client, struct frames *frames) {
    static double times_us[FRAMES];
    int64_t last_seq = gf_seq(client) + (int64_t)2 * FRAMES;
    struct timespec due;
    clock_gettime(CLOCK_MONOTONIC, &due);
    for (int frame = 0; frame < FRAMES; frame++) {
        await_frame(&due);
        double start = now_us();
        must(client, gf_set_async(client, GF_GLOBAL, "InGame.Paused", NULL, NULL, NULL));
        must(client, gf_set_async(client, GF_GLOBAL, "InGame.Playing", NULL, NULL, NULL));
        must(client, gf_poll(client));
        times_us[frame] = now_us() - start;
    }
    for (; gf_seq(client) < last_seq; gf_poll(client)) must(client, gf_wait(client, 5000));
    gf_close(client);
    series_add(&frames->p50, percentile(times_us, FRAMES, 0.5));
    series_add(&frames->p999, percentile(times_us, FRAMES, 0.999));
    series_add(&frames->worst, times_us[FRAMES - 1]);
}

void bench_frames(void) {
    if (twin_is_self()) return;
    twin_rest(true);
    struct path rules = game_rules();
    struct frames hosted = {0}, embedded = {0};
    gf_error error;
    /* These frames come 33 times as fast as a game's, so as many more may be under way. */
    gf_options options = {.error = &error, .async_limit = 33 * 256};
    for (int round = 0; round < FRAME_ROUNDS; round++) {
        struct path hosted_db = scratch("hosted-%d.db", round), embedded_db = scratch("frames-%d.db", round);
        gf_client *client;
        if (gf_open_hosted(&options, &(gf_host_options){.config_dir = rules.text, .db = hosted_db.text},
                           &client))
            die("%s", error.message);
        play(client, &hosted);
        if (gf_open_embedded(&options, &(gf_embed_options){.config_dir = rules.text, .db = embedded_db.text},
                             &client))
            die("%s", error.message);
        play(client, &embedded);
    }
    report_heading("20,000 frames of two async sets and a poll", "hosted", "embedded");
    report_ratio("p50", "us", hosted.p50, embedded.p50, NO_TARGET);
    report_ratio("p99.9", "us", hosted.p999, embedded.p999, AT_MOST(0.1));
    report_ratio("the worst", "us", hosted.worst, embedded.worst, NO_TARGET);
    twin_rest(false);
}
