/* Long reads leave the service to others: they take turns, or go to the host's thread. */
#include "proto/base/suggest.h"
#include "tests/support/peer.h"

static const char *numbered(const char *before, int count, const char *after) {
    struct buffer list = {0};
    for (int i = 0; i < count; i++) buffer_printf(&list, "%s%d%s", before, i, after);
    const char *kept = text("%s", buffer_text(&list));
    buffer_free(&list);
    return kept;
}

static void send_many(struct peer *peer, const char *method, const char *params, int count) {
    for (int i = 0; i < count; i++) send_call(peer, method, params);
    for (int i = 0; i < count; i++) assert_true(next_frame(peer).len > 0);
}

/* The result. Until it comes, no turn may do more than a few slices' work in the store. */
static doc read_in_turns(struct peer *peer, const char *method, const char *params, size_t least_turns) {
    struct store *store = service_store(peer->host->service);
    size_t turns = 1, before = store_effort(store);
    send_call(peer, method, params);
    for (;; turns++) {
        assert_between(store_effort(store) - before, 0, 5000);
        if (session_output(peer->session).len) break;
        before = store_effort(store);
        service_end_turn(peer->host->service, peer->host->now);
    }
    assert_between(turns, least_turns, 1000);
    return at(next_reply(peer), "3");
}

TEST(runs_come_whole_over_several_turns) {
    struct peer *game = peer_with_config("# no rules");
    send_many(game, "reset", "[]", 3000);
    doc page = read_in_turns(game, "runs", "[{limit: 10000}]", 10);
    assert_int_equal(object_count(at(page, "runs")), 3001);
    for (size_t i = 0; i < 3001; i++) assert_int_equal(int_at(object_at(at(page, "runs"), i), "run"), i + 1);
    assert_matches(page, "{more: false}");
    assert_matches(call(game, "runs", "[{after: 2998, limit: 2}]"),
                   "{more: true, runs: [{run: 2999}, {run: 3000}]}");
}

TEST(markers_of_other_runs_are_passed_over_in_turns) {
    struct peer *game = peer_with_config("# no rules");
    send_many(game, "mark", "[early]", 6000);
    call(game, "reset", "[]");
    call(game, "mark", "[late]");
    assert_matches(read_in_turns(game, "markers", "[{run: 2}]", 10),
                   "{more: false, markers: [{text: late}]}");
    assert_int_equal(object_count(at(read_in_turns(game, "markers", "[{limit: 6000}]", 10), "markers")),
                     6000);
}

TEST(many_revisions_of_a_run_come_in_turns) {
    struct peer *game = peer_with_config("# no rules");
    for (int i = 0; i < 1200; i++) {
        call(game, "set", text("[AI, S%d]", i));
        apply_yaml(game, text("# %d", i));
    }
    doc revisions = at(read_in_turns(game, "revisions", "[]", 2), "revisions");
    assert_int_equal(object_count(revisions), 1201);
    assert_matches(object_at(revisions, 1200), "{after: 1200, revision: 1201}");
}

TEST(history_and_samples_count_the_tags_and_spans_that_they_fetch) {
    struct host *host = host_start("flow.db");
    struct peer *game = peer_join(host, false);
    const char *times = "";
    for (int i = 0; i < 64; i++) {
        call(game, "batch", text("[parallel, [%s]]", numbered(text("[AI, B%d.S", i), 256, "],")));
        times = text("%s%" PRId64 ",", times, host->now.wall_us);
        host_pass(host, 1000);
    }
    peer_close(game);
    host_restart(host);
    game = peer_join(host, false);
    assert_matches(read_in_turns(game, "history", "[{under: B63.S255}]", 20), "{events: [{seq: 16384}]}");
    doc samples = at(read_in_turns(game, "samples", text("[[%s]]", times), 3), "samples");
    for (size_t i = 0; i < 64; i++) assert_int_equal(int_at(object_at(samples, i), "seq"), 256 * (i + 1));
}

TEST(an_earlier_revision_is_fetched_in_turns) {
    struct peer *game = peer_join(host_start(NULL), false);
    const char *file = text(".yaml, text: '#%s'},", repeat("x", 100000));
    call(game, "config_apply", text("[[%s]]", numbered("{name: f", 20, file)));
    const char *files = json(call(game, "config_get", "[]"));
    apply_yaml(game, "# no rules");
    assert_string_equal(json(read_in_turns(game, "config_get", "[{revision: 1}]", 3)), files);
}

/* A host whose other thread is the test itself. */
static void hold_task(struct config_task *task, void *held) {
    assert_null(*(struct config_task **)held);
    *(struct config_task **)held = task;
}

static void finish_task(struct config_task **held) {
    struct config_task *task = *held;
    assert_non_null(task);
    *held = NULL;
    config_task_run(task);
    config_task_return(task);
}

static struct peer *peer_with_thread(struct config_task **held) {
    return peer_join(host_start_with((struct service_options){.offload = hold_task, .offload_context = held}),
                     false);
}

static const char *large_config(void) {
    const char *denied = numbered("D.T", 10000, ",");
    return text("channels: {AI: {strict: true, states: [%s%s], rules: {M.*: {allow: D, deny: [%s]}}}}\n"
                "construction: {assets: {%s Big: {type: Actor, components: [%s]}}}",
                numbered("M.S", 10000, ","), denied, denied, numbered("A", 5000, ": {type: Actor},"),
                numbered("{class: C", 2000, "},"));
}

TEST(long_reads_of_the_configuration_go_to_the_host_and_answer_the_same) {
    static const char *const reads[][2] = {
        {"graph", "[AI]"},
        {"rules", "[AI]"},
        {"allowed", "[AI, {from: M.S1}]"},
        {"assets", "[]"},
        {"construct", "[Actor, {asset: Big, has: [C7]}]"},
        {"config_get", "[]"},
        {"check_states", "[AI, [M.S1x]]"},
        {"config_apply", "[[{name: a.yaml, text: '['}], {dry_run: true}]"}};
    struct config_task *held = NULL;
    struct peer *reader = peer_with_thread(&held), *game = peer_join(reader->host, false);
    struct peer *embedded = peer_with_config(large_config());
    apply_yaml(game, large_config());
    for (size_t i = 0; i < COUNT_OF(reads); i++) {
        send_call(reader, reads[i][0], reads[i][1]);
        send_call(reader, "get", "[UI]");
        assert_matches(call(game, "set", text("[UI, S%zu]", i)), "{code: success}");
        assert_null(next_message(reader));
        finish_task(&held);
        doc result = at(next_reply(reader), "3");
        assert_true(object_is_map(result));
        assert_string_equal(json(result), json(call(embedded, reads[i][0], reads[i][1])));
        assert_matches(at(next_reply(reader), "3"), "{channel: UI}");
    }
    assert_matches(call(reader, "rules", "[UI]"), "{rules: []}");
}

TEST(a_task_outlasts_its_connection_and_its_configuration) {
    struct config_task *held = NULL;
    struct peer *running = peer_with_thread(&held), *queued = peer_join(running->host, false);
    struct peer *patient = peer_join(running->host, false), *game = peer_join(running->host, false);
    apply_yaml(game, large_config());
    send_call(running, "graph", "[AI]");
    send_call(queued, "graph", "[AI]");
    send_call(patient, "rules", "[AI]");
    send_call(patient, "graph", "[AI, {format: png}]");
    peer_close(running);
    peer_close(queued);
    apply_yaml(game, "# no rules");
    finish_task(&held);
    finish_task(&held);
    assert_matches(at(next_reply(patient), "3"), "{strict: true}");
    assert_int_equal(int_at(next_reply(patient), "2.0"), RPC_BAD_REQUEST);
    assert_null(held);
}

TEST(a_refusal_weighs_only_so_much_of_a_huge_list) {
    const char *tags = numbered("D.T", 10000, ",");
    struct peer *game = peer_with_config(
        text("channels: {AI: {initial: A, rules: {A: {allow: [%s], deny: [%s]}}}}", tags, tags));
    const char *message = text_at(call(game, "set", "[AI, D.T5]"), "message");
    assert_contains(message, "Allowed: what 'gameflow allowed' lists.");
    assert_contains(message, "D.T11 and more.");
}

TEST(a_limit_on_the_distance_changes_no_distance_within_it) {
    for (int round = 0; round < 20000; round++) {
        char words[2][9] = {0};
        for (int word = 0; word < 2; word++)
            for (unsigned i = pick(9); i-- > 0;) words[word][i] = (char)('a' + pick(3));
        size_t limit = pick(4), whole = suggest_distance(slice_of(words[0]), slice_of(words[1]), 100);
        assert_int_equal(suggest_distance(slice_of(words[0]), slice_of(words[1]), limit),
                         whole > limit ? limit + 1 : whole);
    }
}

RUN_TESTS(CASE(runs_come_whole_over_several_turns), CASE(markers_of_other_runs_are_passed_over_in_turns),
          CASE(many_revisions_of_a_run_come_in_turns),
          CASE(history_and_samples_count_the_tags_and_spans_that_they_fetch),
          CASE(an_earlier_revision_is_fetched_in_turns),
          CASE(long_reads_of_the_configuration_go_to_the_host_and_answer_the_same),
          CASE(a_task_outlasts_its_connection_and_its_configuration),
          CASE(a_refusal_weighs_only_so_much_of_a_huge_list),
          CASE(a_limit_on_the_distance_changes_no_distance_within_it))
