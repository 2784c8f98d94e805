/* What a construction plan costs, and that the number of assets does not matter. */
#include "tools/bench/report.h"
#include "tools/bench/rig.h"
#include "tools/bench/twin.h"

#define CALLS 4000
#define SPAWNS 500

static struct server start_with_assets(const char *name, int assets, bool with_ghost) {
    FILE *file = create_config(name, "assets.yaml");
    fputs("construction:\n  profiles: {desktop: []}\n  assets:\n", file);
    for (int i = 0; i < assets; i++)
        fprintf(file,
                "    Hero%05d:\n      type: Character\n      walk_speed: %d\n      required_components: "
                "[Capsule]\n      granted_tags: [Team.Player]\n"
                "      components: [{class: Health}, {class: Hrtf, capability: VR.Audio}, {class: Crosshair, "
                "client_only: true}, {class: Net, server_only: true}]\n",
                i, i);
    if (with_ghost) fputs("    Ghost: {extends: Hero00000, listen_flow: true}\n", file);
    fclose(file);
    return start_daemon(name, scratch("%s", name).text, NULL);
}

/* With no assets it measures `get`. */
static double round_trip(gf_client *client, int assets) {
    static double times_us[CALLS];
    for (int i = 0; i < CALLS; i++) {
        char asset[16];
        gf_value *answer;
        snprintf(asset, sizeof asset, "Hero%05d", assets ? i * 7919 % assets : 0);
        double start = now_us();
        must(client, assets ? gf_construct(client, "Character",
                                           &(gf_construct_options){
                                               .asset = asset, .role = GF_ROLE_SERVER, .profile = "desktop"},
                                           &answer, NULL)
                            : gf_get(client, GF_GLOBAL, &answer));
        gf_value_free(answer);
        times_us[i] = now_us() - start;
    }
    return percentile(times_us, CALLS, 0.5);
}

static void count_component(const char *class_name, const char *name, void *count) {
    (void)class_name, (void)name;
    ++*(int *)count;
}

static void ignore_event(const gf_event *event, void *actor) {
    (void)event, (void)actor;
}

/* Each actor gets two components and is wired. With a plan, the wave first asks whether that is stale. */
static double spawn_wave(gf_client *client, bool holds_plan) {
    static gf_subscription *wirings[SPAWNS];
    int components = 0;
    const gf_construct_options options = {.asset = "Ghost",
                                          .role = GF_ROLE_SERVER,
                                          .profile = "desktop",
                                          .inject = count_component,
                                          .on_event = ignore_event,
                                          .actor = &components};
    gf_value *plan;
    must(client, gf_plan_fetch(client, "Character", &options, &plan));
    double start = now_us();
    if (holds_plan && gf_plan_is_stale(client, plan)) die("a plan went stale with no cause");
    for (int i = 0; i < SPAWNS; i++) {
        if (holds_plan)
            must(client, gf_construct_from(client, plan, &options, &wirings[i]));
        else
            must(client, gf_construct(client, "Character", &options, NULL, &wirings[i]));
    }
    double took_us = now_us() - start;
    if (components != 2 * SPAWNS || !wirings[SPAWNS - 1]) die("an actor was not built whole");
    for (int i = 0; i < SPAWNS; i++) gf_unsubscribe(wirings[i]);
    gf_value_free(plan);
    return took_us;
}

static void compare_spawns(void) {
    if (twin_is_self()) return;
    twin_rest(true);
    struct server server = start_with_assets("spawns", 100, true);
    gf_client *client = open_client(&server, NULL);
    struct series asking = {0}, holding = {0};
    for (int round = 0; round < ROUNDS; round++) {
        series_add(&asking, spawn_wave(client, false));
        series_add(&holding, spawn_wave(client, true));
    }
    report_heading("Spawning on a daemon", "gf_construct", "from a held plan");
    report_ratio("500 actors", "us", asking, holding, AT_LEAST(20));
    gf_close(client);
    stop(server.process);
    twin_rest(false);
}

void bench_construct(void) {
    struct server few = start_with_assets("few", 100, false), many = start_with_assets("many", 10000, false);
    gf_client *on_few = open_client(&few, NULL), *on_many = open_client(&many, NULL);
    struct series get = {0}, among_few = {0}, among_many = {0};
    for (int round = 0; round < ROUNDS; round++) {
        series_add(&get, round_trip(on_few, 0));
        series_add(&among_few, round_trip(on_few, 100));
        series_add(&among_many, round_trip(on_many, 10000));
    }
    report_heading("Construction, p50 through the library", "first", "second");
    report_ratio("gf_construct against gf_get", "us", among_few, get, AT_MOST(2));
    report_ratio("10,000 assets against 100", "us", among_many, among_few, AT_MOST(1.1));
    gf_close(on_few);
    gf_close(on_many);
    stop(few.process);
    stop(many.process);
    compare_spawns();
}
