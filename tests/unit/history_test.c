/* Time travel, filters, pruning and backups. */
#include "proto/model/tag.h"
#include "tests/support/files.h"
#include "tests/support/peer.h"
#include "tests/support/process.h"

struct story {
    struct peer *game;
    doc *events; /* by seq, as a subscriber saw them live */
    int64_t count;
};

static const char *const sources[] = {"pad", "ai", "'it''s \"x\" \\'", "\"\\e\\u0085é\""};

/* Long enough to be partly in chunks and partly in the journal, with one channel that rarely changes. */
static struct story play_story(void) {
    struct host *host = host_start("db");
    struct story story = {peer_join(host, false), scratch_memory(20000 * sizeof(void *)), 0};
    call(story.game, "subscribe", "[]");
    for (int step = 0; step < 3000; step++) {
        const char *steps = "";
        for (unsigned i = 1 + pick(5); i; i--)
            steps = text("%s[%u, S%u.T%u], ", steps, pick(400) ? pick(3) : 7, pick(3), pick(4));
        host_pass(host, pick(3));
        if (!pick(700))
            call(story.game, "reset", "[]");
        else if (!pick(6))
            call(story.game, "revert", text("[%u]", pick(3)));
        else
            call(story.game, "batch",
                 text("[%s, [%s], {skip_redundant: true, source: %s, frame: %d}]",
                      pick(2) ? "parallel" : "sequential", steps, PICK(sources), step - 5));
    }
    for (doc note; (note = next_note(story.game));)
        for (size_t i = 0; i < object_count(at(note, "2.1")); i++)
            story.events[++story.count] = object_at(at(note, "2.1"), i);
    assert_between(story.count, 5000, 8000);
    peer_close(story.game);
    host_restart(host);
    story.game = peer_join(host, false);
    return story;
}

static void assert_is_fold(const struct story *story, doc snapshot, int64_t seq) {
    while (seq < story->count && int_at(story->events[seq + 1], "batch") &&
           int_at(story->events[seq + 1], "batch") <= seq)
        seq++;
    assert_int_equal(int_at(snapshot, "seq"), seq);
    for (size_t channel = 0; channel < CHANNEL_COUNT; channel++) {
        int64_t last = seq;
        while (last && strcmp(text_at(story->events[last], "channel"), channel_words[channel]) != 0) last--;
        doc event = story->events[last], entry = object_at(at(snapshot, "channels"), channel);
        assert_string_equal(text_at(entry, "state"), text_at(event, "to"));
        assert_string_equal(text_at(entry, "previous"),
                            strcmp(text_at(event, "kind"), "initial") == 0 ? "" : text_at(event, "from"));
        assert_int_equal(int_at(entry, "since_us"), int_at(event, "time_us"));
    }
}

static void travel_at_random(const struct story *story, int64_t first) {
    for (int i = 0; i < 150; i++) {
        int64_t seq = i ? first + pick((unsigned)(story->count - first + 1)) : first;
        assert_is_fold(story, call(story->game, "status", text("[{at: %" PRId64 "}]", seq)), seq);
        if (!seq) continue;
        int64_t time_us = int_at(story->events[seq], "time_us");
        while (seq < story->count && int_at(story->events[seq + 1], "time_us") == time_us) seq++;
        assert_is_fold(story, call(story->game, "status", text("[{at_time_us: %" PRId64 "}]", time_us)), seq);
    }
}

TEST(status_at_any_moment_is_a_fold_of_the_history_also_after_pruning) {
    struct story story = play_story();
    travel_at_random(&story, 0);
    call_fails(story.game, "status", text("[{at: %" PRId64 "}]", story.count + 1), RPC_NOT_FOUND);
    const char *present = json(call(story.game, "status", "[]"));
    for (int64_t keep = 4000; keep >= 0; keep -= 2000) {
        int64_t first =
            int_at(call(story.game, "prune", text("[{keep_events: %" PRId64 "}]", keep)), "first_seq");
        assert_between(story.count - first + 1, keep, keep + CHANNEL_COUNT);
        host_pass(story.game->host, 0);
        travel_at_random(&story, first - 1);
        call_fails(story.game, "status", text("[{at: %" PRId64 "}]", first - 2), RPC_NOT_FOUND);
        assert_string_equal(json(call(story.game, "status", "[]")), present);
    }
}

struct query {
    unsigned channel, run, after, before, limit;
    bool by_channel, by_source, by_branch, newest;
    int64_t after_us;
};

static bool is_wanted(doc event, const struct query *query) {
    slice branch = slice_of("PGX.Flow.UI.S1");
    return (!query->by_channel || strcmp(text_at(event, "channel"), channel_words[query->channel]) == 0) &&
           (!query->run || int_at(event, "run") == query->run) &&
           (!query->by_source || strcmp(text_at(event, "source"), "pad") == 0) &&
           int_at(event, "time_us") > query->after_us &&
           (!query->by_branch || tag_is_under(object_text(at(event, "to")), branch) ||
            tag_is_under(object_text(at(event, "from")), branch));
}

TEST(a_page_of_history_is_what_a_plain_filter_gives) {
    struct story story = play_story();
    for (int round = 0; round < 200; round++) {
        struct query query = {pick(2) ? 7 : pick(3),
                              pick(3) ? 0 : 1 + pick(5),
                              pick(2) * pick(5000),
                              1 + pick(12000),
                              1 + pick(60),
                              pick(2),
                              !pick(3),
                              !pick(4),
                              pick(2),
                              0};
        if (!pick(4)) query.after_us = int_at(story.events[1 + pick(5000)], "time_us");
        doc page = call(
            story.game, "history",
            text("[{after: %u, before: %u, limit: %u, newest: %s, after_time_us: %" PRId64 ", %s%s%s%s}]",
                 query.after, query.before, query.limit, query.newest ? "true" : "false", query.after_us,
                 query.by_channel ? text("channel: %u, ", query.channel) : "",
                 query.run ? text("run: %u, ", query.run) : "", query.by_source ? "source: pad, " : "",
                 query.by_branch ? "under: PGX.Flow.UI.S1" : ""));
        size_t found = 0, count = object_count(at(page, "events"));
        for (int64_t i = 1; i <= story.count && found <= query.limit; i++) {
            int64_t seq = query.newest ? story.count + 1 - i : i;
            if (seq <= query.after || seq >= query.before || !is_wanted(story.events[seq], &query) ||
                found++ == query.limit)
                continue;
            assert_string_equal(json(object_at(at(page, "events"), query.newest ? count - found : found - 1)),
                                json(story.events[seq]));
        }
        assert_int_equal(count + object_bool(at(page, "more")), found);
    }
}

TEST(the_sql_view_shows_the_same_events) {
    struct story story = play_story();
    assert_string_equal(query_file("db", "SELECT count(DISTINCT seq) FROM history"),
                        text("%" PRId64, story.count));
    for (int64_t seq = 9; seq < story.count; seq += story.count / 5 - 3) {
        doc row = parse(query_file(
            "db",
            text("SELECT json_object('channel', channel, 'from', from_state, 'to', to_state, 'kind', kind, "
                 "'source', hex(source), 'run', run, "
                 "'frame', frame, 'batch', batch, 'time_us', time_us) FROM history WHERE seq = %" PRId64,
                 seq)));
        static const char *const keys[] = {"channel", "from",  "to",    "kind",
                                           "run",     "frame", "batch", "time_us"};
        for (size_t i = 0; i < COUNT_OF(keys); i++)
            assert_string_equal(json(at(row, keys[i])), json(at(story.events[seq], keys[i])));
        assert_int_equal(strlen(text_at(row, "source")), 2 * strlen(text_at(story.events[seq], "source")));
    }
}

static int64_t size_of(struct peer *peer) {
    return int_at(call(peer, "statistics", "[]"), "database.bytes");
}

TEST(retaining_events_stops_the_file_growing_and_keeps_revert) {
    struct host *host = host_start_with((struct service_options){.store.path = "db", .retain_events = 1000});
    struct peer *game = peer_join(host, false);
    call(game, "batch", "[sequential, [[UI, First], [UI, Second]]]");
    churn(game, 40000);
    int64_t size = size_of(game);
    churn(game, 120000);
    assert_between(size_of(game), 1, size + size / 4);
    host_pass(host, SECOND_US);
    assert_matches(call(game, "history", "[{limit: 1}]"), "{events: [{seq: 159003}]}");
    assert_matches(call(game, "revert", "[UI, {snapshot: true}]"),
                   "{snapshot: {channels: [{}, {state: PGX.Flow.UI.First}, {}, {}, {}, {}, {}, {}]}}");
    host_pass(host, SECOND_US);
    host_pass(host, SECOND_US); /* for a last look at the files */
    assert_true(service_deadline(host->service) == SERVICE_NO_DEADLINE);
}

TEST(retaining_days_wakes_only_when_an_event_is_due) {
    struct host *host = host_start_with((struct service_options){.retain_us = 2 * DAY_US});
    struct peer *game = peer_join(host, false);
    call(game, "set", "[AI, Old]");
    call(game, "mark", "[early]");
    call(game, "set", "[AI, Older]");
    host_pass(host, DAY_US);
    call(game, "reset", "[]");
    host_pass(host, SECOND_US);
    assert_int_equal(service_deadline(host->service) - host->now.steady_us, DAY_US - SECOND_US);
    host_pass(host, DAY_US);
    assert_matches(call(game, "runs", "[]"), "{runs: [{run: 2, events: 8}]}");
    assert_matches(call(game, "markers", "[]"), "{markers: []}");
}

TEST(a_deleted_instance_leaves_no_rows_and_its_name_starts_afresh) {
    struct host *host = host_start("db");
    struct peer *game = peer_join(host, false), *admin = peer_join(host, false);
    call(game, "hello", "[{instance: test}]");
    churn(game, 30000);
    call(game, "mark", "[note]");
    assert_contains(call_fails(admin, "instance_delete", "[test]", RPC_FORBIDDEN), "in use");
    peer_close(game);
    call(admin, "instance_delete", "[test]");
    call_fails(admin, "instance_delete", "[test]", RPC_NOT_FOUND);
    host_pass(host, 0);
    assert_string_equal(query_file("db", "SELECT count(*) FROM (SELECT 1 FROM chunks UNION ALL SELECT 1 FROM "
                                         "chunk_channels UNION ALL SELECT 1 FROM instances "
                                         "UNION ALL SELECT 1 FROM runs UNION ALL SELECT 1 FROM markers UNION "
                                         "ALL SELECT 1 FROM adoptions)"),
                        "0");
    call(admin, "hello", "[{instance: test}]");
    assert_matches(call(admin, "status", "[]"), "{seq: 0, run: 1}");
}

TEST(a_backup_goes_on_over_turns_while_others_write) {
    struct host *host = host_start("db");
    struct peer *game = peer_join(host, false), *admin = peer_join(host, false);
    churn(game, 100000);
    const char *params = text("['%s']", files_path("copy"));
    send_call(admin, "backup", params);
    int writes = 0;
    for (; !session_output(admin->session).len; writes++) {
        assert_false(file_exists("copy"));
        send_call(game, "set", text("[UI, S%d]", writes));
        service_end_turn(host->service, host->now);
    }
    assert_true(writes > 3);
    assert_true(int_at(next_reply(admin), "3.bytes") > 0);
    assert_string_equal(query_file("copy", "PRAGMA integrity_check"), "ok");
    assert_string_equal(query_file("copy", "SELECT count(*) FROM history"), text("%d", 100000 + writes));
    assert_contains(call_fails(admin, "backup", params, RPC_BAD_REQUEST), "already exists");
    assert_contains(
        call_fails(admin, "backup", text("['%s', {overwrite: true}]", files_path("db")), RPC_BAD_REQUEST),
        "in use");
}

RUN_TESTS(CASE(status_at_any_moment_is_a_fold_of_the_history_also_after_pruning),
          CASE(a_page_of_history_is_what_a_plain_filter_gives), CASE(the_sql_view_shows_the_same_events),
          CASE(retaining_events_stops_the_file_growing_and_keeps_revert),
          CASE(retaining_days_wakes_only_when_an_event_is_due),
          CASE(a_deleted_instance_leaves_no_rows_and_its_name_starts_afresh),
          CASE(a_backup_goes_on_over_turns_while_others_write))
