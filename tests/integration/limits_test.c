/* Each limit at and just past it, and clients that misbehave, against a daemon with capped memory and CPU
 * time. */
#include "tests/support/peer.h"
#include "tests/support/process.h"
#include <poll.h>
#include <sys/resource.h>
#include <sys/socket.h>

static struct process *server;

static struct peer *start_capped(const char *more_limits) {
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
    server = process_start(text("ulimit -t 60; %s %s exec gameflowd --socket socket --db db",
                                MEMORY_IS_OURS ? "ulimit -v 800000;" : "", more_limits));
    process_await(server, "ready\n");
    return peer_connect("socket");
}

static void assert_grew_at_most(long before_kib, long mib) {
    if (MEMORY_IS_OURS) assert_between(process_peak_kib(server) - before_kib, 0, mib * 1024);
}

TEST(five_bytes_that_declare_four_billion_values_close_only_their_connection) {
    struct peer *good = start_capped(""), *bad = peer_connect("socket");
    call(good, "status", "[]");
    long before = process_peak_kib(server);
    send_bytes(bad, slice_of("\xdd\xff\xff\xff\xff"));
    assert_contains(await_closing(bad), "limit of 1 MiB");
    assert_grew_at_most(before, 1);
    call(good, "status", "[]");
}

/* A request of exactly that size, whose one argument is a text. */
static slice request_of_size(const char *method, size_t size) {
    struct buffer out = {0};
    pack_request(&out, 0, method);
    pack_array(&out, 1);
    pack_text(&out, repeat("x", size - out.len - 5));
    defer(free, out.data);
    assert_int_equal(out.len, size);
    return buffer_slice(&out);
}

TEST(a_frame_may_be_as_large_and_as_deep_as_its_limit) {
    static const struct {
        const char *method, *limit;
        size_t size;
    } frames[] = {{"get", "1 MiB", LIMIT_FRAME}, {"config_apply", "16 MiB", LIMIT_FRAME_CONFIG}};
    struct peer *peer = start_capped("");
    for (size_t i = 0; i < COUNT_OF(frames); i++, peer = peer_connect("socket")) {
        send_bytes(peer, request_of_size(frames[i].method, frames[i].size));
        assert_int_equal(int_at(next_reply(peer), "2.0"), RPC_BAD_REQUEST);
        send_bytes(peer, (slice){request_of_size(frames[i].method, frames[i].size + 1).ptr, 40});
        assert_contains(await_closing(peer), frames[i].limit);
    }
    call_fails(peer, "get", text("%s%s", repeat("[", 15), repeat("]", 15)), RPC_BAD_REQUEST);
    send_call(peer, "get", text("%s%s", repeat("[", 16), repeat("]", 16)));
    assert_contains(await_closing(peer), "16 levels");
}

TEST(names_batches_pages_and_configurations_stop_at_their_limits) {
    struct peer *peer = start_capped("");
    static const char *const names[][2] = {
        {"hello", "{name: "}, {"hello", "{instance: "}, {"reset", "{source: "}, {"world_open", ""}};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        call(peer, names[i][0], text("[%s%s%s]", names[i][1], repeat("n", 255), *names[i][1] ? "}" : ""));
        assert_contains(call_fails(peer, names[i][0],
                                   text("[%s%s%s]", names[i][1], repeat("n", 256), *names[i][1] ? "}" : ""),
                                   RPC_LIMIT),
                        "255");
    }
    peer = peer_connect("socket");
    assert_matches(call(peer, "batch", text("[parallel, [%s]]", repeat("[AI, B], [AI, A], ", 128))),
                   "{applied: 256}");
    assert_contains(call_fails(peer, "batch",
                               text("[parallel, [%s[AI, B]]]", repeat("[AI, B], [AI, A], ", 128)), RPC_LIMIT),
                    "256");
    churn(peer, 10000);
    assert_int_equal(object_count(at(call(peer, "history", "[]"), "events")), 1000);
    assert_matches(call(peer, "history", "[{limit: 10000}]"), "{more: true}");
    assert_contains(call_fails(peer, "history", "[{limit: 10001}]", RPC_LIMIT), "10000");
    assert_matches(apply_yaml(peer, repeat("#", LIMIT_CONFIG_BYTES)), "{ok: true}");
    assert_contains(call_fails(peer, "config_apply",
                               text("[[{name: a.yaml, text: '%s'}]]", repeat("#", LIMIT_CONFIG_BYTES + 1)),
                               RPC_LIMIT),
                    "8 MiB");
    assert_contains(call_fails(peer, "config_apply",
                               text("[[%s]]", repeat("{name: a.yaml, text: a},\n", 4097)), RPC_LIMIT),
                    "4096");
}

TEST(subscriptions_and_worlds_stop_at_their_limits) {
    struct peer *peer = start_capped("");
    for (int i = 0; i < 256; i++) {
        call(peer, "subscribe", "[]");
        call(peer, "world_open", text("[w%d]", i));
    }
    assert_contains(call_fails(peer, "subscribe", "[]", RPC_LIMIT), "256");
    assert_contains(call_fails(peer, "world_open", "[more]", RPC_LIMIT), "256");
}

static void fill_connections(int limit) {
    struct peer *last = NULL;
    for (int i = 1; i < limit; i++) last = peer_connect("socket");
    assert_int_equal(int_at(call(last, "statistics", "[]"), "clients"), limit);
    assert_contains(await_closing(peer_connect("socket")), text("limit of %d connections", limit));
    assert_matches(call(last, "set", "[AI, Served]"), "{code: success}");
    shutdown(last->fd, SHUT_WR);
    assert_null(next_message(last));
    run(0, "gameflow backup copy");
}

TEST(four_thousand_connections_are_served_and_the_next_is_told_why_not) {
    start_capped("");
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    if (files.rlim_max < 4200) skip();
    fill_connections(LIMIT_CONNECTIONS);
    assert_grew_at_most(0, 32);
}

TEST(descriptors_running_out_leave_the_daemon_its_own) {
    start_capped("ulimit -n 64;");
    fill_connections(32);
}

TEST(half_frames_and_then_silence_are_shed_at_the_limit) {
    struct peer *good = start_capped(""), *small = peer_connect("socket"), *first = peer_connect("socket");
    slice frame = request_of_size("get", LIMIT_FRAME);
    send_bytes(small, (slice){"\x94\x00\x00\xa6sta", 7});
    send_bytes(first, (slice){frame.ptr, frame.len - 1});
    for (int i = 1; i < 64; i++) send_bytes(peer_connect("socket"), (slice){frame.ptr, frame.len - 2});
    UNTIL(int_at(call(good, "statistics", "[]"), "queues.input_bytes") == 64 * (int64_t)MIB - 120) continue;
    for (int i = 0; i < 100; i++) send_bytes(peer_connect("socket"), (slice){frame.ptr, frame.len - 2});
    assert_contains(await_closing(first), "limit of 64 MiB");
    send_bytes(small, slice_of("tus\x90"));
    assert_matches(at(next_reply(small), "3"), "{seq: 0}");
    assert_grew_at_most(0, 128);
}

TEST(a_client_that_writes_and_never_reads_is_paused_and_then_gets_every_reply) {
    struct peer *good = start_capped(""), *flood = peer_connect("socket");
    struct buffer burst = {0};
    for (int i = 0; i < 100; i++) pack_call(&burst, 0, "status", "[]");
    defer(free, burst.data);
    size_t sent = 0;
    UNTIL(int_at(call(good, "statistics", "[]"), "queues.output_bytes") >=
              4 * (int64_t)MIB - 64 * (int64_t)KIB &&
          poll(&(struct pollfd){flood->fd, POLLOUT, 0}, 1, 0) == 0)
    if (poll(&(struct pollfd){flood->fd, POLLOUT, 0}, 1, 0) == 1)
        sent += send_bytes(flood, buffer_slice(&burst)) ? 100 : 0;
    churn(good, 1000);
    assert_grew_at_most(0, 24);
    for (; sent; sent--) assert_true(next_frame(flood).len > 0);
    call(flood, "status", "[]");
}

TEST(a_subscriber_stopped_for_500000_events_costs_no_memory_and_then_gets_them_all) {
    struct peer *writer = start_capped(""), *stopped = peer_connect("socket");
    call(stopped, "subscribe", "[]");
    churn(writer, 200000);
    long before = process_peak_kib(server);
    churn(writer, 300000);
    assert_grew_at_most(before, 1);
    msgpack_zone *zone = msgpack_zone_new(MIB);
    for (int64_t seq = 0; seq < 500000; msgpack_zone_clear(zone)) {
        msgpack_object note;
        slice frame = next_frame(stopped);
        assert_true(unpack_next(&frame, zone, &note));
        doc events = at(&note, "2.1");
        for (size_t i = 0; i < object_count(events); i++)
            assert_int_equal(object_int(object_get(object_at(events, i), "seq")), ++seq);
    }
    msgpack_zone_free(zone);
}

TEST(distinct_tags_and_sources_do_not_grow_the_daemon) {
    struct peer *peer = start_capped("");
    long before = 0;
    for (int round = 0; round < 600; round++) {
        struct buffer steps = {0};
        for (int i = 0; i < 256; i++)
            buffer_printf(&steps, "[AI, Enemy.Of.Some.Kind.Number%d.%d],", round, i);
        assert_matches(
            call(peer, "batch", text("[sequential, [%s], {source: spawner%d}]", buffer_text(&steps), round)),
            "{applied: 256}");
        buffer_free(&steps);
        if (round == 200) before = process_peak_kib(server);
    }
    assert_grew_at_most(before, 1);
    assert_matches(call(peer, "history", "[{limit: 1}]"),
                   "{events: [{to: PGX.Flow.AI.Enemy.Of.Some.Kind.Number0.0, source: spawner0}]}");
}

RUN_TESTS(CASE(five_bytes_that_declare_four_billion_values_close_only_their_connection),
          CASE(a_frame_may_be_as_large_and_as_deep_as_its_limit),
          CASE(names_batches_pages_and_configurations_stop_at_their_limits),
          CASE(subscriptions_and_worlds_stop_at_their_limits),
          CASE(four_thousand_connections_are_served_and_the_next_is_told_why_not),
          CASE(descriptors_running_out_leave_the_daemon_its_own),
          CASE(half_frames_and_then_silence_are_shed_at_the_limit),
          CASE(a_client_that_writes_and_never_reads_is_paused_and_then_gets_every_reply),
          CASE(a_subscriber_stopped_for_500000_events_costs_no_memory_and_then_gets_them_all),
          CASE(distinct_tags_and_sources_do_not_grow_the_daemon))
