/* The method will, and when the service applies one. */
#include "tests/support/faults.h"
#include "tests/support/story.h"
#include <errno.h>

static struct peer *join_with(struct host *host, const char *will) {
    struct peer *peer = peer_join(host, false);
    call(peer, "will", will);
    return peer;
}

static const char *events_once_gone(struct peer *leaver, struct peer *watcher) {
    peer_close(leaver);
    host_pass(watcher->host, 0);
    return events_after(watcher, 0);
}

TEST(it_has_its_follow_ups_and_comes_after_a_timeout_that_was_due) {
    struct peer *watcher = peer_with_config("channels: {Systems: {rules: {Lost: {sets: {Global: Menu}}}},"
                                            "  AI: {rules: {Wait: {timeout: {after: 1s, go: Go}}}}}");
    struct peer *game = join_with(watcher->host, "[[[Systems, Lost]]]");
    succeeds(game, "set", "[AI, Wait]");
    game->host->now.steady_us += 2 * SECOND_US;
    assert_string_equal(events_once_gone(game, watcher),
                        "AI=Wait set, AI=Go timeout, Systems=Lost set, Global=Menu follow");
}

TEST(one_that_is_already_so_leaves_no_trace) {
    struct peer *watcher = peer_with_config("# no rules");
    succeeds(watcher, "set", "[Systems, Lost]");
    assert_string_equal(events_once_gone(join_with(watcher->host, "[[[Systems, Lost]]]"), watcher),
                        "Systems=Lost set");
    assert_matches(call(watcher, "refusals", "[]"), "{total: 0}");
}

TEST(a_connection_that_is_dismissed_has_it_applied_once) {
    struct peer *watcher = peer_with_config("# no rules");
    struct peer *game = join_with(watcher->host, "[[{channel: Systems, tag: Lost, reenter: true}]]");
    send_bytes(game, slice_of("\xc1"));
    await_closing(game);
    assert_string_equal(events_after(watcher, 0), "Systems=Lost set");
    assert_string_equal(events_once_gone(game, watcher), "Systems=Lost set");
}

TEST(one_whose_commit_fails_is_tried_again_unless_its_client_is_back) {
    struct faults *faults = faults_start_in_process();
    struct host *host = host_start("db");
    struct peer *watcher = peer_join(host, false), *gone = join_with(host, "[[[Systems, Lost]]]");
    struct peer *away = join_with(host, "[[[UI, Lost]], {id: a}]");
    *faults = (struct faults){.countdown = 1, .error = EIO};
    peer_close(away);
    assert_string_equal(events_once_gone(gone, watcher), "");
    host_pass(host, SECOND_US);
    join_with(host, "[[[UI, Lost]], {id: a}]");
    faults->struck = 0;
    assert_true(service_deadline(host->service) <= host->now.steady_us + SECOND_US);
    host_pass(host, SECOND_US);
    assert_string_equal(events_after(watcher, 0), "Systems=Lost set");
    assert_false(service_has_due_wills(host->service));
}

TEST(it_waits_for_a_replay_to_end) {
    struct peer *watcher = peer_with_config("# no rules"), *replayer = peer_join(watcher->host, false);
    call(replayer, "will", "[[[UI, Done]]]");
    call(replayer, "replay", "[[{channel: AI, to: PGX.Flow.AI.A}]]");
    assert_string_equal(events_once_gone(join_with(watcher->host, "[[[Systems, Lost]]]"), watcher),
                        "AI=A set");
    assert_string_equal(events_once_gone(replayer, watcher), "AI=A set, Systems=Lost set, UI=Done set");
}

TEST(it_stays_with_its_instance_and_goes_with_it) {
    struct peer *watcher = peer_with_config("# no rules");
    struct peer *mover = join_with(watcher->host, "[[[Systems, Lost]], {id: a}]");
    call(mover, "hello", "[{instance: other}]");
    struct peer *game = peer_join(watcher->host, false);
    call(game, "hello", "[{instance: other}]");
    call(game, "will", "[[[UI, Lost]], {id: a}]");
    assert_string_equal(events_once_gone(mover, watcher), "Systems=Lost set");
    peer_close(game);
    call(watcher, "instance_delete", "[other]");
    assert_matches(call(watcher, "instances", "[]"), "{instances: [{name: default, seq: 1}]}");
}

TEST(a_late_request_of_an_old_connection_does_not_take_the_id_back) {
    struct peer *watcher = peer_with_config("# no rules"), *old = peer_join(watcher->host, false);
    join_with(watcher->host, "[[], {id: a}]");
    call_fails(old, "will", "[[[Systems, Lost]], {id: a}]", RPC_FORBIDDEN);
    assert_string_equal(events_once_gone(old, watcher), "");
}

TEST(clients_lists_it) {
    struct peer *game = peer_with_config("# no rules");
    call(game, "will", "[[[Systems, Lost], {op: back, channel: UI, to: Main}]]");
    assert_matches(call(game, "clients", "[]"), "{clients: [{will: [Systems=Lost, back UI to Main]}]}");
    call(game, "will", "[[]]");
    assert_matches(call(game, "clients", "[]"), "{clients: [{will: null}]}");
}

TEST(all_wills_together_are_bounded_and_a_crowds_are_applied_in_turns) {
    struct peer *watcher = peer_with_config("# no rules");
    struct host *host = watcher->host;
    const char *pair = text("[AI, A%s], [AI, B%s],", repeat("x", 100), repeat("x", 100));
    const char *will = text("[[%s]]", repeat(pair, LIMIT_BATCH / 2));
    struct peer *crowd[1000];
    size_t count = 0;
    for (bool is_taken = true; is_taken; count++) {
        assert_between(count, 0, COUNT_OF(crowd) - 1);
        crowd[count] = peer_join(host, false);
        send_call(crowd[count], "will", will);
        is_taken = object_is_nil(at(next_reply(crowd[count]), "2"));
    }
    assert_contains(call_fails(watcher, "will", will, RPC_LIMIT), "16 MiB");
    call(crowd[0], "will", will);
    for (size_t i = 0; i < count; i++) peer_close(crowd[i]);
    service_end_turn(host->service, host->now);
    assert_true(service_has_due_wills(host->service));
    host_pass(host, 0);
    assert_int_equal(int_at(call(watcher, "status", "[]"), "seq"), (count - 1) * LIMIT_BATCH);
    call(watcher, "will", will);
}

RUN_TESTS(CASE(it_has_its_follow_ups_and_comes_after_a_timeout_that_was_due),
          CASE(one_that_is_already_so_leaves_no_trace),
          CASE(a_connection_that_is_dismissed_has_it_applied_once),
          CASE(one_whose_commit_fails_is_tried_again_unless_its_client_is_back),
          CASE(it_waits_for_a_replay_to_end), CASE(it_stays_with_its_instance_and_goes_with_it),
          CASE(a_late_request_of_an_old_connection_does_not_take_the_id_back), CASE(clients_lists_it),
          CASE(all_wills_together_are_bounded_and_a_crowds_are_applied_in_turns))
