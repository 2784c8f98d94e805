/* A client's life: opening, falling behind, forking and closing. */
#include "tests/support/each_transport.h"

static void close_now(struct listener *game) {
    gf_close(game->client);
    game->client = NULL;
}

ON_EACH(the_first_launch_with_new_run_plays_run_one) {
    for (int launch = 1; launch <= 3; launch++) {
        struct listener *game = listener_open((gf_options){.new_run = true}, embed);
        assert_int_equal(gf_run(game->client), launch);
        assert_int_equal(gf_set(game->client, GF_AI, "Idle", NULL, NULL), GF_OK);
        close_now(game);
    }
    assert_int_equal(gf_run(listener_open((gf_options){.new_run = true, .instance = "other"}, embed)->client),
                     1);
}

ON_EACH(must_exist_makes_no_instance) {
    gf_client *flow;
    gf_error error;
    close_now(listener_open((gf_options){.instance = "game"}, embed));
    const gf_options options = {.instance = "gmae", .must_exist = true, .error = &error, .timeout_ms = 30000};
    for (int attempt = 0; attempt < 2; attempt++) {
        assert_int_equal(listener_open_client(&options, embed, &flow), GF_ERR_NOT_FOUND);
        assert_contains(error.message, "gmae");
    }
    assert_true(
        gf_is_connected(listener_open((gf_options){.instance = "game", .must_exist = true}, embed)->client));
}

TEST(must_exist_with_connect_later_waits_for_the_instance) {
    daemon_start("");
    struct listener *tool =
        listener_open((gf_options){.instance = "game", .must_exist = true, .connect_later = true}, NULL);
    assert_false(gf_is_connected(tool->client));
    assert_contains(gf_last_error(tool->client), "game");
    listener_open((gf_options){.instance = "game"}, NULL);
    assert_hears(tool, "<up>");
}

static void set_async(gf_client *flow, int count) {
    for (int i = 0; i < count; i++)
        assert_int_equal(gf_set_async(flow, GF_AI, i % 2 ? "A" : "B", NULL, NULL, NULL), GF_OK);
}

static void check_closing(gf_options options, const gf_embed_options *embed, int rounds, int writes) {
    options.async_limit = writes;
    for (int64_t round = 0; round <= rounds; round++) {
        struct listener *game = listener_open(options, embed);
        assert_int_equal(gf_seq(game->client), round * writes);
        if (round < rounds) set_async(game->client, writes);
        close_now(game);
    }
}

ON_EACH(closing_carries_out_every_async_write) {
    check_closing((gf_options){0}, embed, 2, 20000);
}

TEST(closing_carries_out_every_async_write_over_tcp) {
    write_file("token", "full-secret");
    struct process *daemon =
        process_start("exec gameflowd --socket socket --db db --listen 127.0.0.1:0 --token-file token");
    const char *address = strstr(process_await(daemon, "ready\n"), "tcp://");
    address = text("%.*s", (int)strcspn(address, "\n"), address);
    check_closing((gf_options){.address = address, .token = "full-secret"}, NULL, 30, 200);
}

TEST(closing_gives_up_on_a_frozen_daemon) {
    struct process *daemon = daemon_start("");
    struct listener *game = listener_open((gf_options){.timeout_ms = 300, .connect_later = true}, NULL);
    POLL_UNTIL(game, gf_is_connected(game->client));
    process_freeze(daemon);
    set_async(game->client, 10);
    close_now(game);
    process_thaw(daemon);
    game = listener_open((gf_options){0}, NULL);
    POLL_UNTIL(game, gf_seq(game->client) == 10);
}

static void close_client(void *flow) {
    gf_close(flow);
}

static void write_and_close(void *flow) {
    for (int i = 0; i < 10000; i++) gf_set_async(flow, GF_AI, i % 2 ? "A" : "B", NULL, NULL, NULL);
    gf_close(flow);
}

static void count_success(const gf_outcome *outcome, void *count) {
    assert_int_equal(outcome->result, GF_OK);
    ++*(int *)count;
}

TEST(a_forked_child_that_closes_leaves_the_parents_requests_and_replies_alone) {
    POSIX_ONLY("Windows has no fork");
    enum { WRITES = 10000 };
    struct process *daemon = daemon_start("");
    struct listener *game = listener_open((gf_options){.async_limit = WRITES}, NULL);
    int answered = 0;
    process_freeze(daemon); /* so that some are still unsent */
    for (int i = 0; i < WRITES; i++)
        assert_int_equal(gf_set_async(game->client, GF_AI, i % 2 ? "A" : "B", NULL, count_success, &answered),
                         GF_OK);
    process_thaw(daemon);
    process_fork(close_client, game->client);
    POLL_UNTIL(game, answered == WRITES);
    assert_int_equal(gf_set(game->client, GF_AI, "C", NULL, NULL), GF_OK);
    assert_int_equal(gf_seq(game->client), WRITES + 1);
    assert_string_equal(game->heard, "");
}

TEST(a_child_that_takes_the_client_over_has_its_writes_carried_out) {
    POSIX_ONLY("Windows has no fork");
    daemon_start("");
    process_fork(write_and_close, listener_open((gf_options){.async_limit = 10000}, NULL)->client);
    assert_int_equal(gf_seq(listener_open((gf_options){0}, NULL)->client), 10000);
}

static void make_events(gf_client *flow, int count) {
    gf_step steps[200];
    for (size_t i = 0; i < COUNT_OF(steps); i++) steps[i] = (gf_step){GF_AI, i % 2 ? "A" : "B"};
    for (int made = 0; made < count; made += 200)
        assert_int_equal(gf_batch(flow, GF_SEQUENTIAL, steps, 200, NULL, NULL), GF_OK);
}

/* It counts polls, not time. The round trip of each frame stands for the time that a frame leaves the daemon.
 */
static void check_catching_up(struct listener *game, gf_client *writer, int each_frame) {
    const int backlog = 30000;
    game->events = 0;
    int64_t start = gf_seq(writer);
    make_events(writer, backlog);
    for (int frame = 0; frame == 0 || game->last_seq < gf_seq(writer); frame++) {
        assert_between(frame, 0, backlog / (1024 - each_frame) + 10);
        make_events(writer, each_frame);
        assert_int_equal(gf_status(game->client, NULL), GF_OK);
        gf_poll(game->client);
    }
    assert_int_equal(game->events, gf_seq(writer) - start);
}

ON_EACH(a_game_that_fell_behind_catches_up_as_fast_as_it_reads_live) {
    struct listener *game = listener_open((gf_options){0}, embed);
    listen_with(game, (gf_subscribe_options){0});
    check_catching_up(game, game->client, 200);
    check_catching_up(game, game->client, 800);
}

TEST(a_game_that_skipped_polls_catches_up_with_another_writer) {
    daemon_start("");
    struct listener *game = listener_open((gf_options){0}, NULL);
    gf_client *writer = listener_open((gf_options){0}, NULL)->client;
    listen_with(game, (gf_subscribe_options){0});
    check_catching_up(game, writer, 200);
    check_catching_up(game, writer, 800);
}

RUN_TESTS(ON_EACH_CASES(the_first_launch_with_new_run_plays_run_one),
          ON_EACH_CASES(must_exist_makes_no_instance),
          CASE(must_exist_with_connect_later_waits_for_the_instance),
          ON_EACH_CASES(closing_carries_out_every_async_write),
          CASE(closing_carries_out_every_async_write_over_tcp), CASE(closing_gives_up_on_a_frozen_daemon),
          CASE(a_forked_child_that_closes_leaves_the_parents_requests_and_replies_alone),
          CASE(a_child_that_takes_the_client_over_has_its_writes_carried_out),
          ON_EACH_CASES(a_game_that_fell_behind_catches_up_as_fast_as_it_reads_live),
          CASE(a_game_that_skipped_polls_catches_up_with_another_writer))
