/* The can_ questions that do not wait. */
#include "tests/support/each_transport.h"
#include "tests/support/values.h"

static void hear_verdict(const gf_outcome *outcome, void *listener) {
    hear_word(listener,
              outcome->result == GF_REFUSED ? outcome->reason_name : gf_result_name(outcome->result));
}

static void ask_all(struct listener *game) {
    gf_client *flow = game->client;
    const gf_step steps[] = {{GF_AI, "Idle"}, {GF_UI, "Video"}};
    const gf_change changes[] = {{GF_OP_SET, GF_AI, .tag = "Idle"}, {.op = GF_OP_BACK, .channel = GF_UI}};
    assert_int_equal(gf_can_change_async(flow, GF_UI, "Video", NULL, hear_verdict, game), GF_OK);
    assert_int_equal(gf_can_revert_async(flow, GF_UI, NULL, hear_verdict, game), GF_OK);
    assert_int_equal(gf_can_back_async(flow, GF_UI, NULL, hear_verdict, game), GF_OK);
    assert_int_equal(gf_can_batch_async(flow, GF_PARALLEL, steps, 2, NULL, hear_verdict, game), GF_OK);
    assert_int_equal(gf_can_batch_changes_async(flow, GF_PARALLEL, changes, 2, NULL, hear_verdict, game),
                     GF_OK);
    assert_string_equal(game->heard, "");
}

ON_EACH(questions_are_answered_in_order_with_writes_and_leave_no_trace) {
    struct listener *game = listener_open((gf_options){0}, embed);
    gf_client *flow = game->client;
    const gf_config_file rules = {"flow.yaml",
                                  "channels: {UI: {initial: Main, rules: {Main: {allow: Options}}}}", 0};
    assert_int_equal(gf_config_apply(flow, &rules, 1, false, NULL), GF_OK);
    ask_all(game);
    assert_hears(game, "not_allowed no_previous empty_stack not_allowed empty_stack");
    int64_t seq = gf_seq(flow);
    gf_set_async(flow, GF_UI, "Options", &(gf_change_options){.push = true}, NULL, NULL);
    ask_all(game);
    assert_hears(game, "ok ok ok ok ok");

    gf_value *status, *refusals;
    gf_status(flow, &status);
    defer(free, status);
    gf_refusals(flow, 0, &refusals);
    defer(free, refusals);
    assert_int_equal(int_at((doc)status, "seq"), seq + 1);
    assert_matches((doc)refusals, "{total: 0}");
    assert_int_equal(gf_can_back_async(flow, GF_UI, &(gf_change_options){.push = true}, hear_verdict, game),
                     GF_ERR_ARGUMENT);
}

TEST(a_late_or_lost_answer_is_no_unknown_outcome) {
    struct process *daemon = daemon_start("");
    struct listener *game = listener_open((gf_options){.timeout_ms = 1000}, NULL);
    process_freeze(daemon);
    ask_all(game);
    assert_hears(game, text("%s", repeat(text(" %s", gf_result_name(GF_ERR_TIMEOUT)), 5) + 1));
    ask_all(game);
    process_end(daemon, SIGKILL);
    assert_hears(game, text("<down>%s", repeat(text(" %s", gf_result_name(GF_ERR_DISCONNECTED)), 5)));
}

RUN_TESTS(ON_EACH_CASES(questions_are_answered_in_order_with_writes_and_leave_no_trace),
          CASE(a_late_or_lost_answer_is_no_unknown_outcome))
