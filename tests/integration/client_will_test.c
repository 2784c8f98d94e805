/* gf_set_will, on each transport and over TCP. */
#include "client/src/client.h"
#include "tests/support/each_transport.h"
#include <unistd.h>

static const gf_step lost = {GF_SYSTEMS, "Lost"};

static void close_now(struct listener *game) {
    gf_close(game->client);
    game->client = NULL;
}

static void apply(gf_client *flow, const char *yaml) {
    assert_int_equal(gf_config_apply(flow, &(gf_config_file){"flow.yaml", yaml, 0}, 1, false, NULL), GF_OK);
}

/* Once only so many clients are left, and the service has had a turn since. */
static void await_clients(gf_client *flow, int64_t count) {
    int64_t left = -1;
    UNTIL(left == count) {
        gf_value *figures;
        assert_int_equal(gf_statistics(flow, &figures), GF_OK);
        left = gf_value_int(gf_value_get(figures, "clients"));
        gf_value_free(figures);
    }
    for (int turn = 0; turn < 2; turn++) assert_int_equal(gf_status(flow, NULL), GF_OK);
}

static gf_client *open_again(struct listener *game, const gf_embed_options *embed) {
    close_now(game);
    gf_client *flow = listener_open((gf_options){0}, embed)->client;
    await_clients(flow, 1);
    return flow;
}

ON_EACH(closing_applies_it_as_one_move_after_all_that_was_sent) {
    struct listener *game = listener_open((gf_options){.name = "player", .async_limit = 10000}, embed);
    const gf_datum why = gf_datum_string("why", "gone");
    const gf_change will[] = {{GF_OP_SET, GF_SYSTEMS, "Lost", .data = &why, .data_count = 1},
                              {GF_OP_SET, GF_AI, .tag = "A"},
                              {GF_OP_REVERT, .channel = GF_AI}};
    assert_int_equal(gf_set_will(game->client, &(gf_step){GF_UI, "Replaced"}, 1), GF_OK);
    assert_int_equal(gf_set_will_changes(game->client, will, COUNT_OF(will)), GF_OK);
    for (int i = 0; i < 10000; i++)
        assert_int_equal(gf_set_async(game->client, GF_AI, i % 2 ? "A" : "B", NULL, NULL, NULL), GF_OK);
    gf_client *flow = open_again(game, embed);
    assert_int_equal(gf_seq(flow), 10002);
    assert_true(gf_is_current(flow, GF_AI, "B"));
    assert_string_equal(gf_data_string(flow, GF_SYSTEMS, "why"), "gone");
    gf_value *page;
    gf_event last;
    assert_int_equal(gf_history(flow, &(gf_history_options){.after = 10001}, &page), GF_OK);
    assert_true(gf_value_event(gf_value_at(gf_value_get(page, "events"), 0), &last));
    assert_int_equal(last.batch, 10001);
    assert_string_equal(last.source, "player");
    gf_value_free(page);
}

ON_EACH(one_that_was_cleared_is_not_applied) {
    struct listener *game = listener_open((gf_options){0}, embed);
    assert_int_equal(gf_clear_will(game->client), GF_OK);
    assert_int_equal(gf_set_will(game->client, &lost, 1), GF_OK);
    assert_int_equal(gf_clear_will(game->client), GF_OK);
    assert_int_equal(gf_seq(open_again(game, embed)), 0);
}

ON_EACH(one_that_the_rules_refuse_changes_nothing_and_is_stored_as_a_refusal) {
    struct listener *game = listener_open((gf_options){.name = "player"}, embed);
    apply(game->client, "channels: {Systems: {initial: Online, rules: {Online: {deny: Lost}}}}");
    assert_int_equal(gf_set_will(game->client, (gf_step[]){{GF_UI, "Gone"}, lost}, 2), GF_OK);
    assert_string_equal(gf_current(open_again(game, embed), GF_UI), "");
    assert_string_equal(
        query_file("db", "SELECT source || ' ' || reason || ' ' || mode || ' ' || steps FROM refusals"),
        "player vetoed parallel UI=Gone\nSystems=Lost\n");
}

static void assert_refused(gf_client *flow, gf_change step, gf_result result, const char *words) {
    assert_int_equal(gf_set_will_changes(flow, &step, 1), result);
    assert_contains(gf_last_error(flow), words);
}

/* Those that take no rules to see. */
static void assert_plain_mistakes_are_refused(gf_client *flow) {
    assert_refused(flow, (gf_change){GF_OP_SET, 9, .tag = "Lost"}, GF_ERR_BAD_REQUEST, "channel");
    assert_refused(flow, (gf_change){GF_OP_SET, GF_UI, .tag = "a..b"}, GF_ERR_BAD_REQUEST,
                   "Step 0 of the will");
    assert_refused(flow, (gf_change){GF_OP_SET, .channel = GF_UI}, GF_ERR_ARGUMENT, "tag");
    assert_int_equal(gf_set_will(flow, &(gf_step){GF_UI, NULL}, 1), GF_ERR_BAD_REQUEST);
    assert_int_equal(gf_set_will(flow, NULL, 1), GF_ERR_ARGUMENT);
    gf_step many[LIMIT_BATCH + 1];
    for (size_t i = 0; i < COUNT_OF(many); i++) many[i] = lost;
    assert_int_equal(gf_set_will(flow, many, COUNT_OF(many)), GF_ERR_LIMIT);
    for (size_t i = 0; i < COUNT_OF(many); i++) many[i] = (gf_step){GF_UI, repeat("x", 200)};
    assert_int_equal(gf_set_will(flow, many, LIMIT_BATCH), GF_ERR_LIMIT);
}

ON_EACH(a_typo_is_refused_at_once_and_the_earlier_will_stays) {
    struct listener *game = listener_open((gf_options){0}, embed);
    gf_client *flow = game->client;
    apply(flow, "channels: {Systems: {strict: true, states: [Online, Lost]}}");
    assert_int_equal(gf_set_will(flow, &lost, 1), GF_OK);
    assert_refused(flow, (gf_change){GF_OP_SET, GF_SYSTEMS, .tag = "Lsot"}, GF_ERR_BAD_REQUEST,
                   "Did you mean");
    assert_refused(flow, (gf_change){GF_OP_SET, GF_SYSTEMS, "Lost", .expect = "Onlien"}, GF_ERR_BAD_REQUEST,
                   "Onlien");
    assert_refused(flow, (gf_change){GF_OP_BACK, GF_SYSTEMS, .to = "Onlien"}, GF_ERR_BAD_REQUEST, "Onlien");
    assert_refused(flow, (gf_change){GF_OP_SET, GF_UI, .tag = "PGX.Flow.AI.Idle"}, GF_ERR_BAD_REQUEST,
                   "AI.Idle");
    assert_plain_mistakes_are_refused(flow);
    assert_int_equal(gf_set_will(NULL, &lost, 1), GF_ERR_ARGUMENT);
    assert_true(gf_is_current(open_again(game, embed), GF_SYSTEMS, "Lost"));
}

static void close_client(void *flow) {
    gf_close(flow);
}

ON_EACH(a_forked_childs_closing_does_not_apply_it) {
    POSIX_ONLY("Windows has no fork");
    struct listener *game = listener_open((gf_options){0}, embed);
    assert_int_equal(gf_set_will(game->client, &lost, 1), GF_OK);
    process_fork(close_client, game->client);
    await_clients(game->client, 1);
    assert_int_equal(gf_seq(game->client), 0);
    assert_true(gf_is_current(open_again(game, embed), GF_SYSTEMS, "Lost"));
}

static void check_kill(struct listener *watcher, const char *address) {
    listen_with(watcher, (gf_subscribe_options){0});
    run(128 + SIGKILL, text("exec dying-game %s", address));
    assert_hears(watcher, "Joining Online Lost");
}

TEST(kill_9_applies_it_on_a_daemon) {
    daemon_start("");
    check_kill(listener_open((gf_options){0}, NULL), "socket");
}

TEST(kill_9_applies_it_in_a_game_that_hosts) {
    check_kill(listener_open((gf_options){0}, &listener_hosted), "socket");
}

TEST(kill_9_applies_it_over_tcp) {
    struct process *daemon;
    const char *address = daemon_start_on_tcp(&daemon);
    check_kill(listener_open((gf_options){0}, NULL), address);
}

TEST(a_daemon_that_stops_or_is_killed_applies_none_and_is_given_it_again) {
    struct process *daemon = daemon_start("");
    struct listener *game = listener_open((gf_options){.no_mirror = true}, NULL);
    assert_int_equal(gf_set_will(game->client, &lost, 1), GF_OK);
    for (int round = 0; round < 2; round++) {
        process_end(daemon, round ? SIGKILL : SIGTERM);
        assert_hears(game, "<down>");
        daemon = daemon_start("");
        assert_hears(game, "<up>");
        assert_lacks(run(0, "gameflow status"), "Lost");
        assert_contains(run(0, "gameflow clients"), "Systems=Lost");
    }
    assert_true(gf_is_current(open_again(game, NULL), GF_SYSTEMS, "Lost"));
}

TEST(it_can_be_set_before_any_daemon_is_up_and_while_greeting_one) {
    struct listener *game = listener_open((gf_options){.connect_later = true}, NULL);
    assert_int_equal(gf_set_will(game->client, &(gf_step){GF_UI, "Early"}, 1), GF_OK);
    assert_plain_mistakes_are_refused(game->client);
    struct process *daemon = daemon_start("");
    assert_hears(game, "<up>");
    assert_contains(run(0, "gameflow clients"), "UI=Early");
    process_end(daemon, SIGKILL);
    assert_hears(game, "<down>");
    daemon_start("");
    UNTIL(request_is_waiting(&game->client->will.renewal)) gf_poll(game->client);
    assert_int_equal(gf_set_will(game->client, &lost, 1), GF_OK);
    assert_hears(game, "<up>");
    gf_client *flow = open_again(game, NULL);
    assert_true(gf_is_current(flow, GF_SYSTEMS, "Lost"));
    assert_int_equal(gf_seq(flow), 1);
}

static void hear_warning(const char *message, void *listener) {
    hear_word(listener, message);
}

static struct listener *join_with_a_will(void) {
    struct process *daemon;
    gf_options options = {
        .address = daemon_start_on_tcp(&daemon), .token = "full", .on_warning = hear_warning};
    struct listener *game = listener_open(options, NULL);
    assert_int_equal(gf_set_will(game->client, &lost, 1), GF_OK);
    return game;
}

/* The daemon sees the connection end only when the descriptor that this returns is closed. */
static int lose_link(struct listener *game) {
    int old = dup(gf_fd(game->client));
    connection_drop(&game->client->connection, GF_ERR_DISCONNECTED, "The link is dead.");
    return old;
}

static void assert_old_link_ends_quietly(struct listener *game, int old) {
    POLL_UNTIL(game, gf_is_connected(game->client));
    close(old);
    await_clients(game->client, 1);
    assert_int_equal(gf_seq(game->client), 0);
}

TEST(a_client_that_is_back_before_its_old_link_is_found_dead_is_not_lost) {
    POSIX_ONLY("it holds a copy of the socket, which gf_fd does not give there");
    struct listener *game = join_with_a_will();
    assert_old_link_ends_quietly(game, lose_link(game));
    assert_true(gf_is_current(open_again(game, NULL), GF_SYSTEMS, "Lost"));
}

TEST(clearing_it_while_away_reaches_the_old_link_too) {
    POSIX_ONLY("it holds a copy of the socket, which gf_fd does not give there");
    struct listener *game = join_with_a_will();
    int old = lose_link(game);
    assert_int_equal(gf_clear_will(game->client), GF_OK);
    assert_old_link_ends_quietly(game, old);
    assert_int_equal(gf_seq(open_again(game, NULL)), 0);
}

TEST(one_that_is_refused_on_connecting_is_a_warning_and_the_old_one_still_goes) {
    POSIX_ONLY("it holds a copy of the socket, which gf_fd does not give there");
    struct listener *game = join_with_a_will();
    apply(game->client, "channels: {Systems: {strict: true, states: [Lost]}}");
    int old = lose_link(game);
    assert_int_equal(gf_set_will(game->client, &(gf_step){GF_SYSTEMS, "Lsot"}, 1), GF_OK);
    assert_old_link_ends_quietly(game, old);
    assert_contains(game->heard, "This connection has no will. Step 0 of the will:");
}

TEST(the_read_only_token_leaves_none) {
    struct process *daemon;
    const char *address = daemon_start_on_tcp(&daemon);
    run(0, "gameflow status");
    run(0, "gameflow set AI Idle");
    struct listener *reader = listener_open((gf_options){.address = address, .token = "read"}, NULL);
    assert_int_equal(gf_set_will(reader->client, &lost, 1), GF_ERR_FORBIDDEN);
    assert_int_equal(gf_clear_will(reader->client), GF_OK);
    assert_int_equal(gf_seq(open_again(reader, NULL)), 1);
}

RUN_TESTS(ON_EACH_CASES(closing_applies_it_as_one_move_after_all_that_was_sent),
          ON_EACH_CASES(one_that_was_cleared_is_not_applied),
          ON_EACH_CASES(one_that_the_rules_refuse_changes_nothing_and_is_stored_as_a_refusal),
          ON_EACH_CASES(a_typo_is_refused_at_once_and_the_earlier_will_stays),
          ON_EACH_CASES(a_forked_childs_closing_does_not_apply_it), CASE(kill_9_applies_it_on_a_daemon),
          CASE(kill_9_applies_it_in_a_game_that_hosts), CASE(kill_9_applies_it_over_tcp),
          CASE(a_daemon_that_stops_or_is_killed_applies_none_and_is_given_it_again),
          CASE(it_can_be_set_before_any_daemon_is_up_and_while_greeting_one),
          CASE(a_client_that_is_back_before_its_old_link_is_found_dead_is_not_lost),
          CASE(clearing_it_while_away_reaches_the_old_link_too),
          CASE(one_that_is_refused_on_connecting_is_a_warning_and_the_old_one_still_goes),
          CASE(the_read_only_token_leaves_none))
