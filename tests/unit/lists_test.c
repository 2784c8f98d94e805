/* Searching history, markers and refusals, and paging through them from either end. */
#include "tests/support/story.h"

/* One key of each item, and "+" if there are more. */
static const char *listed(struct peer *game, const char *method, const char *key, const char *options) {
    doc page = call(game, method, text("[{%s}]", options));
    doc items = at(page, strcmp(method, "history") == 0 ? "events" : method);
    const char *all = "";
    for (size_t i = 0; i < object_count(items); i++)
        all = text("%s%" PRId64 " ", all, int_at(object_at(items, i), key));
    return text("%s%s", all, object_bool(at(page, "more")) ? "+" : "");
}

TEST(markers_and_refusals_are_paged_alike) {
    struct peer *game = peer_with_config("channels: {UI: {strict: true, states: [Hud]}}");
    int64_t times_us[7];
    for (int i = 1; i <= 6; i++) {
        host_pass(game->host, 1000);
        if (i == 5) call(game, "reset", "[]");
        times_us[i] = int_at(call(game, "mark", text("[Note%d, {source: By%d}]", i, i % 2)), "time_us");
        call(game, "set", text("[UI, Note%d, {source: By%d}]", i, i % 2));
    }
    const char *const cases[][2] = {
        {"newest: false, limit: 2", "1 2 +"},
        {"newest: true, limit: 2", "5 6 +"},
        {"newest: true, limit: 2, before: 5", "3 4 +"},
        {"newest: true, limit: 2, before: 3", "1 2 "},
        {"newest: true, after: 4, before: 99", "5 6 "},
        {"newest: false, after: 1, before: 4, limit: 2", "2 3 "},
        {"newest: true, run: 1, limit: 1", "4 +"},
        {"newest: true, before: 0", ""},
        {text("after_time_us: %" PRId64 ", before_time_us: %" PRId64, times_us[2], times_us[5]), "3 4 "},
        {"search: OTE3", "3 "},
        {"search: by1, newest: true, limit: 2", "3 5 +"},
        {"search: pgx.flow", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_string_equal(listed(game, "markers", "id", cases[i][0]), cases[i][1]);
        assert_string_equal(listed(game, "refusals", "number", cases[i][0]), cases[i][1]);
    }
    call(game, "revert", "[AI]");
    assert_string_equal(listed(game, "refusals", "number", "channel: AI"), "7 ");
    assert_string_equal(listed(game, "refusals", "number", "search: PREVIOUS"), "7 ");
}

TEST(a_search_finds_any_part_in_any_case) {
    struct peer *game = peer_with_config("# no rules");
    succeeds(game, "set", "[AI, Boss.Mélange, {source: Привет}]");
    succeeds(game, "set", "[AI, Level10, {source: ΟΔΟΣ}]");
    succeeds(game, "set", "[UI, Slot, {source: 'a%_'}]");
    static const char *const cases[][2] = {{"ÉLAN", "1 2 "}, {"s.m", "1 2 "}, {"пРИВ", "1 "}, {"οδος", "2 "},
                                           {"10", "2 "},     {"lo", "3 "},    {"%", "3 "},    {"elan", ""},
                                           {"Flow", ""},     {"", "1 2 3 "}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(listed(game, "history", "seq", text("search: '%s'", cases[i][0])), cases[i][1]);
    call_fails(game, "history", text("[{search: %s}]", repeat("x", 256)), RPC_LIMIT);
}

TEST(a_match_is_found_wherever_it_lies_in_a_long_text) {
    struct peer *game = peer_with_config("# no rules");
    for (size_t lead = 1015; lead < 1030; lead++) call(game, "mark", text("[%sNeedleÄ]", repeat("é", lead)));
    assert_int_equal(object_count(at(call(game, "markers", "[{search: ÉneedleÄ}]"), "markers")), 15);
}

TEST(others_write_while_a_search_goes_far_back) {
    struct peer *game = peer_with_config("# no rules"), *other = peer_join(game->host, false);
    succeeds(game, "set", "[UI, Needle]");
    churn(game, 50000);
    send_call(game, "history", "[{search: eedl, newest: true}]");
    int turns = 0;
    for (; !session_output(game->session).len; turns++) {
        send_call(other, "set", text("[Cameras, S%d]", turns));
        service_end_turn(game->host->service, game->host->now);
        assert_true(session_output(other->session).len > 0);
        skip_output(other);
    }
    assert_between(turns, 3, 100);
    assert_matches(at(next_reply(game), "3"), "{events: [{seq: 1}], more: false}");
}

TEST(a_sample_says_if_its_time_was_pruned) {
    struct peer *game = peer_with_config("# no rules");
    const char *times = "0";
    for (int i = 0; i < 3; i++) {
        host_pass(game->host, 1000);
        succeeds(game, "set", text("[AI, S%d]", i));
        times = text("%s, %" PRId64, times, int_at(call(game, "status", "[]"), "time_us"));
    }
    assert_lacks(json(call(game, "samples", text("[[%s]]", times))), "pruned");
    call(game, "prune", "[{keep_events: 1}]");
    assert_matches(
        call(game, "samples", text("[[%s]]", times)),
        "{samples: [{pruned: true}, {pruned: true}, {seq: 2, pruned: null}, {seq: 3, pruned: null}]}");
}

RUN_TESTS(CASE(markers_and_refusals_are_paged_alike), CASE(a_search_finds_any_part_in_any_case),
          CASE(a_match_is_found_wherever_it_lies_in_a_long_text),
          CASE(others_write_while_a_search_goes_far_back), CASE(a_sample_says_if_its_time_was_pruned))
