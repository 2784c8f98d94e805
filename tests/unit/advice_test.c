/* What the service tells a client about its instance, its tags and the configuration. */
#include "tests/support/peer.h"

static void keep_line(enum log_level level, const char *message, void *log) {
    if (level == LOG_WARNING) buffer_printf(log, "%s\n", message);
}

static void free_log(void *log) {
    buffer_free(log);
}

static struct peer *peer_with_log(struct buffer **log) {
    *log = scratch_memory(sizeof **log);
    defer(free_log, *log);
    return peer_join(host_start_with((struct service_options){.log = keep_line, .log_context = *log}), false);
}

static size_t occurrences(struct buffer *log, const char *part) {
    size_t count = 0;
    for (const char *at = buffer_text(log); (at = strstr(at, part)); at++) count++;
    return count;
}

TEST(a_connection_that_must_not_create_finds_an_instance_only_once_it_exists) {
    struct host *host = host_start(NULL);
    struct peer *game = peer_join(host, false), *reader = peer_join(host, false);
    assert_matches(call(game, "hello", "[{instance: server}]"), "{new_instance: true}");
    assert_contains(call_fails(reader, "hello", "[{instance: sevrer, create: false}]", RPC_NOT_FOUND),
                    "Did you mean 'server'?");
    call_fails(reader, "status", "[]", RPC_NOT_FOUND);
    call_fails(peer_join(host, false), "hello", "[{create: false}]", RPC_NOT_FOUND);
    assert_matches(call(game, "instances", "[]"), "{instances: [{name: server}]}");
    call(game, "hello", "[{instance: sevrer}]");
    assert_matches(call(reader, "status", "[]"), "{instance: sevrer}");
    assert_matches(call(game, "hello", "[{instance: server}]"), "{new_instance: null}");
}

TEST(an_empty_database_makes_even_its_default_instance_only_for_those_who_may) {
    struct peer *reader = peer_join(host_start(NULL), false);
    assert_matches(call(reader, "hello", "[]"), "{new_instance: true}");
    call_fails(reader, "hello", "[{create: false}]", RPC_NOT_FOUND);
    assert_matches(call(reader, "hello", "[{create: true}]"), "{instance: default, new_instance: true}");
    assert_matches(call(reader, "hello", "[]"), "{new_instance: null}");
}

TEST(a_subscriber_learns_the_redirects_and_its_old_name_goes_on_matching) {
    struct peer *game = peer_with_config("channels: {AI: {states: [A]}}"),
                *listener = peer_join(game->host, false);
    assert_matches(call(listener, "subscribe", "[{under: A}]"), "{snapshot: {redirects: []}}");
    apply_yaml(game, "channels: {AI: {redirects: {A: B, B: C}}}");
    doc redirects = at(next_note(listener), "2.1.redirects");
    assert_int_equal(object_count(redirects), 2);
    assert_contains(json(redirects), json(parse("[PGX.Flow.AI.A, PGX.Flow.AI.C]")));
    call(game, "set", "[AI, A]");
    assert_matches(next_note(listener), "[2, events, [1, [{to: PGX.Flow.AI.C}]]]");
    assert_matches(call(game, "status", "[]"), "{redirects: null}");
}

TEST(a_short_under_means_that_branch_in_each_selected_channel) {
    struct peer *game = peer_with_config("channels: {UI: {root: My.UI}}");
    call(game, "batch", "[sequential, [[UI, Menu.Main], [AI, Menus], [Global, menu], [Actors, X.Menu]]]");
    assert_matches(call(game, "history", "[{under: Menu}]"), "{events: [{channel: UI}, {channel: Global}]}");
    assert_matches(call(game, "history", "[{under: Menu, channel: UI}]"), "{events: [{channel: UI}]}");
    assert_matches(call(game, "history", "[{under: My.UI.Menu}]"), "{events: [{channel: UI}]}");
    call(game, "subscribe", "[{under: Menu, after: 0}]");
    assert_matches(next_note(game), "[2, events, [1, [{channel: UI}, {channel: Global}]]]");
}

TEST(states_that_a_strict_channel_lacks_are_named_and_logged_once) {
    struct buffer *log;
    struct peer *game = peer_with_log(&log);
    apply_yaml(game, "channels: {AI: {strict: true, states: [Idle, Fight.Melee], redirects: {Old: Idle}}}");
    const char *tags = "[Idle, Fight, Old, PGX.Flow.AI.Idle, Idel, 'a..b', PGX.Flow.UI.Idle]";
    doc warnings = at(call(game, "check_states", text("[AI, %s]", tags)), "warnings");
    assert_int_equal(object_count(warnings), 3);
    assert_contains(text_at(warnings, "0"), "Did you mean 'Idle'?");
    call(game, "check_states", "[AI, [Idel]]");
    assert_int_equal(occurrences(log, "'Idel'"), 1);
    assert_matches(call(game, "check_states", text("[UI, %s]", tags)), "{warnings: []}");
    call_fails(game, "check_states", text("[AI, [%sA]]", repeat("A,", 1024)), RPC_LIMIT);
    call_fails(game, "check_states", "[AI, [1]]", RPC_BAD_REQUEST);
}

TEST(a_full_tag_taken_as_short_draws_a_warning_that_names_the_root) {
    struct buffer *log;
    struct peer *game = peer_with_log(&log);
    call(game, "config_apply",
         "[[{name: tags.ini, text: \"[/Script/GameplayTags.GameplayTagsSettings]\\n"
         "+GameplayTagList=(Tag=\\\"Game.Phase.Menu\\\")\\n\"},"
         " {name: flow.yaml, text: 'channels: {UI: {states: [Game.Phase.Menu]}}'}]]");
    assert_contains(text_at(call(game, "set", "[Global, Game.Phase.Menu]"), "warning"), "'root: Game.Phase'");
    assert_contains(text_at(call(game, "set", "[Global, Game.Phase.Menu]"), "warning"), "'root: Game.Phase'");
    assert_int_equal(occurrences(log, "'root: "), 1);
    assert_contains(text_at(call(game, "batch", "[parallel, [[AI, A], [AI, Game.Phase.New]]]"), "warning"),
                    "'root: Game.Phase'");
    static const char *const meant[] = {"[UI, Game.Phase.Menu]", "[AI, Game]", "[AI, Game.Over]",
                                        "[AI, PGX.Flow.AI.Game.Phase.Menu]"};
    for (size_t i = 0; i < COUNT_OF(meant); i++)
        assert_matches(call(game, "set", meant[i]), "{code: success, warning: null}");
    for (int i = 0; i < 300; i++) call(game, "set", text("[AI, Game.Phase.N%d]", i));
    assert_int_equal(occurrences(log, "'root: "), 256);
}

TEST(the_warnings_of_the_configuration_in_force_outlast_dry_runs_and_failures) {
    struct peer *game = peer_with_config("# no rules");
    call(game, "set", "[AI, Stray]");
    assert_matches(call(game, "config_status", "[]"), "{warnings: []}");
    apply_yaml(game, "channels: {AI: {strict: true, states: [Idle]}}");
    apply_yaml(game, "channels: [");
    call(game, "config_apply", "[[{name: a.yaml, text: ''}], {dry_run: true}]");
    doc status = call(game, "config_status", "[]");
    assert_matches(status, "{ok: true, diagnostics: []}");
    assert_contains(json(at(status, "warnings")), "PGX.Flow.AI.Stray");
}

TEST(whole_floats_are_integers_anywhere_in_a_request) {
    struct peer *game = peer_with_config("# no rules");
    struct buffer request = {0};
    pack_array(&request, 4);
    pack_double(&request, 0);
    pack_double(&request, 4e9);
    pack_text(&request, "set");
    pack_yaml(&request, "[3.0, Idle, {frame: -9007199254740992.0}]");
    send_bytes(game, buffer_slice(&request));
    buffer_free(&request);
    assert_matches(next_reply(game), "[1, 4000000000, null, {code: success}]");
    doc event = at(call(game, "history", "[{limit: 1.0}]"), "events.0");
    assert_matches(event, "{channel: AI, frame: -9007199254740992}");
    assert_matches(call(game, "samples", text("[[%" PRId64 ".0]]", int_at(event, "time_us"))),
                   "{samples: [{seq: 1}]}");
    call_fails(game, "set", "[AI, A, {frame: 1.5}]", RPC_BAD_REQUEST);
    call_fails(game, "set", "[AI, A, {frame: 9007199254740994.0}]", RPC_BAD_REQUEST);
}

RUN_TESTS(CASE(a_connection_that_must_not_create_finds_an_instance_only_once_it_exists),
          CASE(an_empty_database_makes_even_its_default_instance_only_for_those_who_may),
          CASE(a_subscriber_learns_the_redirects_and_its_old_name_goes_on_matching),
          CASE(a_short_under_means_that_branch_in_each_selected_channel),
          CASE(states_that_a_strict_channel_lacks_are_named_and_logged_once),
          CASE(a_full_tag_taken_as_short_draws_a_warning_that_names_the_root),
          CASE(the_warnings_of_the_configuration_in_force_outlast_dry_runs_and_failures),
          CASE(whole_floats_are_integers_anywhere_in_a_request))
