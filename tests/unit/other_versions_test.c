/* The library against scripted daemons of other versions, and maps that outgrow a one-byte header. */
#include "client/src/open.h"
#include "client/src/values/game_event.h"
#include "client/src/values/value.h"
#include "proto/wire/event_codec.h"
#include "tests/support/listener.h"
#include "tests/support/values.h"

#define NINE_CHANNELS                                                                                        \
    "[{root: G}, {root: U}, {root: C}, {root: A}, {root: M}, {root: S}, {root: L}, {root: T}, {root: N}]"

static struct buffer script;
static size_t bytes_sent;

static int connect_at_once(struct transport *transport, struct fault *fault) {
    (void)transport, (void)fault;
    return 0;
}

static ptrdiff_t swallow(struct transport *transport, slice bytes, struct fault *fault) {
    (void)transport, (void)fault;
    bytes_sent += bytes.len;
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
}

static struct listener *open_scripted(void) {
    static struct transport transport = {.connect = connect_at_once,
                                         .send = swallow,
                                         .receive = recite,
                                         .wait = never_wait,
                                         .disconnect = do_nothing,
                                         .free = do_nothing,
                                         .fd = -1,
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
    bytes_sent = 0;
    gf_poll(flow);
    assert_true(bytes_sent > 0);
    bytes_sent = 0;
    pack_yaml(&script, "[1, 3, [2, No such method.], null]");
    assert_int_equal(gf_poll(flow), GF_OK);
    assert_int_equal(bytes_sent, 0);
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
    const char *sent = "{seq: 7, channel: UI, to: U.A, kind: timeout, why: [late, 3]}";
    struct event event;
    struct buffer packed = {0};
    gf_event shown;
    msgpack_object *value = object_copy(parse(sent));
    defer(free, value);
    assert_true(gf_value_event((const gf_value *)value, &shown));
    event = event_from_game(&shown);
    event_pack(&packed, &event);
    assert_matches(decode(buffer_slice(&packed)), sent);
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

RUN_TESTS(CASE(unknown_kinds_and_keys_are_passed_on_and_an_unknown_channel_is_passed_over),
          CASE(unknown_events_are_no_gap_when_they_are_fetched_from_history),
          CASE(an_unknown_code_reason_or_error_comes_with_the_daemons_words),
          CASE(a_daemon_that_cannot_check_states_is_asked_once),
          CASE(an_old_name_works_between_a_rename_and_its_configuration),
          CASE(a_tool_writes_an_event_out_as_it_came), CASE(a_map_has_any_number_of_keys_of_any_length))
