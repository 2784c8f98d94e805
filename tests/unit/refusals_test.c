/* Refusals as history: what is kept of them, how repeats fold, and what they cost. */
#include "tests/support/faults.h"
#include "tests/support/files.h"
#include "tests/support/process.h"
#include "tests/support/story.h"
#include <errno.h>

#define FRAME_US 16000

static const char rules[] = "channels:\n"
                            "  Global: {initial: Menu, rules: {Menu: {allow: [Play], error_code: 7}}}\n"
                            "  UI: {initial: Hud}\n";

static struct peer *game_on(const char *db) {
    struct peer *game = peer_join(host_start(db), false);
    assert_matches(apply_yaml(game, rules), "{ok: true}");
    call(game, "status", "[]");
    return game;
}

static doc listed(struct peer *game, const char *options) {
    return at(call(game, "refusals", text("[{%s}]", options)), "refusals");
}

static int64_t commits(struct peer *game) {
    return int_at(call(game, "statistics", "[]"), "totals.commits");
}

/* Each from a source of its own, so that none folds. */
static void refuse_many(struct peer *game, const char *tag, int count) {
    static int sources;
    for (int i = 0; i < count; i++)
        send_call(game, "set", text("[Global, %s, {source: s%d}]", tag, sources++));
    for (int i = 0; i < count; i++) assert_true(next_frame(game).len > 0);
}

TEST(a_refusal_survives_a_restart_with_who_asked_for_what_and_why) {
    struct peer *game = game_on("db");
    call(game, "set", "[Global, Over, {source: pad, frame: 9}]");
    call(
        game, "batch",
        "[sequential, [[UI, Map], {op: revert, channel: UI}, [Global, Over], {op: back, channel: AI, to: A}, "
        "[\"No\\nwhere\", B]]]");
    call(game, "can_change", "[Global, Credits]");
    call(game, "can_batch", "[parallel, [[Global, Credits]]]");
    const char *before = json(call(game, "refusals", "[]"));
    game = restart_after(game, SECOND_US);
    assert_string_equal(json(call(game, "refusals", "[]")), before);
    assert_matches(listed(game, ""),
                   "[{id: 1, number: 1, count: 1, run: 1, seq: 2, source: pad, frame: 9, op: set, channel: "
                   "Global, from: PGX.Flow.Global.Menu, to: PGX.Flow.Global.Over, code: validation_error, "
                   "reason: not_allowed, error_code: 7, rule: ['flow.yaml:2'], mode: null}, "
                   "{id: 2, seq: 4, mode: sequential, failed_at: 2, frame: null, steps: [UI=Map, revert UI, "
                   "Global=Over, back AI to A, 'No\\x0awhere=B']}]");
    call(game, "set", "[Global, Over]");
    assert_matches(call(game, "refusals", "[{after: 2}]"), "{total: 3, refusals: [{number: 3}]}");
}

TEST(a_long_batch_keeps_its_first_steps_and_counts_the_rest) {
    struct peer *game = game_on(NULL);
    call(game, "batch",
         text("[parallel, [%s[UI, A]]]", repeat(text("[Global, %s], ", repeat("x", 199)), 255)));
    assert_string_equal(text_at(listed(game, ""), "0.steps.20"), "and 236 more");
}

TEST(refusals_that_come_each_frame_fold_and_cost_a_commit_a_second) {
    struct peer *game = game_on(NULL);
    int64_t before = commits(game), started_us = game->host->now.wall_us;
    for (int frame = 0; frame < 600; frame++) {
        call(game, "set", text("[Global, Over, {frame: %d}]", frame));
        call(game, "set", text("[Global, Credits, {frame: %d}]", frame));
        call(game, "set", text("[UI, Hud, {frame: %d}]", frame));
        host_pass(game->host, FRAME_US);
    }
    assert_between(commits(game) - before, 9, 12);
    doc all = call(game, "refusals", "[]");
    assert_matches(all,
                   "{total: 1800, refusals: [{id: 1, number: 1798, count: 600, first_frame: 0, frame: 599}, "
                   "{id: 2, count: 600}, {id: 3, number: 1800, count: 600, code: redundant_state}]}");
    assert_int_equal(int_at(all, "refusals.0.first_time_us"), started_us);
    assert_int_equal(int_at(all, "refusals.0.time_us"), started_us + (int64_t)599 * FRAME_US);
    assert_int_equal(service_deadline(game->host->service), SERVICE_NO_DEADLINE);
}

TEST(a_repeat_folds_until_its_channel_has_changed_and_a_second_has_passed_or_the_run_ends) {
    struct peer *game = game_on(NULL);
    call(game, "set", "[UI, Hud]");
    churn(game, 10);
    host_pass(game->host, 60 * SECOND_US);
    call(game, "set", "[UI, Hud]");
    succeeds(game, "batch", "[sequential, [[UI, Map], [UI, Hud]]]");
    host_pass(game->host, FRAME_US);
    call(game, "set", "[UI, Hud]");
    assert_matches(listed(game, ""), "[{count: 3, first_seq: 2, seq: 14}]");
    host_pass(game->host, 2 * SECOND_US);
    succeeds(game, "batch", "[sequential, [[UI, Map], [UI, Hud]]]");
    call(game, "set", "[UI, Hud]");
    call(game, "reset", "[]");
    call(game, "set", "[UI, Hud]");
    assert_matches(listed(game, ""), "[{count: 3}, {count: 1, run: 1}, {count: 1, run: 2}]");
}

TEST(a_program_that_polls_with_after_hears_of_each_repeat_once) {
    struct peer *game = game_on(NULL);
    call(game, "set", "[Global, Over]");
    call(game, "set", "[Global, Credits]");
    call(game, "set", "[Global, Over]");
    assert_matches(listed(game, ""), "[{number: 2}, {number: 3, to: PGX.Flow.Global.Over}]");
    assert_matches(listed(game, "after: 2"), "[{number: 3, id: 1}]");
    assert_matches(listed(game, "after: 3"), "[]");
}

TEST(the_options_page_and_filter) {
    struct peer *game = game_on(NULL);
    call(game, "set", "[Global, Over]");
    call(game, "set", "[UI, Hud]");
    churn(game, 2);
    call(game, "set", "[Global, Over]");
    call(game, "reset", "[]");
    call(game, "set", "[Global, Over]");
    assert_matches(call(game, "refusals", "[{after_id: 0, limit: 2}]"),
                   "{refusals: [{id: 1}, {id: 2}], more: true}");
    assert_matches(call(game, "refusals", "[{after_id: 2, limit: 2}]"), "{refusals: [{id: 4}], more: false}");
    assert_matches(call(game, "refusals", "[{limit: 2}]"), "{refusals: [{id: 1}, {id: 4}], more: true}");
    assert_matches(listed(game, "newest: false, limit: 1"), "[{id: 2}]");
    assert_matches(listed(game, "run: 1, skip_redundant: true"), "[{id: 1}]");
    assert_matches(listed(game, "after_seq: 2, before_seq: 4"), "[{id: 1}]");
    assert_matches(listed(game, "before_seq: 2"), "[]");
    assert_matches(listed(game, "run: 3"), "[]");
    assert_contains(call_fails(game, "refusals", "[{after_id: 0, newest: true}]", RPC_BAD_REQUEST), "Leave");
    call_fails(game, "refusals", "[{limit: 10001}]", RPC_LIMIT);
}

TEST(each_kind_keeps_to_its_own_limit_across_restarts_and_prunings) {
    struct peer *game = game_on("db");
    const char *counting = "SELECT sum(NOT redundant) || ' ' || sum(redundant) FROM refusals";
    refuse_many(game, "Over", 5);
    churn(game, 2);
    refuse_many(game, "Over", LIMIT_REFUSALS - 5);
    refuse_many(game, "Menu", 3 * LIMIT_REDUNDANT_REFUSALS);
    assert_matches(call(game, "refusals", "[{after_id: 0, limit: 1}]"),
                   "{refusals: [{id: 1}], dropped: null}");
    assert_string_equal(query_file("db", counting), "10000 1000");
    game = restart_after(game, 0);
    refuse_many(game, "Over", 2);
    assert_matches(call(game, "refusals", "[{after_id: 0, limit: 1}]"),
                   "{refusals: [{id: 3}], dropped: {number: 2, seq: 2}}");
    call(game, "prune", "[{keep_events: 1}]");
    host_pass(game->host, 0);
    refuse_many(game, "Over", 3);
    assert_string_equal(query_file("db", counting), "10000 1000");
    assert_matches(call(game, "refusals", "[]"), "{dropped: {number: 2}}");
}

TEST(refusals_go_with_their_events_and_their_instance_but_no_number_is_used_twice) {
    struct peer *game = game_on("db");
    call(game, "set", "[Global, Over]");
    call(game, "set", "[UI, Hud]");
    churn(game, 4);
    call(game, "set", "[UI, Hud]");
    call(game, "prune", "[{keep_events: 1}]");
    assert_matches(listed(game, ""), "[{id: 2, count: 2}]");
    churn(game, 2);
    call(game, "prune", "[{keep_events: 1}]");
    host_pass(game->host, 0);
    assert_string_equal(query_file("db", "SELECT count(*) FROM refusals"), "0");
    call(game, "set", "[UI, Hud]");
    game = restart_after(game, 0);
    assert_matches(listed(game, ""), "[{id: 4, count: 1}]");

    call(game, "set", "[UI, Hud]");
    struct host *host = game->host;
    peer_close(game);
    game = peer_join(host, false);
    call(game, "instance_delete", "[default]");
    host_pass(host, 2 * SECOND_US);
    assert_string_equal(
        query_file("db", "SELECT (SELECT count(*) FROM refusals) + (SELECT count(*) FROM refusal_totals)"),
        "0");
    assert_matches(call(game, "refusals", "[]"), "{total: 0, refusals: []}");
}

TEST(a_backup_has_the_counts_that_were_only_in_memory) {
    struct peer *game = game_on("db");
    for (int i = 0; i < 3; i++) call(game, "set", "[UI, Hud]");
    call(game, "backup", text("['%s']", files_path("copy")));
    assert_string_equal(query_file("copy", "SELECT count FROM refusals"), "3");
}

TEST(on_a_failing_disk_a_refusal_is_still_the_answer_and_is_stored_later) {
    struct faults *faults = faults_start_in_process();
    struct peer *game = game_on("db");
    *faults = (struct faults){.countdown = 1, .error = EIO};
    assert_matches(call(game, "set", "[Global, Over]"), "{reason: not_allowed}");
    send_call(game, "set", "[Global, Credits]");
    send_call(game, "get", "[UI]");
    send_call(game, "set", "[UI, Lost]");
    send_call(game, "set", "[Global, Over]");
    send_call(game, "set", "[UI, Lost]");
    assert_matches(at(next_reply(game), "3"), "{reason: not_allowed}");
    assert_matches(at(next_reply(game), "3"), "{state: PGX.Flow.UI.Hud}");
    for (int i = 0; i < 3; i++) assert_int_equal(int_at(next_reply(game), "2.0"), RPC_STORAGE);
    host_pass(game->host, 3 * SECOND_US);
    faults->struck = 0;
    host_pass(game->host, SECOND_US);
    assert_string_equal(query_file("db", "SELECT group_concat(count || '@' || seq) FROM refusals"),
                        "1@2,1@2");
}

TEST(on_a_failing_disk_memory_is_bounded_and_redundant_refusals_leave_room_for_real_ones) {
    struct faults *faults = faults_start_in_process();
    struct peer *game = game_on("db");
    *faults = (struct faults){.countdown = 1, .error = EIO};
    refuse_many(game, "Menu", 6000);
    refuse_many(game, "Over", 6000);
    faults->struck = 0;
    assert_matches(listed(game, "skip_redundant: true, after_id: 0, limit: 1"), "[{id: 6001}]");
    assert_between(strtol(query_file("db", "SELECT count(*) FROM refusals WHERE NOT redundant"), NULL, 10),
                   1000, 3000);
}

/* All that a subscriber has been sent: an event's seq, a refusal's number and count, or a marker's text. */
static const char *heard(struct peer *peer) {
    const char *words = "";
    for (doc note; (note = next_note(peer));) {
        const char *name = text_at(note, "1");
        doc what = at(note, "2.1");
        if (strcmp(name, "refusal") == 0)
            words = text("%s r%dx%d", words, (int)int_at(what, "number"), (int)int_at(what, "count"));
        else if (strcmp(name, "marker") == 0)
            words = text("%s %s", words, text_at(what, "text"));
        else if (strcmp(name, "events") != 0)
            words = text("%s %s", words, name);
        for (size_t i = 0; i < object_count(what); i++)
            words = text("%s %d", words, (int)int_at(object_at(what, i), "seq"));
    }
    return words;
}

static struct peer *subscriber(struct peer *game, const char *options) {
    struct peer *peer = peer_join(game->host, false);
    call(peer, "subscribe", text("[{%s}]", options));
    return peer;
}

static void play_in_one_turn(struct peer *game) {
    send_call(game, "set", "[UI, Hud]");
    send_call(game, "set", "[AI, A]");
    send_call(game, "mark", "[here]");
    send_call(game, "batch", "[sequential, [[AI, B], [Global, Over]]]");
    send_call(game, "set", "[AI, C]");
    send_call(game, "set", "[Nowhere, C]");
}

TEST(subscribers_get_what_they_ask_for_in_order_with_the_events) {
    struct peer *game = game_on(NULL);
    call(game, "set", "[Global, Earlier]");
    struct peer *plain = subscriber(game, ""), *all = subscriber(game, "refusals: true, markers: true");
    struct peer *real = subscriber(game, "refusals: true, skip_redundant: true");
    struct peer *narrow = subscriber(game, "refusals: true, under: Over");
    play_in_one_turn(game);
    assert_string_equal(heard(plain), " 3 4 5");
    assert_string_equal(heard(all), " r2x1 3 here 4 r3x1 5 r4x1");
    assert_string_equal(heard(real), " 3 4 r3x1 5 r4x1");
    assert_string_equal(heard(narrow), " r3x1");
    assert_string_equal(heard(subscriber(game, "refusals: true, markers: true, after: 3")),
                        " here 4 r3x1 5 r4x1");

    for (int i = 0; i < 6; i++) next_reply(game);
    for (int i = 0; i < 50; i++) call(game, "set", "[UI, Hud]");
    assert_string_equal(heard(all), "");
    host_pass(game->host, SECOND_US);
    assert_string_equal(heard(all), " r54x51");
    assert_matches(call(plain, "subscription_change", "[1, {markers: true}]"), "{total: 54, last_marker: 1}");
    call(all, "subscription_change", "[1]");
    call(game, "mark", "[there]");
    assert_string_equal(heard(plain), " there");
    assert_string_equal(heard(all), "");
    call_fails(all, "subscription_change", "[2]", RPC_NOT_FOUND);
}

TEST(a_writer_gets_its_own_events_and_refusals_before_its_reply) {
    struct peer *game = game_on(NULL);
    call(game, "subscribe", "[{refusals: true}]");
    send_call(game, "batch", "[sequential, [[AI, B], [Global, Over]]]");
    assert_string_equal(text_at(next_message(game), "1"), "events");
    assert_string_equal(text_at(next_message(game), "1"), "refusal");
    assert_matches(at(next_message(game), "3"), "{applied: 1}");
}

TEST(a_subscriber_that_stops_reading_catches_up_and_is_told_of_what_the_limit_dropped) {
    struct peer *game = game_on(NULL), *slow = subscriber(game, "refusals: true");
    refuse_many(game, "Over", LIMIT_REFUSALS + 3000);
    assert_between(int_at(call(game, "statistics", "[]"), "queues.output_bytes"), 1, 400 * KIB);
    int64_t number = 0, losses = 0;
    for (doc note; (note = next_note(slow));) {
        if (strcmp(text_at(note, "1"), "dropped") == 0)
            losses++;
        else
            assert_int_equal(int_at(note, "2.1.number"), number + 1);
        number = int_at(note, "2.1.number");
    }
    assert_int_equal(losses, 1);
    assert_int_equal(number, LIMIT_REFUSALS + 3000);
}

RUN_TESTS(CASE(subscribers_get_what_they_ask_for_in_order_with_the_events),
          CASE(a_writer_gets_its_own_events_and_refusals_before_its_reply),
          CASE(a_subscriber_that_stops_reading_catches_up_and_is_told_of_what_the_limit_dropped),
          CASE(a_refusal_survives_a_restart_with_who_asked_for_what_and_why),
          CASE(a_long_batch_keeps_its_first_steps_and_counts_the_rest),
          CASE(refusals_that_come_each_frame_fold_and_cost_a_commit_a_second),
          CASE(a_repeat_folds_until_its_channel_has_changed_and_a_second_has_passed_or_the_run_ends),
          CASE(a_program_that_polls_with_after_hears_of_each_repeat_once), CASE(the_options_page_and_filter),
          CASE(each_kind_keeps_to_its_own_limit_across_restarts_and_prunings),
          CASE(refusals_go_with_their_events_and_their_instance_but_no_number_is_used_twice),
          CASE(a_backup_has_the_counts_that_were_only_in_memory),
          CASE(on_a_failing_disk_a_refusal_is_still_the_answer_and_is_stored_later),
          CASE(on_a_failing_disk_memory_is_bounded_and_redundant_refusals_leave_room_for_real_ones))
