/* The protocol: turns, errors, subscriptions, access and limits. */
#include "tests/support/peer.h"

static int64_t commits(struct peer *peer) {
    return int_at(call(peer, "statistics", "[]"), "totals.commits");
}

/* Reads events until `last`, checking that they follow on from `after`. */
static void expect_events(struct peer *peer, int64_t after, int64_t last) {
    while (after < last) {
        doc events = at(next_note(peer), "2.1");
        assert_true(object_count(events) > 0);
        for (size_t i = 0; i < object_count(events); i++)
            assert_int_equal(int_at(object_at(events, i), "seq"), ++after);
    }
    assert_null(next_note(peer));
}

TEST(a_turns_writes_share_one_commit_and_nothing_shows_them_before_it) {
    struct peer *a = peer_with_game(), *b = peer_join(a->host, false), *listener = peer_join(a->host, false);
    call(listener, "subscribe", "[]");
    int64_t before = commits(a);
    send_call(a, "set", "[Global, Loading]");
    send_call(b, "get", "[Global]");
    send_call(b, "set", "[AI, Idle]");
    assert_int_equal(session_output(a->session).len + session_output(b->session).len +
                         session_output(listener->session).len,
                     0);
    assert_matches(next_reply(a), "[1, 3, null, {code: success}]");
    assert_matches(next_reply(b), "[1, 1, null, {state: PGX.Flow.Global.Loading}]");
    assert_matches(next_note(listener), "[2, events, [1, [{seq: 3}, {seq: 4}]]]");
    assert_int_equal(commits(a), before + 1);
}

TEST(a_writes_events_come_before_its_reply_and_replies_keep_their_order) {
    struct peer *game = peer_with_game();
    call(game, "subscribe", "[]");
    churn(peer_join(game->host, false), 1);
    next_note(game);
    send_call(game, "set", "[AI, Idle]");
    send_call(game, "history", "[{newest: true, limit: 1}]");
    send_call(game, "get", "[AI]");
    assert_matches(next_message(game), "[2, events, [1, [{to: PGX.Flow.AI.Idle}]]]");
    for (int id = 3; id <= 5; id++) assert_int_equal(int_at(next_message(game), "1"), id);
}

TEST(a_bad_request_gets_a_number_and_a_sentence) {
    struct peer *peer = peer_with_game();
    assert_contains(call_fails(peer, "stauts", "[]", RPC_UNKNOWN_METHOD), "Did you mean 'status'?");
    assert_contains(call_fails(peer, "set", "[AI, A, {forse: true}]", RPC_BAD_REQUEST),
                    "Did you mean 'force'?");
    assert_contains(call_fails(peer, "set", "[AI]", RPC_BAD_REQUEST), "channel, tag");
    assert_contains(call_fails(peer, "get", "[Sound]", RPC_BAD_REQUEST), "LevelLogic");
    static const char *const wrong[][2] = {{"set", "[AI, 5]"},
                                           {"set", "[[], A]"},
                                           {"set", "[AI, A, {force: 1}]"},
                                           {"status", "{}"},
                                           {"batch", "[both, []]"},
                                           {"batch", "[parallel, [AI]]"},
                                           {"history", "[{after: -1}]"},
                                           {"subscribe", "[{channels: [9]}]"},
                                           {"subscribe", "[{under: A..B}]"},
                                           {"hello", "[{protocol: 2}]"},
                                           {"replay", "[[{}]]"}};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) call_fails(peer, wrong[i][0], wrong[i][1], RPC_BAD_REQUEST);
    call_fails(peer, "import", "[start, {}]", RPC_UNKNOWN_METHOD);
    assert_matches(call(peer, "status", "[]"), "{seq: 2}");
}

TEST(a_notification_is_carried_out_unanswered_and_bin_is_text) {
    struct peer *peer = peer_with_game();
    send_bytes(peer, slice_of("\x93\x02\xc4\x04"
                              "nope\x90\x93\x02\xc4\x03"
                              "set\x92\xc4\x02"
                              "AI\xc4\x01"
                              "Z"));
    assert_null(next_message(peer));
    assert_matches(call(peer, "get", "[AI]"), "{state: PGX.Flow.AI.Z}");
}

TEST(bytes_that_are_no_request_close_that_connection_after_its_replies) {
    struct peer *good = peer_with_game(), *bad = peer_join(good->host, false);
    send_call(bad, "set", "[AI, Idle]");
    send_bytes(bad, slice_of("GET / HTTP/1.1\r\n"));
    assert_matches(at(next_message(bad), "3"), "{code: success}");
    assert_contains(await_closing(bad), "MessagePack-RPC");
    assert_int_equal(session_wish(bad->session), SESSION_FINISH);
    assert_matches(call(good, "status", "[]"), "{seq: 3}");
}

TEST(a_subscription_gets_what_its_filter_matches_until_it_ends) {
    struct peer *game = peer_with_game(), *listener = peer_join(game->host, false);
    call(listener, "subscribe", "[{channels: [Global, AI], under: pgx.flow.global.ingame}]");
    call(game, "batch",
         "[sequential, [[Global, Loading], [Global, InGame.Playing], [AI, Idle], [Global, GameOver], "
         "[Global, MainMenu]]]");
    assert_matches(next_note(listener), "[2, events, [1, [{seq: 4}, {seq: 6}]]]");
    apply_yaml(game, "# no rules");
    assert_matches(next_note(listener), "[2, config, [1, {config_revision: 2}]]");
    call(listener, "unsubscribe", "[1]");
    call_fails(listener, "unsubscribe", "[1]", RPC_NOT_FOUND);
    call(game, "set", "[Global, InGame]");
    assert_null(next_note(listener));
}

TEST(a_resumed_subscription_loses_and_doubles_nothing_while_writes_go_on) {
    struct peer *game = peer_with_game(), *listener = peer_join(game->host, false);
    churn(game, 10000);
    int64_t time_us = int_at(call(game, "status", "[{at: 100}]"), "time_us");
    assert_matches(call(listener, "subscribe", text("[{after: 100, after_time_us: %" PRId64 "}]", time_us)),
                   "{gap: false, snapshot: {seq: 10002}}");
    churn(game, 3000);
    expect_events(listener, 100, 13002);
    assert_matches(
        call(listener, "subscribe", text("[{after: 100, after_time_us: %" PRId64 "}]", time_us + 1)),
        "{gap: true}");
    assert_matches(call(listener, "subscribe", "[{after: 13003}]"), "{gap: true}");
    assert_null(next_note(listener));
}

TEST(a_stopped_subscriber_costs_bounded_memory_and_never_gets_part_of_a_batch) {
    struct peer *game = peer_with_game(), *listener = peer_join(game->host, false);
    call(listener, "subscribe", "[]");
    const char *batch = text("[parallel, [%s[AI, C]]]", repeat("[AI, A], [AI, B], ", 100));
    for (int i = 0; i < 100; i++) call(game, "batch", batch);
    assert_between(session_output(listener->session).len, 1, 512 * KIB);
    size_t total = 0;
    for (doc note; (note = next_note(listener)); total += object_count(at(note, "2.1")))
        assert_int_equal(object_count(at(note, "2.1")) % 201, 0);
    assert_int_equal(total, 20100);
}

TEST(a_subscriber_that_falls_behind_a_pruning_is_told_of_the_gap) {
    struct peer *game = peer_with_game(), *listener = peer_join(game->host, false);
    call(listener, "subscribe", "[]");
    churn(game, 10000);
    call(game, "prune", "[{keep_events: 10}]");
    doc note;
    while (strcmp(text_at(note = next_note(listener), "1"), "events") == 0) continue;
    assert_matches(note, "[2, gap, [1, {seq: 10002}]]");
    churn(game, 2);
    expect_events(listener, 10002, 10004);
    assert_matches(call(listener, "subscribe", "[{after: 9991}]"), "{gap: true}");
    assert_matches(call(listener, "subscribe", "[{after: 9992}]"), "{gap: false}");
}

TEST(a_replay_skips_the_rules_and_holds_the_instance_until_its_connection_closes) {
    struct peer *game = peer_with_game(), *player = peer_join(game->host, false);
    assert_matches(call(player, "replay",
                        "[[{channel: Global, to: PGX.Flow.Global.GameOver, kind: force, source: pad, frame: "
                        "9, batch: 70}, "
                        "{channel: AI, to: PGX.Flow.AI.Idle, kind: set, batch: 70}], {new_run: true}]"),
                   "{run: 2, seq: 12}");
    assert_matches(
        at(call(game, "history", "[{after: 10}]"), "events"),
        "[{kind: force, from: null, source: pad, frame: 9, batch: 11, replayed: true}, {batch: 11}]");
    assert_matches(call(game, "get", "[UI]"), "{state: null}");
    call_fails(game, "set", "[AI, Run]", RPC_FORBIDDEN);
    call_fails(game, "reset", "[]", RPC_FORBIDDEN);
    peer_close(player);
    assert_matches(call(game, "set", "[AI, Run]"), "{code: success}");
}

TEST(a_long_replays_events_all_come_before_its_reply) {
    struct peer *player = peer_with_game();
    call(player, "subscribe", "[]");
    send_call(player, "replay", text("[[%s]]", repeat("{channel: AI, to: PGX.Flow.AI.Again},\n", 8000)));
    size_t events = 0;
    for (doc message; int_at(message = next_message(player), "0") == MESSAGE_NOTIFICATION;)
        events += object_count(at(message, "2.1"));
    assert_int_equal(events, 8000);
}

static struct host *host_with_tokens(void) {
    return host_start_with(
        (struct service_options){.token = slice_of("full"), .read_token = slice_of("look")});
}

TEST(a_remote_client_can_do_nothing_before_a_right_token_and_not_for_long) {
    struct host *host = host_with_tokens();
    struct peer *peer = peer_join(host, true), *guesser = peer_join(host, true),
                *large = peer_join(host, true);
    call_fails(peer, "status", "[]", RPC_FORBIDDEN);
    call_fails(peer, "nope", "[]", RPC_FORBIDDEN);
    static const char *const guesses[] = {"[]", "[{token: ''}]", "[{token: ful}]", "[{token: fullfull}]",
                                          "[{token: FULL}]"};
    for (size_t i = 0; i < COUNT_OF(guesses); i++) call_fails(guesser, "hello", guesses[i], RPC_FORBIDDEN);
    assert_contains(await_closing(guesser), "wrong tokens");
    call_fails(large, "hello", text("[{token: %s}]", repeat("x", 4076)), RPC_FORBIDDEN);
    send_call(large, "hello", text("[{token: %s}]", repeat("x", 4077)));
    assert_contains(await_closing(large), "4 KiB");
    host_pass(host, 5 * SECOND_US - 1);
    assert_null(next_message(peer));
    host_pass(host, 1);
    assert_contains(await_closing(peer), "5 seconds");
}

TEST(the_read_only_token_changes_nothing_and_no_remote_client_names_a_file) {
    static const char *const writes[][2] = {{"set", "[AI, A]"},
                                            {"revert", "[AI]"},
                                            {"batch", "[parallel, [[AI, A]]]"},
                                            {"reset", "[]"},
                                            {"replay", "[[]]"},
                                            {"mark", "[x]"},
                                            {"prune", "[{keep_events: 1}]"},
                                            {"instance_delete", "[default]"},
                                            {"world_open", "[w]"},
                                            {"world_override", "[w, Pawn, null]"},
                                            {"world_close", "[w]"},
                                            {"config_apply", "[[]]"},
                                            {"backup", "[copy]"}};
    struct host *host = host_with_tokens();
    struct peer *reader = peer_join(host, true), *writer = peer_join(host, true);
    assert_matches(call(reader, "hello", "[{token: look}]"), "{read_only: true, protocol: 1}");
    call_fails(reader, "status", "[]", RPC_NOT_FOUND);
    assert_matches(call(writer, "hello", "[{token: full}]"), "{read_only: false, instance: default}");
    call(writer, "set", "[AI, B]");
    for (size_t i = 0; i < COUNT_OF(writes); i++)
        call_fails(reader, writes[i][0], writes[i][1], RPC_FORBIDDEN);
    assert_matches(call(reader, "can_change", "[AI, A]"), "{code: success, seq: 1}");
    call_fails(writer, "backup", "[copy]", RPC_FORBIDDEN);
    host_pass(host, DAY_US);
    assert_true(service_deadline(host->service) == SERVICE_NO_DEADLINE);
}

TEST(the_same_files_make_no_new_revision_and_a_bad_set_changes_nothing) {
    struct peer *peer = peer_with_game();
    assert_matches(apply_folder(peer, GAME_CONFIG), "{ok: true, revision: 1}");
    assert_matches(
        apply_yaml(peer, "channels: {Glboal: {}}"),
        "{ok: false, revision: 1, diagnostics: [{severity: error, file: flow.yaml, line: 1, column: 12}]}");
    assert_matches(call(peer, "config_apply", "[[]]"), "{ok: false}");
    assert_matches(call(peer, "config_apply", "[[{name: ../a.yaml, text: '#'}]]"), "{ok: false}");
    assert_matches(call(peer, "config_apply", "[[{name: a.yaml, text: '#'}], {dry_run: true}]"),
                   "{ok: true, revision: 1}");
    assert_matches(call(peer, "set", "[Global, GameOver]"), "{error_code: 101}");
    call_fails(peer, "config_get", "[{revision: 2}]", RPC_NOT_FOUND);
}

RUN_TESTS(CASE(a_turns_writes_share_one_commit_and_nothing_shows_them_before_it),
          CASE(a_writes_events_come_before_its_reply_and_replies_keep_their_order),
          CASE(a_bad_request_gets_a_number_and_a_sentence),
          CASE(a_notification_is_carried_out_unanswered_and_bin_is_text),
          CASE(bytes_that_are_no_request_close_that_connection_after_its_replies),
          CASE(a_subscription_gets_what_its_filter_matches_until_it_ends),
          CASE(a_resumed_subscription_loses_and_doubles_nothing_while_writes_go_on),
          CASE(a_stopped_subscriber_costs_bounded_memory_and_never_gets_part_of_a_batch),
          CASE(a_subscriber_that_falls_behind_a_pruning_is_told_of_the_gap),
          CASE(a_replay_skips_the_rules_and_holds_the_instance_until_its_connection_closes),
          CASE(a_long_replays_events_all_come_before_its_reply),
          CASE(a_remote_client_can_do_nothing_before_a_right_token_and_not_for_long),
          CASE(the_read_only_token_changes_nothing_and_no_remote_client_names_a_file),
          CASE(the_same_files_make_no_new_revision_and_a_bad_set_changes_nothing))
