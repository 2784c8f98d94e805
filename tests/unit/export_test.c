/* The methods export and export_read, turn by turn. */
#include "proto/os/self.h"
#include "tests/support/files.h"
#include "tests/support/peer.h"
#include "tests/support/process.h"

static const char *to_path(const char *name) {
    return text("[{path: '%s'}]", files_path(name));
}

static struct peer *peer_with_history(struct service_options options) {
    struct peer *game = peer_join(host_start_with(options), false);
    churn(game, 20000);
    return game;
}

static const char *events_in(const char *path) {
    return query_file(path, "SELECT sum(count) FROM chunks");
}

TEST(others_write_between_its_slices_and_are_not_in_it) {
    struct peer *game = peer_with_history((struct service_options){0}), *other = peer_join(game->host, false);
    send_call(game, "export", to_path("bug"));
    int turns = 0;
    for (; !session_output(game->session).len; turns++) {
        assert_false(file_exists("bug"));
        send_call(other, "set", text("[UI, S%d]", turns));
        send_call(other, "mark", "[late]");
        send_call(other, "revert", "[Cameras]");
        service_end_turn(game->host->service, game->host->now);
        assert_true(session_output(other->session).len > 0);
        skip_output(other);
    }
    assert_between(turns, 8, 100);
    assert_matches(at(next_reply(game), "3"), "{run: 1, events: 20000}");
    assert_string_equal(events_in("bug"), "20000");
    assert_string_equal(query_file("bug", "SELECT count(*) FROM markers"), "0");
    assert_string_equal(query_file("bug", "SELECT count(*) FROM refusals"), "0");
}

TEST(a_pruning_or_the_connections_end_under_it_leaves_no_file) {
    struct peer *game = peer_with_history((struct service_options){0}), *other = peer_join(game->host, false);
    send_call(game, "export", to_path("bug"));
    call(other, "prune", "[{keep_events: 19000}]");
    assert_contains(text_at(next_reply(game), "2.1"), "pruned while");
    send_call(game, "export", to_path("bug"));
    assert_contains(files_named(""), "bug.part");
    peer_close(game);
    assert_string_equal(files_named(""), "");
}

TEST(a_database_that_is_opened_at_the_path_meanwhile_is_spared) {
    struct peer *game = peer_with_history((struct service_options){0});
    send_call(game, "export", text("[{path: '%s', overwrite: true}]", files_path("late")));
    struct peer *late = peer_join(host_start("late"), false);
    assert_contains(text_at(next_reply(game), "2.1"), "database in use");
    assert_matches(call(late, "set", "[AI, Idle]"), "{code: success}");
}

TEST(retention_waits_for_it_but_not_for_ever) {
    struct peer *game = peer_with_history((struct service_options){.retain_events = 20000});
    struct host *host = game->host;
    struct peer *other = peer_join(host, false);
    for (int waits_long = 0; waits_long < 2; waits_long++) {
        send_call(game, "export", to_path(waits_long ? "slow" : "bug"));
        send_call(other, "set", text("[UI, S%d]", waits_long));
        for (int turn = 0; turn < 3; turn++) {
            host->now.steady_us += (waits_long ? 61 : 2) * SECOND_US;
            service_end_turn(host->service, host->now);
        }
        assert_int_equal(object_is_nil(at(next_reply(game), "2")), !waits_long);
        host_pass(host, 2 * SECOND_US);
        assert_int_equal(int_at(call(game, "instances", "[]"), "instances.0.first_seq"), 2 + waits_long);
    }
    assert_string_equal(events_in("bug"), "20000");
}

static struct peer *join_to_read(struct host *host) {
    struct peer *reader = peer_join(host, true);
    call(reader, "hello", "[{token: read}]");
    return reader;
}

static long private_files(void) {
    return strtol(
        run(0, text("ls -l /proc/%d/fd | grep -c 'gameflow.part.*deleted' || true", (int)self_id())), NULL,
        10);
}

TEST(a_remote_client_names_no_file_and_holds_one_recording_until_it_is_read) {
    POSIX_ONLY("it counts nameless files in /proc");
    struct peer *game = peer_with_history((struct service_options){.token = slice_of("full")});
    struct peer *remote = peer_join(game->host, true);
    call(remote, "hello", "[{token: full}]");
    call_fails(remote, "export", to_path("bug"), RPC_FORBIDDEN);
    call_fails(game, "export", "[{path: bug}]", RPC_BAD_REQUEST);
    call_fails(remote, "export_read", "[]", RPC_NOT_FOUND);
    call(remote, "export", "[]");
    int64_t left = int_at(call(remote, "export", "[]"), "bytes");
    assert_int_equal(private_files(), 1);
    call_fails(game, "export_read", "[]", RPC_NOT_FOUND);
    while (left > 0) {
        doc piece = call(remote, "export_read", "[]");
        left -= (int64_t)object_text(at(piece, "content")).len;
        assert_int_equal(object_bool(at(piece, "more")), left > 0);
    }
    assert_int_equal(left, 0);
    assert_int_equal(private_files(), 0);
    call_fails(remote, "export_read", "[]", RPC_NOT_FOUND);
}

TEST(recordings_that_are_never_fetched_are_bounded_and_end_with_their_connections) {
    POSIX_ONLY("it counts nameless files in /proc");
    struct peer *game =
        peer_join(host_start_with((struct service_options){.read_token = slice_of("read")}), false);
    call(game, "status", "[]");
    struct peer *holder = NULL, *late = join_to_read(game->host);
    for (int i = 0; i < LIMIT_EXPORTS; i++) {
        holder = join_to_read(game->host);
        call(holder, "export", "[]");
    }
    assert_contains(call_fails(late, "export", "[]", RPC_LIMIT), "limit of 16");
    call(game, "export", to_path("bug"));
    peer_close(holder);
    assert_int_equal(private_files(), LIMIT_EXPORTS - 1);
    call(late, "export", "[]");
}

TEST(a_file_that_cannot_grow_is_an_error_and_is_removed) {
    POSIX_ONLY("Windows has no ulimit");
    struct process *daemon = process_start("ulimit -f 100; exec gameflowd --socket socket --db :memory:");
    process_await(daemon, "ready\n");
    struct peer *game = peer_connect("socket");
    churn(game, 20000);
    assert_contains(call_fails(game, "export", to_path("bug"), RPC_STORAGE), "Cannot write the recording");
    assert_lacks(files_named(""), "bug");
    assert_matches(call(game, "set", "[UI, Still]"), "{code: success}");
}

RUN_TESTS(CASE(others_write_between_its_slices_and_are_not_in_it),
          CASE(a_pruning_or_the_connections_end_under_it_leaves_no_file),
          CASE(a_database_that_is_opened_at_the_path_meanwhile_is_spared),
          CASE(retention_waits_for_it_but_not_for_ever),
          CASE(a_remote_client_names_no_file_and_holds_one_recording_until_it_is_read),
          CASE(recordings_that_are_never_fetched_are_bounded_and_end_with_their_connections),
          CASE(a_file_that_cannot_grow_is_an_error_and_is_removed))
