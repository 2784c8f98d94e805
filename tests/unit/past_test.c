/* Questions about the past are answered under its own rules. */
#include "server/service/sessions/past_configs.h"
#include "tests/support/files.h"
#include "tests/support/story.h"

static const char *rules_to(const char *target) {
    return text("channels: {Global: {initial: Menu, rules: {Menu: {allow: %s}}}}", target);
}

static const char *moment_of(doc note) {
    return text("at: %" PRId64 ", at_time_us: %" PRId64, int_at(note, "seq"), int_at(note, "time_us"));
}

/* Three refusals after one event, each under another revision. */
static struct peer *refuse_thrice(void) {
    struct peer *game = peer_join(host_start("db"), false);
    static const char *const targets[] = {"One", "Two", "Three"};
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        host_pass(game->host, 1000);
        apply_yaml(game, rules_to(targets[i]));
        host_pass(game->host, 1000);
        call(game, "set", "[Global, Over]");
    }
    return game;
}

static void assert_each_has_its_rules(struct peer *game) {
    doc refusals = at(call(game, "refusals", "[]"), "refusals");
    assert_matches(refusals, "[{seq: 1}, {seq: 1}, {seq: 1}]");
    static const char *const targets[] = {"One", "Two", "Three"};
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        doc refusal = object_at(refusals, i);
        assert_matches(
            call(game, "status", text("[{%s}]", moment_of(refusal))),
            text("{seq: 1, config_revision: %zu, channels: [{elapsed_us: %" PRId64
                 "}, {}, {}, {}, {}, {}, {}, {}]}",
                 i + 1,
                 int_at(refusal, "time_us") - int_at(call(game, "history", "[]"), "events.0.time_us")));
        assert_matches(call(game, "status", text("[{at_time_us: %" PRId64 "}]", int_at(refusal, "time_us"))),
                       text("{config_revision: %zu}", i + 1));
        assert_matches(call(game, "allowed", text("[Global, {%s}]", moment_of(refusal))),
                       text("{allow: [PGX.Flow.Global.%s]}", targets[i]));
    }
}

TEST(refusals_after_one_event_each_lead_to_their_own_rules) {
    struct peer *game = refuse_thrice();
    assert_each_has_its_rules(game);
    host_pass(game->host, 1000);
    succeeds(game, "set", "[Global, Three]");
    assert_each_has_its_rules(restart_after(game, 1000));
}

TEST(a_recording_keeps_the_revisions_that_ruled_only_refusals) {
    call(refuse_thrice(), "export", text("[{path: '%s'}]", files_path("bug")));
    struct service_options options = {.store = {.path = "bug", .mode = STORE_READ_ONLY}};
    assert_each_has_its_rules(peer_join(host_start_with(options), false));
}

TEST(each_question_of_the_configuration_takes_a_revision) {
    struct peer *game = peer_with_game();
    static const char *const questions[][2] = {{"rules", "Global, {"},
                                               {"allowed", "Global, {"},
                                               {"graph", "Global, {"},
                                               {"graph", "Global, {format: parts, "},
                                               {"assets", "{"},
                                               {"resolve", "Pawn, {"},
                                               {"construct", "Character, {role: remote, "}};
    const char *then[COUNT_OF(questions)];
    for (size_t i = 0; i < COUNT_OF(questions); i++)
        then[i] = json(call(game, questions[i][0], text("[%s}]", questions[i][1])));
    apply_yaml(game, "channels: {Global: {states: [Other]}}");
    for (size_t i = 0; i < COUNT_OF(questions); i++) {
        const char *method = questions[i][0], *params = questions[i][1];
        assert_string_not_equal(json(call(game, method, text("[%srevision: 2}]", params))), then[i]);
        assert_string_equal(json(call(game, method, text("[%srevision: 1}]", params))), then[i]);
        assert_contains(call_fails(game, method, text("[%srevision: 3}]", params), RPC_NOT_FOUND),
                        "latest is 2");
    }
    assert_matches(call(game, "rules", "[Global, {revision: 0}]"), "{rules: []}");
    assert_matches(call(game, "construct", "[Pawn, {level: Sky, revision: 1}]"),
                   "{asset: Drone, origin: world}");
    call_fails(game, "construct", "[Pawn, {level: Sky}]", RPC_NOT_FOUND);
    call(game, "world_open", "[main]");
    call(game, "construct", "[Pawn, {world: main, revision: 2}]");
    call_fails(game, "construct", "[Pawn, {world: main, revision: 1}]", RPC_BAD_REQUEST);
    call_fails(game, "construct", "[Pawn, {world: main, level: Sky}]", RPC_BAD_REQUEST);
}

TEST(an_earlier_revision_has_its_own_warnings_and_timers) {
    struct peer *game = peer_with_config("channels: {AI: {initial: Wait, rules: {Wait: {allow: Run, timeout: "
                                         "{after: 5s, go: Run}}, Lost: {allow: Run}}}}");
    const char *warnings = json(at(call(game, "config_status", "[]"), "warnings"));
    assert_contains(warnings, "has no rule");
    int64_t start_us = int_at(call(game, "status", "[]"), "time_us");
    host_pass(game->host, 3 * SECOND_US);
    apply_yaml(game, "channels: {AI: {states: [Wait]}}");
    assert_matches(call(game, "config_status", "[]"), "{revision: 2, warnings: []}");
    assert_string_equal(json(at(call(game, "config_status", "[{revision: 1}]"), "warnings")), warnings);
    doc then = call(game, "status", text("[{at: 1, at_time_us: %" PRId64 "}]", start_us + 2 * SECOND_US));
    assert_matches(at(then, "channels.3"), "{timeout: {go: PGX.Flow.AI.Run, remaining_us: 3000000}}");
}

static void hold_task(struct config_task *task, void *held) {
    assert_null(*(struct config_task **)held);
    *(struct config_task **)held = task;
}

static void finish_task(struct host *host, struct config_task **held) {
    struct config_task *task = *held;
    assert_non_null(task);
    *held = NULL;
    config_task_run(task);
    config_task_return(task);
    host_pass(host, 0);
}

TEST(a_revision_is_loaded_once_on_the_other_thread_and_only_a_few_are_kept) {
    static struct config_task *held;
    struct host *host =
        host_start_with((struct service_options){.offload = hold_task, .offload_context = &held});
    struct peer *game = peer_join(host, false), *first = peer_join(host, false),
                *second = peer_join(host, false);
    for (int i = 1; i <= MOST_PAST_CONFIGS + 2; i++) apply_yaml(game, rules_to(text("S%d", i)));
    send_call(first, "rules", "[Global, {revision: 1}]");
    send_call(first, "get", "[Global]");
    send_call(second, "rules", "[Global, {revision: 1}]");
    succeeds(game, "set", "[UI, Hud]");
    assert_true(service_deadline(host->service) > host->now.steady_us);
    finish_task(host, &held);
    assert_null(held);
    assert_contains(json(next_reply(first)), "Global.S1");
    assert_contains(json(next_reply(first)), "Global.Menu");
    assert_contains(json(next_reply(second)), "Global.S1");
    for (int i = 2; i <= MOST_PAST_CONFIGS + 1; i++) {
        send_call(first, "rules", text("[Global, {revision: %d}]", i));
        finish_task(host, &held);
        assert_contains(json(next_reply(first)), text("Global.S%d", i));
    }
    assert_contains(json(call(game, "rules", "[Global, {revision: 2}]")), "Global.S2");

    /* The first was dropped. One who leaves while it is loaded again holds no one up. */
    send_call(first, "rules", "[Global, {revision: 1}]");
    send_call(second, "rules", "[Global, {revision: 1}]");
    peer_close(first);
    finish_task(host, &held);
    finish_task(host, &held);
    assert_contains(json(next_reply(second)), "Global.S1");
}

static struct peer *peer_in_dungeon(void) {
    struct peer *game = peer_join(host_start(NULL), false);
    apply_folder(game, source_path("tests/fixtures/dungeon"));
    return game;
}

TEST(a_blocked_state_has_the_words_of_its_refusal_then_and_later) {
    struct peer *game = peer_in_dungeon();
    succeeds(game, "set", "[Global, Cave]");
    int64_t seq = int_at(call(game, "set", "[AI, Hunting]"), "seq");
    doc refusal = call(game, "can_change", "[Global, Cave.Asleep]"), now = call(game, "allowed", "[Global]");
    assert_matches(now, "{blocked: [{state: PGX.Flow.Global.Credits, rule: ['flow.yaml:16']}, "
                        "{state: PGX.Flow.Global.Cave.Asleep, rule: ['flow.yaml:11']}]}");
    assert_string_equal(text_at(now, "blocked.1.message"), text_at(refusal, "message"));
    succeeds(game, "set", "[AI, Calm]");
    assert_contains(json(at(call(game, "allowed", "[Global]"), "states")), "Asleep");
    apply_yaml(game, "# no rules");
    succeeds(game, "set", "[Global, Elsewhere]");
    assert_string_equal(json(call(game, "allowed", text("[Global, {at: %" PRId64 "}]", seq))), json(now));
    assert_matches(call(game, "allowed", "[Global, {from: Town}]"), "{blocked: null}");
    call_fails(game, "allowed", "[Global, {at: 99}]", RPC_NOT_FOUND);
}

TEST(an_event_names_the_rule_that_made_it_under_the_revision_of_its_day) {
    struct peer *game = peer_with_config("channels:\n"
                                         "  Global:\n"
                                         "    rules:\n"
                                         "      '*': {sets: {Actors: On}}\n"
                                         "      Play.*: {sets: {UI: Hud, AI: Calm}}\n"
                                         "      Play.Boss: {sets: {AI: Angry}}\n"
                                         "  UI: {rules: {Hud: {sets: {AI: Angry}}}}\n"
                                         "  AI: {rules: {Angry: {timeout: {after: 1s, go: Calm}}}}\n");
    succeeds(game, "set", "[Global, Play.Boss]");
    host_pass(game->host, SECOND_US);
    apply_yaml(game, "channels: {UI: {rules: {Map: {sets: {AI: Angry}}}}}");
    succeeds(game, "set", "[UI, Map]");
    const char *boss = "{channel: Global, key: PGX.Flow.Global.Play.Boss, rule: ['flow.yaml:6']}",
               *play = "{channel: Global, key: 'PGX.Flow.Global.Play.*', rule: ['flow.yaml:5']}";
    const char *events = text(
        "{events: [{cause: null}, {cause: {key: '*'}}, {cause: %s}, {cause: {channel: UI, key: "
        "PGX.Flow.UI.Hud}}, "
        "{cause: %s}, {cause: %s}, {via: timeout, cause: {key: PGX.Flow.AI.Angry, rule: ['flow.yaml:8']}}, "
        "{cause: null}, {cause: {key: PGX.Flow.UI.Map}}]}",
        play, play, boss);
    assert_matches(call(game, "history", "[{explain: true}]"), events);
    assert_matches(call(game, "history", "[{explain: true, newest: true}]"), events);
    assert_matches(call(game, "history", "[{explain: true, channel: AI, after: 5, limit: 1}]"),
                   text("{more: true, events: [{cause: %s}]}", boss));
    assert_lacks(json(call(game, "history", "[]")), "cause");
    call_fails(game, "history", "[{explain: true, block: 1}]", RPC_BAD_REQUEST);
}

static const char *name_of(doc parts, int64_t id) {
    for (size_t i = 0; i < object_count(at(parts, "nodes")); i++)
        if (int_at(parts, text("nodes.%zu.id", i)) == id) return text("s%" PRId64, id);
    for (size_t i = 0; i < object_count(at(parts, "keys")); i++)
        if (int_at(parts, text("keys.%zu.id", i)) == id) return "any";
    STOP("No node or key has the id %" PRId64, id);
}

TEST(the_parts_of_a_graph_are_those_of_its_text) {
    struct peer *game = peer_in_dungeon();
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        doc parts = call(game, "graph", text("[%d, {format: parts}]", channel));
        const char *dot = text_at(call(game, "graph", text("[%d]", channel)), "text");
        const char *rest = strstr(dot, "start ->") ? strstr(dot, "start ->") + strlen("start ->") : dot;
        for (size_t i = 0; i < object_count(at(parts, "edges")); i++) {
            doc edge = object_at(at(parts, "edges"), i);
            rest = strstr(rest, text("\n  %s", name_of(parts, int_at(edge, "from"))));
            assert_non_null(rest);
            rest = strstr(rest, "-> ") + strlen("-> ");
            assert_string_equal(text("%.*s", (int)strcspn(rest, " ;"), rest),
                                name_of(parts, int_at(edge, "to")));
        }
        assert_lacks(rest, "->");
    }
    assert_matches(
        call(game, "graph", "[Actors, {format: parts}]"),
        "{nodes: [{state: Props.Torch, open: false, initial: false, notes: [set by Global]}, {open: true}], "
        "keys: [{branch: Props, notes: ['time stops while Global: Cave.Asleep']}], "
        "edges: [{push: false, after_us: 5400000000}]}");
}

TEST(a_skipped_component_says_what_it_needs) {
    assert_matches(call(peer_with_game(), "construct", "[Character, {role: remote, profile: desktop}]"),
                   "{skipped: [{capability: Platform.VR, client_only: null}, {client_only: true, capability: "
                   "null}, {server_only: true}]}");
}

RUN_TESTS(CASE(refusals_after_one_event_each_lead_to_their_own_rules),
          CASE(a_recording_keeps_the_revisions_that_ruled_only_refusals),
          CASE(each_question_of_the_configuration_takes_a_revision),
          CASE(an_earlier_revision_has_its_own_warnings_and_timers),
          CASE(a_revision_is_loaded_once_on_the_other_thread_and_only_a_few_are_kept),
          CASE(a_blocked_state_has_the_words_of_its_refusal_then_and_later),
          CASE(an_event_names_the_rule_that_made_it_under_the_revision_of_its_day),
          CASE(the_parts_of_a_graph_are_those_of_its_text), CASE(a_skipped_component_says_what_it_needs))
