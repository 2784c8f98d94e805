/* The call for any method, its builder, and the rest of what tools need of the public API. */
#include "tests/support/each_transport.h"
#include "tests/support/files.h"

static void free_builder(void *builder) {
    gf_builder_free(builder);
}

static gf_builder *new_builder(void) {
    gf_builder *builder = gf_builder_new();
    assert_non_null(builder);
    defer(free_builder, builder);
    return builder;
}

static gf_builder *two_words(const char *first, const char *second) {
    gf_builder *params = new_builder();
    gf_build_string(params, first);
    if (second) gf_build_string(params, second);
    return params;
}

static void free_value(void *value) {
    gf_value_free(value);
}

static const gf_value *ask(gf_client *client, const char *method, const gf_builder *params) {
    gf_value *result;
    if (gf_call(client, method, params, &result)) STOP("%s: %s", method, gf_last_error(client));
    defer(free_value, result);
    return result;
}

static const gf_value *built(const gf_builder *builder) {
    gf_value *value;
    assert_int_equal(gf_builder_value(builder, &value), GF_OK);
    defer(free_value, value);
    return value;
}

static const char *json_of(const gf_value *value) {
    char *json = gf_value_json(value);
    defer(free, json);
    return json;
}

static const char *string_at(const gf_value *map, const char *key) {
    return gf_value_string(gf_value_get(map, key));
}

static size_t count_instances(gf_client *client) {
    return gf_value_count(gf_value_get(ask(client, "instances", NULL), "instances"));
}

static void hear_reply(gf_result error, const gf_value *result, const char *message, void *listener) {
    assert_true(error ? !result && *message : result && !*message);
    const char *word = *string_at(result, "code") ? string_at(result, "code") : string_at(result, "state");
    hear_word(listener, text("[%s]", error ? gf_result_name(error) : word));
}

TEST(a_builder_makes_each_kind_of_value_and_can_be_used_again) {
    gf_builder *builder = new_builder();
    gf_build_map(builder);
    gf_build_text(builder, "keys", 3);
    gf_build_list(builder);
    gf_build_nil(builder);
    gf_build_bool(builder, true);
    gf_build_int(builder, INT64_MIN);
    gf_build_float(builder, 1.5);
    gf_build_string(builder, NULL);
    gf_build_bytes(builder, "a\0b", 3);
    gf_build_map(builder);
    gf_build_end(builder);
    gf_build_end(builder);
    gf_build_end(builder);
    const gf_value *list = gf_value_get(built(builder), "key");
    assert_string_equal(json_of(list), "[null,true,-9223372036854775808,1.5,null,\"a\\u0000b\",{}]");
    size_t size;
    assert_memory_equal(gf_value_text(gf_value_at(list, 5), &size), "a\0b", 4);
    assert_int_equal(size, 3);
    assert_string_equal(gf_value_text(list, &size), "");
    assert_int_equal(size, 0);

    gf_builder_clear(builder);
    assert_int_equal(gf_builder_size(builder), 0);
    gf_build_list(builder);
    for (int i = 0; i < 70000; i++) gf_build_value(builder, gf_value_at(list, 3));
    gf_build_end(builder);
    assert_between(gf_builder_size(builder), 70000 * sizeof(float), 70001 * (1 + sizeof(double)));
    gf_value *many;
    assert_int_equal(gf_builder_value(builder, &many), GF_OK);
    assert_int_equal(gf_value_count(many), 70000);
    gf_value *last = gf_value_copy(gf_value_at(many, 69999));
    gf_value_free(many);
    assert_string_equal(json_of(last), "1.5");
    gf_value_free(last);
}

/* One character for each step: a list, a map, an end, a text, a number, a NULL text and a NULL event. */
static void build_steps(gf_builder *builder, const char *steps) {
    gf_builder_clear(builder);
    for (; *steps; steps++) {
        if (*steps == '[') gf_build_list(builder);
        if (*steps == '{') gf_build_map(builder);
        if (*steps == '.') gf_build_end(builder);
        if (*steps == 't') gf_build_string(builder, "t");
        if (*steps == '1') gf_build_int(builder, 1);
        if (*steps == '0') gf_build_text(builder, NULL, 1);
        if (*steps == 'e') gf_build_event(builder, NULL);
    }
}

ON_EACH(a_mistake_in_a_call_is_named_and_the_connection_stays) {
    gf_client *flow = listener_open((gf_options){0}, embed)->client;
    gf_builder *params = new_builder();
    const char *mistakes[][2] = {
        {"{11.", "key is not text"},      {"{t.", "has no value"}, {"t.", "no list or map"},
        {"[t", "lacks its gf_build_end"}, {"0", "is NULL"},        {"e", "an event"},
        {repeat("[", 25), "24 deep"}};
    gf_value *value;
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        build_steps(params, mistakes[i][0]);
        assert_int_equal(gf_builder_value(params, &value), GF_ERR_ARGUMENT);
        assert_int_equal(gf_call(flow, "mark", params, &value), GF_ERR_ARGUMENT);
        assert_null(value);
        assert_contains(gf_last_error(flow), mistakes[i][1]);
    }
    build_steps(params, "tt");
    assert_int_equal(gf_builder_value(params, &value), GF_ERR_ARGUMENT);
    build_steps(params, text("%s%s", repeat("[", 14), repeat(".", 14)));
    assert_int_equal(gf_call(flow, "mark", params, NULL), GF_ERR_BAD_REQUEST);
    build_steps(params, text("%s%s", repeat("[", 15), repeat(".", 15)));
    assert_int_equal(gf_call(flow, "mark", params, NULL), GF_ERR_LIMIT);
    assert_int_equal(gf_call(flow, "mark", two_words(repeat("x", MIB), NULL), NULL), GF_ERR_LIMIT);
    assert_int_equal(gf_call(flow, "subscribe", NULL, NULL), GF_ERR_ARGUMENT);
    assert_int_equal(gf_call_async(flow, NULL, NULL, NULL, NULL), GF_ERR_ARGUMENT);
    assert_int_equal(gf_call(NULL, "status", NULL, NULL), GF_ERR_ARGUMENT);
    assert_int_equal(gf_call(flow, "dance", NULL, NULL), GF_ERR_UNKNOWN_METHOD);
    assert_string_equal(string_at(ask(flow, "status", NULL), "instance"), "default");
}

ON_EACH(a_call_changes_a_state_and_a_refusal_is_in_its_result) {
    struct listener *game = listener_open((gf_options){0}, embed);
    listen_with(game, (gf_subscribe_options){0});
    const gf_builder *params = two_words("UI", "HUD");
    assert_string_equal(string_at(ask(game->client, "set", params), "code"), "success");
    assert_string_equal(string_at(ask(game->client, "set", params), "code"), "redundant_state");
    assert_hears(game, "HUD");
}

ON_EACH(async_calls_and_writes_are_answered_in_order_after_their_events) {
    struct listener *game = listener_open((gf_options){.async_limit = 4}, embed);
    gf_client *flow = game->client;
    listen_with(game, (gf_subscribe_options){0});
    assert_int_equal(gf_call_async(flow, "set", two_words("UI", "HUD"), hear_reply, game), GF_OK);
    assert_int_equal(gf_set_async(flow, GF_UI, "HUD", NULL, hear_outcome, game), GF_OK);
    assert_int_equal(gf_call_async(flow, "dance", NULL, hear_reply, game), GF_OK);
    assert_int_equal(gf_call_async(flow, "get", two_words("UI", NULL), hear_reply, game), GF_OK);
    assert_int_equal(gf_call_async(flow, "status", NULL, hear_reply, game), GF_ERR_QUEUE_FULL);
    ask(flow, "status", NULL);
    assert_string_equal(game->heard, "");
    assert_hears(game, "HUD [success] (refused) [unknown method] [PGX.Flow.UI.HUD]");
}

ON_EACH(closing_carries_out_an_async_call_and_runs_no_callback) {
    struct listener *game = listener_open((gf_options){0}, embed);
    gf_call_async(game->client, "status", NULL, hear_reply, game);
    gf_call_async(game->client, "set", two_words("UI", "HUD"), hear_reply, game);
    gf_close(game->client);
    game->client = NULL;
    assert_string_equal(game->heard, "");
    assert_true(gf_is_current(listener_open((gf_options){0}, embed)->client, GF_UI, "HUD"));
}

TEST(a_late_reply_leaves_the_outcome_unknown_unless_the_method_only_reads) {
    struct process *daemon = daemon_start("");
    struct listener *game = listener_open((gf_options){.timeout_ms = 200, .connect_later = true}, NULL);
    gf_client *flow = game->client;
    POLL_UNTIL(game, gf_poll(flow) == GF_OK);
    game->heard[0] = '\0';
    process_freeze(daemon);
    assert_int_equal(gf_call(flow, "status", NULL, NULL), GF_ERR_TIMEOUT);
    assert_int_equal(gf_call(flow, "reset", NULL, NULL), GF_ERR_OUTCOME_UNKNOWN);
    gf_call_async(flow, "status", NULL, hear_reply, game);
    gf_call_async(flow, "from_a_later_version", NULL, hear_reply, game);
    assert_hears(game, "[timed out] [outcome unknown]");

    gf_call_async(flow, "backup", two_words("not/absolute", NULL), hear_reply, game);
    assert_true(gf_next_poll_ms(flow) > 3000 * 1000);
    process_thaw(daemon);
    assert_hears(game, "[bad request]");
}

TEST(a_lost_connection_ends_each_async_call) {
    struct process *daemon = daemon_start("");
    struct listener *game = listener_open((gf_options){0}, NULL);
    process_freeze(daemon);
    gf_call_async(game->client, "status", NULL, hear_reply, game);
    gf_call_async(game->client, "reset", NULL, hear_reply, game);
    process_end(daemon, SIGKILL);
    assert_hears(game, "<down> [disconnected] [outcome unknown]");
    assert_int_equal(gf_connection_result(game->client), GF_ERR_DISCONNECTED);
    assert_int_equal(gf_call_async(game->client, "status", NULL, hear_reply, game), GF_ERR_DISCONNECTED);
}

ON_EACH(a_client_with_no_mirror_can_change_states_but_hears_nothing) {
    gf_client *flow = listener_open((gf_options){.no_mirror = true}, embed)->client;
    gf_machine *machine;
    assert_int_equal(count_instances(flow), 0);
    assert_int_equal(gf_set(flow, GF_UI, "HUD", NULL, NULL), GF_OK);
    assert_string_equal(string_at(ask(flow, "get", two_words("UI", NULL)), "state"), "PGX.Flow.UI.HUD");
    assert_string_equal(gf_current(flow, GF_UI), "");
    assert_int_equal(gf_subscribe(flow, NULL, NULL), GF_ERR_ARGUMENT);
    assert_int_equal(gf_machine_new(&(gf_machine_options){.client = flow}, &machine), GF_ERR_ARGUMENT);
}

ON_EACH(a_client_with_no_instance_makes_none_whatever_names_one) {
    system_set_variable("GAMEFLOW_INSTANCE", "named");
    gf_client *flow = listener_open((gf_options){.instance = "too", .no_instance = true}, embed)->client;
    system_set_variable("GAMEFLOW_INSTANCE", NULL);
    assert_int_equal(gf_connection_result(flow), GF_OK);
    assert_int_equal(count_instances(flow), 0);
}

TEST(a_client_tells_that_it_waits_for_its_instance) {
    daemon_start("");
    gf_options options = {.instance = "later", .must_exist = true, .connect_later = true};
    assert_int_equal(gf_connection_result(listener_open(options, NULL)->client), GF_ERR_NOT_FOUND);
}

ON_EACH(a_run_is_imported_into_a_draft_and_read_as_a_recording) {
    gf_client *source = listener_open((gf_options){0}, embed)->client;
    gf_builder *params = two_words("start", NULL);
    gf_build_map(params);
    gf_build_string(params, "opening");
    gf_build_value(params, ask(source, "status", NULL));
    gf_set(source, GF_UI, "HUD", NULL, NULL);
    gf_build_string(params, "run");
    gf_build_value(params, gf_value_at(gf_value_get(ask(source, "runs", NULL), "runs"), 0));
    gf_build_end(params);
    gf_client *draft;
    assert_int_equal(gf_open_embedded(NULL, &(gf_embed_options){.draft = "a", .db = "b"}, &draft),
                     GF_ERR_ARGUMENT);
    assert_int_equal(gf_open_embedded(NULL, &(gf_embed_options){.draft = "recording"}, &draft), GF_OK);
    ask(draft, "import", params);

    const gf_value *events = gf_value_get(ask(source, "history", NULL), "events");
    gf_event event;
    assert_true(gf_value_event(gf_value_at(events, 0), &event));
    params = two_words("events", NULL);
    gf_build_list(params);
    gf_build_event(params, &event);
    gf_build_end(params);
    ask(draft, "import", params);
    gf_close(draft);
    assert_int_equal(gf_open_embedded(NULL, &(gf_embed_options){.draft = "recording"}, &draft),
                     GF_ERR_STORAGE);

    gf_embed_options recording = {.db = "recording", .read_only = true};
    gf_client *reader = listener_open((gf_options){0}, &recording)->client;
    assert_string_equal(json_of(gf_value_get(ask(reader, "history", NULL), "events")), json_of(events));
}

TEST(a_backup_is_restored_once_its_database_is_free) {
    struct listener *game = listener_open((gf_options){0}, &(gf_embed_options){.db = "db"});
    gf_set(game->client, GF_UI, "HUD", NULL, NULL);
    ask(game->client, "backup", two_words(files_path("backup"), NULL));
    gf_set(game->client, GF_UI, "Map", NULL, NULL);
    gf_restore_report report;
    gf_error error;
    assert_int_equal(gf_restore_backup("backup", "db", &report, &error), GF_ERR_STORAGE);
    assert_contains(error.message, "db");
    gf_close(game->client);
    game->client = NULL;
    assert_int_equal(gf_restore_backup(NULL, "db", NULL, NULL), GF_ERR_ARGUMENT);
    assert_int_equal(gf_restore_backup("backup", "db", &report, &error), GF_OK);
    assert_true(report.has_file);
    gf_client *restored = listener_open((gf_options){0}, &(gf_embed_options){.db = "db"})->client;
    gf_client *kept = listener_open((gf_options){0}, &(gf_embed_options){.db = report.kept})->client;
    assert_true(gf_is_current(restored, GF_UI, "HUD") && gf_is_current(kept, GF_UI, "Map"));
}

RUN_TESTS(CASE(a_builder_makes_each_kind_of_value_and_can_be_used_again),
          ON_EACH_CASES(a_mistake_in_a_call_is_named_and_the_connection_stays),
          ON_EACH_CASES(a_call_changes_a_state_and_a_refusal_is_in_its_result),
          ON_EACH_CASES(async_calls_and_writes_are_answered_in_order_after_their_events),
          ON_EACH_CASES(closing_carries_out_an_async_call_and_runs_no_callback),
          CASE(a_late_reply_leaves_the_outcome_unknown_unless_the_method_only_reads),
          CASE(a_lost_connection_ends_each_async_call),
          ON_EACH_CASES(a_client_with_no_mirror_can_change_states_but_hears_nothing),
          ON_EACH_CASES(a_client_with_no_instance_makes_none_whatever_names_one),
          CASE(a_client_tells_that_it_waits_for_its_instance),
          ON_EACH_CASES(a_run_is_imported_into_a_draft_and_read_as_a_recording),
          CASE(a_backup_is_restored_once_its_database_is_free))
