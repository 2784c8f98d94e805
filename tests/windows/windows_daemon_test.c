/* gameflowd's life on Windows: kills, restarts, rivals, Ctrl-C and default files. */
#include "tests/support/files.h"
#include "tests/support/listener.h"
#include "tests/support/peer.h"
#include "tests/support/process.h"

static void note_acknowledged(const gf_outcome *outcome, void *latest_seq) {
    if (outcome->result == GF_OK) *(int64_t *)latest_seq = outcome->seq;
}

static void send_batches(gf_client *flow, int count, int64_t *acknowledged) {
    static int made;
    for (; count; count--) {
        const char *tag = text("S%d", ++made);
        const gf_step steps[] = {{GF_AI, tag}, {GF_UI, tag}};
        assert_int_equal(gf_batch_async(flow, GF_PARALLEL, steps, 2, NULL, note_acknowledged, acknowledged),
                         GF_OK);
    }
}

static void check_kills(const char *flags) {
    struct process *daemon = daemon_start(flags);
    struct listener *game = listener_open((gf_options){.async_limit = 1000}, NULL);
    gf_client *flow = game->client;
    listen_with(game, (gf_subscribe_options){0});
    int64_t acknowledged = 0;
    for (int round = 0; round < 4; round++) {
        int64_t start = gf_seq(flow);
        send_batches(flow, 100, &acknowledged);
        POLL_UNTIL(game, gf_seq(flow) > start && acknowledged > start);
        send_batches(flow, 1 + (int)pick(400), &acknowledged);
        assert_int_equal(process_end(daemon, SIGKILL), 128 + SIGKILL);
        POLL_UNTIL(game, !gf_is_connected(flow));
        gf_poll(flow);
        int64_t told = gf_seq(flow);

        daemon = daemon_start(flags);
        int64_t stored = int_at(call(peer_connect("socket"), "status", "[]"), "seq");
        assert_true(stored >= acknowledged && stored >= told);
        POLL_UNTIL(game, gf_is_connected(flow) && game->last_seq == stored);
        assert_int_equal(game->events, stored);
        assert_string_equal(gf_short_tag(flow, GF_AI, gf_current(flow, GF_AI)),
                            gf_short_tag(flow, GF_UI, gf_current(flow, GF_UI)));
    }
    assert_string_equal(query_file("db", "PRAGMA integrity_check"), "ok");
}

TEST(a_kill_among_writes_loses_nothing_told_and_the_game_hears_each_event_once) {
    check_kills("");
}

TEST(so_it_is_with_full_syncs) {
    check_kills("--sync full");
}

TEST(a_game_plays_on_through_a_crash_and_then_hears_what_it_missed) {
    struct process *daemon = daemon_start(text("--config '%s'", GAME_CONFIG));
    struct listener *game = listener_open((gf_options){0}, NULL);
    listen_with(game, (gf_subscribe_options){0});
    run(0, "gameflow set Global Loading");
    assert_hears(game, "Loading");
    process_end(daemon, SIGKILL);
    assert_hears(game, "<down>");
    assert_int_equal(gf_set(game->client, GF_AI, "Lost", NULL, NULL), GF_ERR_DISCONNECTED);
    assert_true(gf_is_current(game->client, GF_GLOBAL, "Loading"));
    assert_contains(run(3, "gameflow status"), "There is no daemon");
    assert_contains(run(0, "gameflow get Global --db db"), "Loading");

    daemon_start("");
    run(0, "gameflow batch Global=InGame.Playing UI=HUD");
    assert_hears(game, "<up> InGame.Playing HUD");
}

static void assert_rival_is_refused(const char *flags) {
    struct process *rival = process_start(text("gameflowd %s", flags));
    process_await(rival, "in use");
    assert_int_equal(process_end(rival, 0), 1);
}

TEST(a_second_daemon_on_the_same_address_or_database_is_refused_however_it_is_spelled) {
    daemon_start("");
    run(0, "gameflow set AI First");
    assert_rival_is_refused("--socket socket --db other");
    assert_rival_is_refused(text("--socket '%s' --db other", files_path("SOCKET")));
    assert_rival_is_refused("--socket other-socket --db db");
    assert_rival_is_refused(text("--socket other-socket --db '%s'", files_path(".\\DB")));
    gf_client *flow;
    assert_int_equal(gf_open_embedded(&(gf_options){0}, &(gf_embed_options){.db = "db"}, &flow),
                     GF_ERR_STORAGE);
    assert_contains(run(0, "gameflow get AI --address .\\Socket"), "First");
}

TEST(a_second_daemon_on_the_same_named_pipe_is_refused_until_the_first_is_killed) {
    const char *flags = "--socket \\\\.\\pipe\\gameflow-test-rivals --db :memory:";
    struct process *first = process_start(text("gameflowd %s", flags));
    process_await(first, "ready\n");
    assert_rival_is_refused(flags);
    assert_rival_is_refused("--socket \\\\.\\pipe\\GameFlow-Test-Rivals --db :memory:");
    process_end(first, SIGKILL);
    process_await(process_start(text("gameflowd %s", flags)), "ready\n");
}

TEST(ctrl_c_and_ctrl_break_are_clean_stops) {
    static const int keys[] = {SIGINT, SIGTERM};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        struct process *daemon = daemon_start("");
        struct peer *peer = peer_connect("socket");
        assert_int_equal(int_at(call(peer, "set", text("[AI, S%zu]", i)), "seq"), i + 1);
        assert_int_equal(process_end(daemon, keys[i]), 0);
        assert_null(next_message(peer));
        assert_string_equal(files_named("db-"), "");
    }
}

TEST(the_default_database_is_under_localappdata) {
    const char *command = text("LOCALAPPDATA='%s' gameflowd --socket socket", files_path("Zoë 日本\\Local"));
    struct process *daemon = process_start(command);
    process_await(daemon, "ready\n");
    run(0, "gameflow set AI Kept");
    process_end(daemon, SIGKILL);
    assert_contains(run(0, "gameflow get AI --db 'Zoë 日本\\Local\\GameFlow\\gameflow.db'"), "Kept");
    process_await(process_start(command), "ready\n");
    assert_contains(run(0, "gameflow get AI"), "Kept");
}

RUN_TESTS(CASE(a_kill_among_writes_loses_nothing_told_and_the_game_hears_each_event_once),
          CASE(so_it_is_with_full_syncs), CASE(a_game_plays_on_through_a_crash_and_then_hears_what_it_missed),
          CASE(a_second_daemon_on_the_same_address_or_database_is_refused_however_it_is_spelled),
          CASE(a_second_daemon_on_the_same_named_pipe_is_refused_until_the_first_is_killed),
          CASE(ctrl_c_and_ctrl_break_are_clean_stops), CASE(the_default_database_is_under_localappdata))
