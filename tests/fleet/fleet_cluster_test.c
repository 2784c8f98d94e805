/* On three servers, with everything killed at random: what is collected is what was played. SEED chooses the
 * play and the kills, and FLEET_ROUNDS says how often each part is killed. */
#include "proto/os/wait.h"
#include "tests/fleet/hub.h"
#include "tests/fleet/playing.h"

#define DUPLICATE_WINDOW_MS 100
#define QUICKLY "--interval 10ms --timeout 1 "
#define GAMES 3
#define FLOW_MESSAGES 12 /* more than the publishers send as fillers */
#define LEAST_KILLS 8    /* of each of our programs in a round */

struct fleet {
    struct hub *hub;
    struct process *daemon, *publishers[2], *collector;
    gf_client *games[GAMES];
    size_t first_game; /* each round has its own, so that none drops refusals that were collected */
};

static void join_games(struct fleet *fleet) {
    for (size_t i = 0; i < GAMES; i++) {
        gf_close(fleet->games[i]);
        fleet->games[i] = playing_open(text("match-%zu", fleet->first_game + i));
    }
}

static void leave_games(void *fleet) {
    for (size_t i = 0; i < GAMES; i++) gf_close(((struct fleet *)fleet)->games[i]);
}

static struct process *start_publisher(void) {
    return process_start("exec " PUBLISH QUICKLY ">>publish.log 2>&1");
}

static struct process *start_collector(void) {
    return process_start("exec " COLLECT QUICKLY "out >>collect.log 2>&1");
}

/* For a time that the seed chooses, so that a kill finds the others anywhere in their work. */
static void play_a_while(struct fleet *fleet) {
    for (unsigned turns = 1 + pick(6); turns; turns--) {
        playing_at_random(PICK(fleet->games), 20);
        if (!pick(12)) playing_apply_rules(fleet->games[0], pick(6));
        wait_asleep((int)pick(20));
    }
}

static void kill_part(struct process *process) {
    assert_int_equal(process_end(process, SIGKILL), 128 + SIGKILL);
}

static void kill_publisher(struct fleet *fleet) {
    struct process **publisher = &PICK(fleet->publishers);
    kill_part(*publisher);
    *publisher = start_publisher();
}

static void kill_collector(struct fleet *fleet) {
    kill_part(fleet->collector);
    char **paths = playing_files("out/*/*/*");
    for (size_t i = 0; paths[i]; i++)
        if (!pick(4)) assert_string_equal(query_file(paths[i], "PRAGMA integrity_check"), "ok");
    fleet->collector = start_collector();
}

static void kill_daemon(struct fleet *fleet) {
    kill_part(fleet->daemon);
    fleet->daemon = daemon_start("");
    join_games(fleet);
}

static void kill_programs(struct fleet *fleet, unsigned kills) {
    void (*const ways[])(struct fleet *) = {kill_publisher, kill_collector, kill_daemon};
    for (unsigned i = 0; i < kills; i++) {
        size_t first = pick(COUNT_OF(ways));
        for (size_t way = 0; way < COUNT_OF(ways); way++) {
            play_a_while(fleet);
            ways[(first + way) % COUNT_OF(ways)](fleet);
        }
    }
}

/* So that each kill of NATS comes while messages flow. */
static void await_flow(struct fleet *fleet) {
    uint64_t last = hub_state(fleet->hub).LastSeq;
    UNTIL(hub_state(fleet->hub).LastSeq > last + FLOW_MESSAGES) play_a_while(fleet);
}

static void kill_leader(struct fleet *fleet) {
    size_t leader = hub_leader(fleet->hub);
    playing_at_random(fleet->games[0], 50);
    hub_kill(fleet->hub, leader);
    play_a_while(fleet);
    await_flow(fleet);
    hub_revive(fleet->hub, leader);
}

static void stop_nats(struct fleet *fleet) {
    playing_at_random(fleet->games[0], 50);
    for (size_t i = 0; i < CLUSTER_SIZE; i++) hub_kill(fleet->hub, i);
    int64_t end_us = clock_steady_us() + (int64_t)3 * DUPLICATE_WINDOW_MS * 1000;
    while (clock_steady_us() < end_us) play_a_while(fleet);
    for (size_t i = 0; i < CLUSTER_SIZE; i++) hub_revive(fleet->hub, i);
    await_flow(fleet);
}

static void show_logs(void *passed) {
    if (*(bool *)passed) return;
    fprintf(stderr, "%s%s", read_file("publish.log").ptr, read_file("collect.log").ptr);
}

TEST(what_is_collected_is_what_was_played_whatever_is_killed) {
    static struct fleet fleet;
    fleet = (struct fleet){.hub = hub_start(CLUSTER_SIZE, ""), .daemon = daemon_start("")};
    bool *passed = scratch_memory(sizeof *passed);
    defer(show_logs, passed);
    defer(leave_games, &fleet);
    join_games(&fleet);
    playing_apply_rules(fleet.games[0], 0);
    hub_make_stream(fleet.hub, DUPLICATE_WINDOW_MS);
    assert_contains(run(0, PUBLISH "--once --stream other --replicas 3"), "messages: 3;");
    for (size_t i = 0; i < COUNT_OF(fleet.publishers); i++) fleet.publishers[i] = start_publisher();
    fleet.collector = start_collector();

    const char *asked = getenv("FLEET_ROUNDS");
    long rounds = asked ? strtol(asked, NULL, 10) : 1;
    for (long round = 0; round < rounds; round++) {
        fleet.first_game = (size_t)round * GAMES;
        join_games(&fleet);
        kill_programs(&fleet, LEAST_KILLS / 2);
        await_flow(&fleet);
        kill_leader(&fleet);
        kill_programs(&fleet, LEAST_KILLS / 2);
        stop_nats(&fleet);
    }

    for (size_t i = 0; i < COUNT_OF(fleet.publishers); i++) kill_part(fleet.publishers[i]);
    kill_part(fleet.collector);
    assert_non_null(*playing_files("out/*/*/*"));
    run(0, PUBLISH "--once && " COLLECT "--once out && " COLLECT "--once anew");
    for (size_t i = 0; i < fleet.first_game + GAMES; i++) {
        gf_client *game = playing_join(text("match-%zu", i));
        assert_collected(game, text("out/box/match-%zu/*", i));
        assert_collected(game, text("anew/box/match-%zu/*", i));
    }
    assert_lacks(read_file("publish.log").ptr, "another past");
    assert_string_equal(read_file("out/gaps.log").ptr, "");
    *passed = true;
}

RUN_TESTS(CASE(what_is_collected_is_what_was_played_whatever_is_killed))
