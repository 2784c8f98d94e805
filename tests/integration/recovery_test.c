/* The library when the daemon dies, freezes, comes back, or is another one altogether. */
#include "tests/support/listener.h"
#include "tests/support/peer.h"
#include "tests/support/process.h"
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

TEST(a_game_plays_on_through_a_crash_and_then_hears_what_it_missed) {
    struct process *daemon = daemon_start(text("--config '%s'", GAME_CONFIG));
    struct listener *game = listener_open((gf_options){0}, NULL);
    gf_value *plan;
    listen_with(game, (gf_subscribe_options){0});
    gf_world_open(game->client, "main", "Sky");
    gf_world_override(game->client, "main", "GameMode", "Rules");
    run(0, "gameflow set Global Loading");
    assert_int_equal(poll(&(struct pollfd){gf_fd(game->client), POLLIN, 0}, 1, 30000), 1);
    assert_hears(game, "Loading");

    process_end(daemon, SIGKILL);
    assert_int_equal(gf_set(game->client, GF_AI, "Lost", NULL, NULL), GF_ERR_DISCONNECTED);
    assert_int_equal(gf_set_async(game->client, GF_AI, "Lost", NULL, hear_outcome, game),
                     GF_ERR_DISCONNECTED);
    assert_hears(game, "<down>");
    assert_true(gf_is_current(game->client, GF_GLOBAL, "Loading") && !gf_is_connected(game->client));
    assert_between(gf_next_poll_ms(game->client), 0, 500);

    daemon_start("");
    run(0, "gameflow batch Global=InGame.Playing UI=HUD");
    assert_hears(game, "<up> InGame.Playing HUD");
    assert_int_equal(gf_resolve(game->client, "GameMode", "main", NULL, &plan), GF_OK);
    defer(free, plan);
    assert_matches((doc)plan, "{asset: Rules, origin: world}");
    assert_contains(run(0, "gameflow world"), "GameMode=Rules, Pawn=Drone");
    assert_string_equal(gf_current(game->client, GF_AI), "");
}

TEST(a_frozen_daemon_costs_a_call_its_deadline_and_no_more) {
    struct process *daemon = daemon_start("");
    struct listener *game = listener_open((gf_options){.timeout_ms = 1000}, NULL);
    gf_outcome outcome;
    process_freeze(daemon);
    gf_set_async(game->client, GF_UI, "Late", NULL, hear_outcome, game);
    assert_int_equal(gf_set(game->client, GF_AI, "Late", NULL, &outcome), GF_ERR_OUTCOME_UNKNOWN);
    assert_contains(outcome.message, "Outcome unknown");
    assert_hears(game, "(outcome unknown)");
    gf_client *second;
    assert_int_equal(gf_open(&(gf_options){.timeout_ms = 50}, &second), GF_ERR_TIMEOUT);
    kill(daemon->id, SIGCONT);
    POLL_UNTIL(game, gf_is_current(game->client, GF_AI, "Late"));
    assert_int_equal(gf_set(game->client, GF_AI, "Next", NULL, &outcome), GF_OK);
    assert_int_equal(outcome.seq, 3);
    assert_hears(game, "");
}

TEST(a_daemon_killed_during_a_call_leaves_the_outcome_unknown) {
    struct process *daemon = daemon_start("");
    struct listener *game = listener_open((gf_options){0}, NULL);
    process_freeze(daemon);
    /* The killer waits until this process sleeps in the call, with its request sent. */
    process_start(text("until grep -q poll /proc/%d/wchan; do sleep 0.01; [ $((n += 1)) -gt 200 ] && break; "
                       "done; kill -9 %d",
                       (int)getpid(), (int)daemon->id));
    assert_int_equal(gf_set(game->client, GF_AI, "Maybe", NULL, NULL), GF_ERR_OUTCOME_UNKNOWN);
    assert_hears(game, "<down>");
}

TEST(a_revert_whose_reply_is_lost_is_not_sent_twice) {
    daemon_start("");
    struct listener *game = listener_open((gf_options){0}, NULL);
    struct peer *observer = peer_connect("socket");
    call(observer, "batch", "[sequential, [[AI, First], [AI, Second]]]");
    call(observer, "subscribe", "[]");
    POLL_UNTIL(game, gf_seq(game->client) == 2);
    shutdown(gf_fd(game->client), SHUT_RD);
    gf_revert_async(game->client, GF_AI, NULL, hear_outcome, game);
    assert_matches(next_note(observer), "[2, events, [1, [{kind: revert}]]]");
    assert_hears(game, "<down> (outcome unknown) <up>");
    assert_int_equal(gf_can_revert(game->client, GF_AI, NULL, NULL), GF_OK);
    assert_true(gf_is_current(game->client, GF_AI, "First"));
    assert_matches(call(observer, "status", "[]"), "{seq: 3}");
}

static void hear_enter(gf_machine *machine, void *listener) {
    hear_word(listener, gf_machine_current(machine));
}

static void free_machine(void *machine) {
    gf_machine_free(machine);
}

static void follow_ai(struct listener *listener) {
    gf_machine *machine;
    gf_machine_new(
        &(gf_machine_options){
            .user = listener, .client = listener->client, .channel = GF_AI, .global_enter = hear_enter},
        &machine);
    defer(free_machine, machine);
}

TEST(a_replaced_database_is_a_gap_and_a_snapshot_never_silence) {
    struct process *daemon = daemon_start("");
    churn(peer_connect("socket"), 900);
    struct listener *game = listener_open((gf_options){0}, NULL), *actor = listener_beside(game);
    listen_with(game, (gf_subscribe_options){0});
    follow_ai(actor);
    assert_hears(actor, "A");
    for (size_t events = 1000; events >= 10;
         events /= 100) { /* one that is ahead of the client, and one behind */
        process_end(daemon, SIGKILL);
        run(0, "rm db*");
        daemon = daemon_start("");
        churn(peer_connect("socket"), events);
        run(0, text("gameflow set AI After%zu", events));
        assert_hears(game, "<down> <up> <gap>");
        assert_hears(actor, text("After%zu", events));
        run(0, "gameflow set UI Next");
        assert_hears(game, "Next");
    }
}

TEST(a_game_can_start_before_its_daemon_and_still_gets_a_new_run) {
    gf_client *refused;
    gf_error error;
    assert_int_equal(gf_open(&(gf_options){.error = &error}, &refused), GF_ERR_DISCONNECTED);
    assert_contains(error.message, "Start one with 'gameflowd'");
    struct listener *game = listener_open((gf_options){.connect_later = true, .new_run = true}, NULL);
    follow_ai(game);
    assert_int_equal(gf_poll(game->client), GF_ERR_DISCONNECTED);
    write_file("c/a.yaml", "channels: {AI: {initial: Idle}}");
    struct process *daemon = daemon_start("--config c");
    run(0, "gameflow set AI Yesterday");
    assert_hears(game, "<up> Idle");
    process_end(daemon, SIGTERM);
    daemon_start("");
    assert_hears(game, "<down> <up>");
    assert_int_equal(gf_run(game->client), 2);
}

TEST(a_new_run_starts_once_and_only_on_the_named_instance) {
    struct process *daemon = daemon_start("");
    gf_client *refused;
    assert_int_equal(gf_open(&(gf_options){.name = "Caf\xe9", .instance = "mine", .new_run = true}, &refused),
                     GF_ERR_BAD_REQUEST);
    run(0, "gameflow set AI Yesterday");
    process_freeze(daemon);
    struct listener *game =
        listener_open((gf_options){.timeout_ms = 20, .connect_later = true, .new_run = true}, NULL);
    for (int retries = 0; retries < 3; retries++) gf_wait(game->client, 60);
    kill(daemon->id, SIGCONT);
    POLL_UNTIL(game, gf_is_connected(game->client));
    assert_int_equal(gf_run(game->client), 2);
}

TEST(a_game_that_polls_less_often_than_its_deadline_still_reconnects) {
    struct process *daemon = daemon_start("");
    struct listener *game = listener_open((gf_options){.timeout_ms = 100, .connect_later = true}, NULL);
    POLL_UNTIL(game, gf_world_open(game->client, "main", NULL) == GF_OK);
    process_end(daemon, SIGKILL);
    daemon_start("");
    gf_poll(game->client);
    UNTIL(gf_poll(game->client) == GF_OK)
    run(4, "gameflow wait AI=Never --timeout 0.15"); /* one slow frame */
}

TEST(async_writes_are_carried_out_although_the_game_closes_at_once) {
    daemon_start("");
    struct listener *game = listener_open((gf_options){0}, NULL);
    for (int i = 0; i < 100; i++) gf_set_async(game->client, GF_AI, text("S%d", i), NULL, NULL, NULL);
    gf_close(game->client);
    game->client = NULL;
    run(0, "gameflow wait AI=S99 --timeout 30");
}

RUN_TESTS(CASE(a_game_plays_on_through_a_crash_and_then_hears_what_it_missed),
          CASE(a_frozen_daemon_costs_a_call_its_deadline_and_no_more),
          CASE(a_daemon_killed_during_a_call_leaves_the_outcome_unknown),
          CASE(a_revert_whose_reply_is_lost_is_not_sent_twice),
          CASE(a_replaced_database_is_a_gap_and_a_snapshot_never_silence),
          CASE(a_game_can_start_before_its_daemon_and_still_gets_a_new_run),
          CASE(a_new_run_starts_once_and_only_on_the_named_instance),
          CASE(a_game_that_polls_less_often_than_its_deadline_still_reconnects),
          CASE(async_writes_are_carried_out_although_the_game_closes_at_once))
