/* The library against scripted daemons of other versions, and maps that outgrow a one-byte header. */
#include "client/src/events/run_clock.h"
#include "client/src/open.h"
#include "client/src/values/game_event.h"
#include "client/src/values/value.h"
#include "proto/wire/event_codec.h"
#include "tests/support/listener.h"
#include "tests/support/values.h"

#define NINE_CHANNELS                                                                                        \
    "[{root: G}, {root: U}, {root: C}, {root: A}, {root: M}, {root: S}, {root: L}, {root: T}, {root: N}]"

static struct buffer script;
static struct buffer sent; /* by the client */

static int connect_at_once(struct transport *transport, struct fault *fault) {
    (void)transport, (void)fault;
    return 0;
}

static ptrdiff_t swallow(struct transport *transport, slice bytes, struct fault *fault) {
    (void)transport, (void)fault;
    buffer_add_slice(&sent, bytes);
    return (ptrdiff_t)bytes.len;
}

static ptrdiff_t recite(struct transport *transport, char *into, size_t size, struct fault *fault) {
    (void)transport, (void)fault;
    size_t count = script.len < size ? script.len : size;
    memcpy(into, script.data, count);
    buffer_consume(&script, count);
    return (ptrdiff_t)count;
}

static enum wait_result never_wait(struct transport *transport, bool to_send, int timeout_ms) {
    (void)transport, (void)to_send, (void)timeout_ms;
    return WAIT_READY;
}

static void do_nothing(struct transport *transport) {
    (void)transport;
}

static void end_script(void *client) {
    gf_close(client);
    buffer_free(&script);
    buffer_free(&sent);
}

static struct listener *open_scripted(void) {
    static struct transport transport = {.connect = connect_at_once,
                                         .send = swallow,
                                         .receive = recite,
                                         .wait = never_wait,
                                         .disconnect = do_nothing,
                                         .free = do_nothing,
                                         .address_count = 1};
    struct listener *game = scratch_memory(sizeof *game);
    struct fault fault;
    pack_yaml(&script, "[1, 1, null, {protocol: 1}]");
    pack_yaml(&script, "[1, 2, null, {snapshot: {seq: 0, run: 1, channels: " NINE_CHANNELS "}}]");
    assert_int_equal(client_open_on(&transport, &(gf_options){.timeout_ms = 30000}, &game->client, &fault),
                     GF_OK);
    defer(end_script, game->client);
    return game;
}

static void say_events(const char *events) {
    pack_yaml(&script, text("[2, events, [1, [%s]]]", events));
}

static void hear_kind(const gf_event *event, void *listener) {
    hear_word(listener, text("%s/%d/%s", event->kind_name, event->kind,
                             gf_value_string(gf_value_get(event->raw, "why"))));
}

static void hear_state(gf_machine *machine, void *listener) {
    hear_word(listener, gf_machine_current(machine));
}

TEST(unknown_kinds_and_keys_are_passed_on_and_an_unknown_channel_is_passed_over) {
    struct listener *game = open_scripted(), *hooks = listener_beside(game);
    gf_machine *machine;
    gf_machine_new(&(gf_machine_options){.user = hooks, .client = game->client, .global_enter = hear_state},
                   &machine);
    listen_with(game, (gf_subscribe_options){.on_change = hear_kind});
    say_events(
        "{seq: 1, channel: Global, kind: timeout, to: G.Idle, why: late}, {seq: 2, channel: Ninth, to: N.A},"
        "{seq: 3, channel: Global, kind: note}, {seq: 4, channel: UI, kind: force, to: U.HUD}");
    assert_hears(game, "timeout/-1/late note/-1/ force/2/");
    assert_hears(hooks, "Idle");
    assert_int_equal(gf_seq(game->client), 4);
    assert_true(gf_is_current(game->client, GF_GLOBAL, "Idle") && gf_is_current(game->client, GF_UI, "HUD"));
    assert_string_equal(gf_machine_current(machine), "Idle");
    gf_machine_free(machine);
}

TEST(unknown_events_are_no_gap_when_they_are_fetched_from_history) {
    struct listener *game = open_scripted();
    say_events("{seq: 1, channel: Ninth}, {seq: 2, channel: Global, kind: timeout, to: G.Idle}");
    pack_yaml(&script, "[1, 3, null, {}]");
    listen_with(game, (gf_subscribe_options){.has_after = true});
    pack_yaml(&script, "[1, 4, null, {events: [{seq: 1, channel: Ninth}, {seq: 2, channel: Global, kind: "
                       "timeout, to: G.Idle}]}]");
    assert_hears(game, "Idle");
}

TEST(a_daemon_without_stamps_is_not_asked_for_them_and_its_plans_count_as_stale) {
    gf_client *flow = open_scripted()->client;
    const gf_construct_options options = {.role = GF_ROLE_SERVER};
    gf_value *plan;
    pack_yaml(&script, "[1, 3, null, {origin: none, inject: []}]");
    assert_int_equal(gf_plan_fetch(flow, "Pawn", &options, &plan), GF_OK);
    defer(free, plan);
    assert_false(slice_contains(buffer_slice(&sent), slice_of("watch")));
    assert_true(gf_plan_is_stale(flow, plan));
    assert_int_equal(gf_construct_from(flow, plan, NULL, NULL), GF_OK);
    assert_int_equal(gf_construct_from(flow, plan, &options, NULL), GF_ERR_ARGUMENT);
    assert_contains(gf_last_error(flow), "0.1.0");
}

TEST(an_unknown_code_reason_or_error_comes_with_the_daemons_words) {
    gf_client *flow = open_scripted()->client;
    gf_outcome outcome;
    pack_yaml(&script, "[1, 3, null, {code: held, reason: cooling_down, message: Wait.}]");
    assert_int_equal(gf_set(flow, GF_AI, "A", NULL, &outcome), GF_REFUSED);
    assert_true(outcome.code == GF_CODE_OTHER && outcome.reason == GF_REASON_OTHER);
    assert_string_equal(outcome.code_name, "held");
    assert_string_equal(outcome.reason_name, "cooling_down");
    pack_yaml(&script, "[1, 4, [9, Busy.], null]");
    assert_int_equal(gf_set(flow, GF_AI, "A", NULL, &outcome), GF_ERR_OTHER);
    assert_string_equal(outcome.message, "Busy.");
    assert_string_equal(outcome.reason_name, "");
}

TEST(a_daemon_that_cannot_check_states_is_asked_once) {
    gf_client *flow = open_scripted()->client;
    gf_machine *machine;
    gf_machine_new(&(gf_machine_options){&(gf_state){.name = "A"}, 1, .client = flow}, &machine);
    buffer_clear(&sent);
    gf_poll(flow);
    assert_true(sent.len > 0);
    buffer_clear(&sent);
    pack_yaml(&script, "[1, 3, [2, No such method.], null]");
    assert_int_equal(gf_poll(flow), GF_OK);
    assert_int_equal(sent.len, 0);
    assert_int_equal(gf_next_poll_ms(flow), -1);
    assert_string_equal(gf_last_error(flow), "");
    gf_machine_free(machine);
}

TEST(an_old_name_works_between_a_rename_and_its_configuration) {
    gf_client *flow = open_scripted()->client;
    say_events("{seq: 1, channel: Global, kind: rename, from: G.Old, to: G.New}");
    gf_poll(flow);
    assert_true(gf_is_current(flow, GF_GLOBAL, "Old"));
}

TEST(a_tool_writes_an_event_out_as_it_came) {
    const char *came = "{seq: 7, channel: UI, to: U.A, kind: timeout, why: [late, 3]}";
    struct event event;
    struct buffer packed = {0};
    gf_event shown;
    msgpack_object *value = object_copy(parse(came));
    defer(free, value);
    assert_true(gf_value_event((const gf_value *)value, &shown));
    event = event_from_game(&shown);
    event_pack(&packed, &event);
    assert_matches(decode(buffer_slice(&packed)), came);
    assert_int_equal(decode(buffer_slice(&packed))->via.map.size, 9);
    buffer_free(&packed);
}

TEST(a_map_has_any_number_of_keys_of_any_length) {
    static const int sizes[] = {15, 16, 17, 256, 65537};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        struct buffer packed = {0};
        struct map outer = map_open(&packed);
        struct map inner = map_open(map_key(outer, "inner"));
        for (int key = 0; key < sizes[i]; key++) {
            char name[16];
            snprintf(name, sizeof name, "k%d", key);
            map_int(inner, name, key);
        }
        map_int(outer, repeat("x", 32), 32);
        doc read = decode(buffer_slice(&packed));
        assert_int_equal(at(read, "inner")->via.map.size, sizes[i]);
        assert_int_equal(int_at(read, "inner.k14"), 14);
        assert_int_equal(int_at(read, text("inner.k%d", sizes[i] - 1)), sizes[i] - 1);
        assert_int_equal(int_at(read, repeat("x", 32)), 32);
        buffer_free(&packed);
    }
}

static void assert_sent(const char *yaml) {
    struct buffer expected = {0};
    pack_yaml(&expected, yaml);
    assert_int_equal(sent.len, expected.len);
    assert_memory_equal(sent.data, expected.data, expected.len);
    buffer_free(&expected);
    buffer_clear(&sent);
}

TEST(changes_that_use_nothing_new_are_what_the_first_release_sent) {
    gf_client *flow = open_scripted()->client;
    const gf_change_options all = {"me", "A", 7, true, true, .skip_redundant = true};
    buffer_clear(&sent);
    gf_set_async(flow, GF_UI, "B", &all, NULL, NULL);
    assert_sent("[0, 3, set, [1, B, {source: me, expect: A, frame: 7, force: true}]]");
    gf_revert_async(flow, GF_UI, NULL, NULL, NULL);
    assert_sent("[0, 4, revert, [1, {}]]");
    gf_batch_async(flow, GF_PARALLEL, &(gf_step){GF_AI, "A"}, 1, &(gf_change_options){.skip_redundant = true},
                   NULL, NULL);
    assert_sent("[0, 5, batch, [parallel, [[3, A]], {skip_redundant: true}]]");
    gf_batch_changes_async(flow, GF_SEQUENTIAL, &(gf_change){.channel = GF_AI, .tag = "A"}, 1, NULL, NULL,
                           NULL);
    assert_sent("[0, 6, batch, [sequential, [[3, A]], {}]]");
    say_events("{seq: 1, run: 2, channel: UI, kind: initial}");
    gf_poll(flow);
    assert_int_equal(sent.len, 0);
}

static void hear_via(const gf_event *event, void *listener) {
    hear_word(listener, text("%d/%zu/%" PRId64, event->via, gf_value_count(gf_value_get(event->raw, "why")),
                             gf_value_int(gf_value_get(event->data, "n"))));
}

TEST(an_unknown_via_is_passed_on_and_huge_unknown_keys_cost_no_data) {
    struct listener *game = open_scripted();
    listen_with(game, (gf_subscribe_options){.on_change = hear_via});
    say_events(
        text("{seq: 1, channel: UI, to: U.A, via: magic, data: {n: 1}, why: %s}", repeat("x", 100000)));
    say_events(
        text("{seq: 2, channel: UI, to: U.B, via: follow, data: {n: 2}, why: %s}", repeat("x", 600000)));
    assert_hears(game, "-1/100000/1 4/0/2");
}

TEST(an_event_of_an_unknown_channel_may_hold_ours) {
    gf_client *flow = open_scripted()->client;
    say_events(
        "{seq: 1, time_us: 1000, channel: UI, to: U.A}, {seq: 2, time_us: 1250, channel: Ninth, held: [UI]}");
    gf_poll(flow);
    assert_true(gf_is_held(flow, GF_UI));
    assert_int_equal(gf_elapsed_us(flow, GF_UI), 250);
}

TEST(a_move_that_cannot_be_read_is_taken_back_and_the_mirror_is_filled_afresh) {
    static const char *const unreadable[] = {
        "seq: 3, channel: AI, to: A.B, stack: [1]", "seq: 3, channel: AI, to: 5",
        "seq: 3, channel: AI, to: A.B, data: {a: [1]}", "seq: 4, channel: AI, to: A.B", "channel: AI"};
    for (size_t i = 0; i < COUNT_OF(unreadable); i++) {
        struct listener *game = open_scripted();
        gf_client *flow = game->client;
        listen_with(game, (gf_subscribe_options){0});
        say_events(
            text("{seq: 1, channel: UI, to: U.A}, {seq: 2, batch: 2, channel: UI, to: U.B}, {batch: 2, %s}",
                 unreadable[i]));
        assert_int_equal(gf_poll(flow), GF_ERR_DISCONNECTED);
        assert_contains(gf_last_error(flow), "cannot read");
        assert_string_equal(game->heard, "A");
        assert_string_equal(gf_current(flow, GF_UI), "U.A");
        assert_int_equal(gf_seq(flow), 1);
        buffer_clear(&sent);
        UNTIL(sent.len) gf_poll(flow);
        pack_yaml(&script, "[1, 3, null, {protocol: 1}]");
        pack_yaml(&script, "[1, 4, null, {snapshot: {seq: 4, run: 1, channels: " NINE_CHANNELS "}}]");
        assert_int_equal(gf_poll(flow), GF_OK);
        assert_int_equal(gf_seq(flow), 4);
    }
}

#define HOUR_US (3600 * SECOND_US)
/* Far more than a test takes, and far less than the times that it tells apart. */
#define assert_hours_in_state(flow, hours)                                                                   \
    assert_between(gf_elapsed_us(flow, GF_GLOBAL), (hours)*HOUR_US, (hours)*HOUR_US + HOUR_US / 6)

/* Global has been in its state for an hour by then. */
static const char *snapshot_at(int seq, int run, int64_t now_us) {
    return text("{seq: %d, run: %d, time_us: %" PRId64 ", now_us: %" PRId64
                ", channels: [{root: G, state: G.A, elapsed_us: %" PRId64 "}, {}, {}, {}, {}, {}, {}, {}]}",
                seq, run, now_us - HOUR_US, now_us, HOUR_US);
}

TEST(time_in_state_follows_the_daemons_clock_whatever_ours_says) {
    gf_client *flow = open_scripted()->client;
    int64_t now_us = 100 * HOUR_US;
    pack_yaml(&script,
              text("[1, 3, null, {code: success, seq: 1, snapshot: %s}]", snapshot_at(1, 1, now_us)));
    assert_int_equal(gf_set(flow, GF_GLOBAL, "A", NULL, NULL), GF_OK);
    assert_hours_in_state(flow, 1);

    say_events(text("{seq: 2, run: 1, channel: UI, to: U.A, time_us: %" PRId64 "}", now_us - HOUR_US / 2));
    gf_poll(flow);
    assert_hours_in_state(flow, 1); /* an event that is read late does not set it back */

    now_us += 48 * HOUR_US;
    say_events(text("{seq: 3, run: 1, channel: UI, to: U.B, time_us: %" PRId64 ", jump_us: %" PRId64 "}",
                    now_us, 48 * HOUR_US));
    gf_poll(flow);
    assert_hours_in_state(flow, 1);

    pack_yaml(&script, text("[2, config, [1, %s]]", snapshot_at(3, 1, now_us + HOUR_US)));
    gf_poll(flow);
    assert_hours_in_state(flow, 1);

    buffer_clear(&sent);
    now_us = 50 * HOUR_US; /* the daemon's system clock was set back, and a new run takes that */
    say_events(
        text("{seq: 4, run: 2, channel: Global, kind: initial, to: G.A, time_us: %" PRId64 "}", now_us));
    gf_poll(flow);
    assert_hours_in_state(flow, 0);
    assert_sent("[0, 4, can_back, [0, {snapshot: true}]]");
    pack_yaml(&script, text("[1, 4, null, {snapshot: %s}]", snapshot_at(4, 2, now_us + HOUR_US)));
    gf_poll(flow);
    assert_hours_in_state(flow, 1);
    assert_int_equal(sent.len, 0);
}

TEST(a_clock_that_may_have_drifted_is_checked_and_moves_only_as_far_as_it_must) {
    struct run_clock clock;
    run_clock_init(&clock, (struct moment){.wall_us = 1005, .steady_us = 5});
    run_clock_check(&clock, 1012, 10, 90);
    assert_int_equal(run_clock_read(&clock, 100), 1100);
    run_clock_hear(&clock, 1000 + SECOND_US, 2 * SECOND_US);
    assert_false(clock.needs_check);
    run_clock_hear(&clock, 100 * SECOND_US, 100 * SECOND_US);
    assert_true(clock.needs_check);
    run_clock_check(&clock, 101 * SECOND_US + 300, 101 * SECOND_US, 102 * SECOND_US);
    assert_false(clock.needs_check);
    assert_int_equal(run_clock_read(&clock, 0), 300);
}

RUN_TESTS(CASE(changes_that_use_nothing_new_are_what_the_first_release_sent),
          CASE(an_unknown_via_is_passed_on_and_huge_unknown_keys_cost_no_data),
          CASE(an_event_of_an_unknown_channel_may_hold_ours),
          CASE(a_move_that_cannot_be_read_is_taken_back_and_the_mirror_is_filled_afresh),
          CASE(time_in_state_follows_the_daemons_clock_whatever_ours_says),
          CASE(a_clock_that_may_have_drifted_is_checked_and_moves_only_as_far_as_it_must),
          CASE(unknown_kinds_and_keys_are_passed_on_and_an_unknown_channel_is_passed_over),
          CASE(unknown_events_are_no_gap_when_they_are_fetched_from_history),
          CASE(a_daemon_without_stamps_is_not_asked_for_them_and_its_plans_count_as_stale),
          CASE(an_unknown_code_reason_or_error_comes_with_the_daemons_words),
          CASE(a_daemon_that_cannot_check_states_is_asked_once),
          CASE(an_old_name_works_between_a_rename_and_its_configuration),
          CASE(a_tool_writes_an_event_out_as_it_came), CASE(a_map_has_any_number_of_keys_of_any_length))
