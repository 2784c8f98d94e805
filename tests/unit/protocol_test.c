/* The table in proto/wire/protocol.c, against the service and the tools. */
#include "server/service/methods/methods.h"
#include "tests/support/files.h"
#include "tests/support/peer.h"
#include "tests/support/process.h"
#include "tests/support/set.h"

TEST(the_service_has_the_methods_of_the_table) {
    struct buffer *stated = set_new(), *served = set_new();
    for (const struct wire_method *row = wire_methods; row->name; row++) set_add(stated, row->name);
    for (const struct method *method = methods; method->name; method++) {
        set_add(served, method->name);
        if (method->traits & WRITES) assert_true(wire_method_is(slice_of(method->name), WIRE_WRITES));
    }
    assert_string_equal(set_only_in(stated, served, "not served"), "");
    assert_string_equal(set_only_in(served, stated, "not in the table"), "");
    for (size_t i = 0; methods[i].name; i++) assert_string_equal(methods[i].name, wire_methods[i].name);
}

static const char *complaint(const char *method, const char *message) {
    struct exchange exchange = {.wants_every_key = true};
    struct buffer request = {0}, reply = {0};
    struct fault fault = {0};
    pack_call(&request, 1, method, "[]");
    pack_yaml(&reply, message);
    for (size_t i = 0; i < request.len; i++) exchange_sent(&exchange, (slice){request.data + i, 1});
    int status = exchange_received(&exchange, buffer_slice(&reply), &fault);
    exchange_free(&exchange);
    buffer_free(&request);
    buffer_free(&reply);
    return text("%s", status ? fault.message : "none");
}

TEST(a_message_that_departs_from_the_table_is_caught) {
    static const char *const cases[][3] = {
        {"set", "[1, 1, null, {code: success, seq: 1}]", "none"},
        {"set", "[1, 1, null, {code: success, seq: 1, mood: 1}]", "set: 'result' has the unknown key 'mood'"},
        {"set", "[1, 1, null, {code: success, seq: one}]", "set: 'seq' has \"one\" in place of int"},
        {"set", "[1, 1, null, {code: success}]", "set: 'seq' has null in place of int"},
        {"graph", "[1, 1, null, {text: a, nodes: [{id: 1, state: 2}]}]",
         "graph: 'state' has 2 in place of text"},
        {"get", "[2, closing, [1]]", "closing: 'message' has 1 in place of text"},
        {"get", "[2, bye, []]", "The notification \"bye\" is unknown"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(complaint(cases[i][0], cases[i][1]), cases[i][2]);
}

static struct buffer *produced;

static void note_produced(const struct wire_key *key) {
    set_add(produced, key);
}

static void stop_noting(void *unused) {
    (void)unused;
    exchange_on_key = NULL;
}

/* With all that the test game lacks: redirects, a default game mode, and causes for warnings. */
static const char tour_config[] =
    "channels:\n"
    "  Global:\n"
    "    initial: Menu\n"
    "    rules: {Menu: {allow: [Play], deny: [Over], error_code: 7, description: Start here}}\n"
    "  UI: {strict: true, states: [HUD], redirects: {Overlay: HUD}}\n"
    "construction:\n"
    "  settings: {default_game_mode: Mine}\n"
    "  slots: {Pawn: {asset: Hero, class_source: native, class: HeroPawn}}\n"
    "  assets:\n"
    "    Sidekick: {extends: Hero}\n"
    "    Hero:\n"
    "      type: Pawn\n"
    "      required_components: [Capsule]\n"
    "      components: [{class: Both, client_only: true, server_only: true}, {class: Rumble, capability: "
    "Pad}]\n"
    "  profiles: {desktop: []}\n"
    "  levels: {Sky: {Pawn: Hero}}\n";

static void tour_the_methods(void) {
    static const char *const requests[][2] = {
        {"hello", "[{name: tour, instance: fresh}]"},
        {"subscribe", "[]"},
        {"subscription_change", "[1, {refusals: true, markers: true}]"},
        {"reset", "[{label: second, snapshot: true}]"},
        {"set", "[Global, Over, {frame: 1, snapshot: true}]"},
        {"set", "[AI, Idle, {frame: 2}]"},
        {"batch", "[parallel, [[AI, A], [AI, B]]]"},
        {"batch", "[sequential, [[Global, Over]]]"},
        {"replay", "[[{channel: AI, to: C, amends: {AI: PGX.Flow.AI.A}}]]"},
        {"history", "[]"},
        {"batch", "[parallel, [[Global, Over]], {frame: 3}]"},
        {"history", "[{block: 1}]"},
        {"refusals", "[]"},
        {"allowed", "[Global]"},
        {"rules", "[Global]"},
        {"allowed", "[UI]"},
        {"graph", "[Global]"},
        {"check_states", "[UI, [Missing]]"},
        {"samples", "[[0]]"},
        {"runs", "[]"},
        {"mark", "[here]"},
        {"markers", "[]"},
        {"revisions", "[]"},
        {"export", "[]"},
        {"export_read", "[]"},
        {"config_get", "[]"},
        {"config_apply", "[[{name: a.yaml, text: 'oops: 1'}], {dry_run: true}]"},
        {"construct", "[Pawn, {profile: desktop}]"},
        {"resolve", "[Pawn, {asset: Sidekick}]"},
        {"assets", "[]"},
        {"world_open", "[main, {level: Sky}]"},
        {"world_override", "[main, Pawn, Hero]"},
        {"construct", "[Pawn, {world: main, asset: Hero, profile: desktop, has: [Capsule], watch: true}]"},
        {"construct", "[Pawn, {capabilities: [Pad], has: [Both], watch: true}]"},
        {"worlds", "[]"},
        {"instances", "[]"},
        {"instances", "[{channels: [Global, AI], limit: 1}]"},
        {"will", "[[[Systems, Lost]], {id: tour}]"},
        {"clients", "[]"},
        {"statistics", "[]"},
        {"config_apply", "[[{name: a.ini, text: '+GameplayTagList=(Tag=Game.Phase.Menu)'}]]"},
        {"set", "[AI, Game.Phase.Menu]"},
        {"will", "[[[AI, Game.Phase.Menu]]]"},
    };
    struct peer *game = peer_with_config(tour_config);
    for (size_t i = 0; i < COUNT_OF(requests); i++) call(game, requests[i][0], requests[i][1]);
    call(game, "backup", text("['%s']", files_path("copy")));
}

static const char linked_config[] =
    "channels:\n"
    "  Global:\n"
    "    initial: Menu\n"
    "    rules:\n"
    "      '*': {always_allow: Quit, closed: false}\n"
    "      Play: {default: Play.On, requires: {UI: Hud}, excludes: {AI: Off}, sets: {UI: Hud}, stack: push}\n"
    "  AI:\n"
    "    initial: Wait\n"
    "    hold_while: {Global: Play}\n"
    "    rules: {Wait: {timeout: {after: 1000d, go: Run}}}\n";

/* Stacks, data and time, and a configuration that changes them. */
static void tour_the_details(void) {
    static const char *const requests[][2] = {
        {"rules", "[Global]"},
        {"rules", "[AI]"},
        {"set", "[UI, Main, {data: {page: 1}}]"},
        {"set", "[UI, Options, {push: true, data: {page: 2}}]"},
        {"set", "[UI, Options, {reenter: true, data: {page: 4}}]"},
        {"set", "[UI, Video, {push: true}]"},
        {"allowed", "[UI]"},
        {"back", "[UI]"},
        {"set", "[UI, Audio, {data: {page: 3}}]"},
        {"get", "[UI]"},
        {"set", "[Global, Play]"},
        {"status", "[]"},
        {"save", "[]"},
        {"config_apply", "[[{name: a.yaml, text: 'channels: {UI: {redirects: {Main: Home}}}'}]]"},
        {"history", "[]"},
    };
    struct peer *game = peer_with_config(linked_config);
    call(game, "status", "[]");
    game->host->now.wall_us += 2 * DAY_US;
    for (size_t i = 0; i < COUNT_OF(requests); i++) {
        game->host->now.steady_us += 1000;
        call(game, requests[i][0], requests[i][1]);
    }
    call(game, "config_apply", "[[{name: a.yaml, text: 'channels: {Global: {hold_while: {UI: Hud}}}'}]]");
    call(game, "history", "[]");
}

/* What one channel's rules do to another's, asked when they are no longer in force. */
static void tour_the_past(void) {
    static const char *const requests[][2] = {
        {"history", "[{explain: true}]"},
        {"graph", "[Global, {format: parts, revision: 1}]"},
        {"graph", "[Actors, {format: parts, revision: 1}]"},
        {"allowed", "[Global, {revision: 1}]"},
        {"revisions", "[]"},
    };
    struct peer *game = peer_join(host_start(NULL), false);
    apply_folder(game, source_path("tests/fixtures/dungeon"));
    call(game, "set", "[Global, Cave]");
    apply_yaml(game, "# no rules");
    for (size_t i = 0; i < COUNT_OF(requests); i++) call(game, requests[i][0], requests[i][1]);
}

/* A bad save in the daemon's folder, a subscriber that a pruning overtakes, and bytes that are no request. */
static void tour_the_mishaps(void) {
    struct peer *game = peer_with_config(tour_config), *slow = peer_join(game->host, false);
    struct config_files files = {0};
    struct diagnostics diagnostics = {0};
    config_files_add(&files, slice_of("flow.yaml"), slice_of("oops: 1"), &diagnostics);
    service_apply_config(game->host->service, &files, &diagnostics, game->host->now);
    diagnostics_free(&diagnostics);
    call(game, "status", "[]");
    call(game, "config_status", "[]");

    call(slow, "subscribe", "[{refusals: true}]");
    churn(game, 50000);
    for (int i = 0; i <= LIMIT_REFUSALS; i++) send_call(game, "set", text("[Global, Over%d]", i));
    for (int i = 0; i <= LIMIT_REFUSALS; i++) next_frame(game);
    call(game, "refusals", "[]");
    call(game, "prune", "[{keep_events: 1}]");
    call(game, "samples", "[[0]]");
    send_bytes(game, slice_of("\xc1"));
    await_closing(game);
    while (next_frame(slow).len) continue;
}

TEST(every_key_of_the_table_is_produced) {
    produced = set_new();
    exchange_on_key = note_produced;
    defer(stop_noting, NULL);
    tour_the_methods();
    tour_the_details();
    tour_the_past();
    tour_the_mishaps();
    const struct buffer *shapes = all_shapes();
    const char *unseen = "";
    for (size_t i = 0; i < SET_SIZE(shapes); i++) {
        const struct wire_type *shape = SET_ITEM(shapes, i);
        for (const struct wire_key *key = shape->keys; key->name; key++)
            if (!set_has(produced, key))
                unseen = text("%s'%s' of %s\n", unseen, key->name, shape->name ? shape->name : "a result");
    }
    for (const struct wire_method *row = wire_notifications; row->name; row++)
        for (const struct wire_key *key = row->arguments; key->name; key++)
            if (!set_has(produced, key))
                unseen = text("%s'%s' of the notification %s\n", unseen, key->name, row->name);
    if (*unseen) STOP("No request of this test produced:\n%s", unseen);
}

static struct buffer *names_of_keys(void) {
    struct buffer *names = set_new(), *shapes = all_shapes();
    for (size_t i = 0; i < SET_SIZE(shapes); i++) {
        const struct wire_type *shape = SET_ITEM(shapes, i);
        for (const struct wire_key *key = shape->keys; key->name; key++) set_add(names, key->name);
    }
    return names;
}

/* The words that a command prints, run in the checkout. */
static struct buffer *words_from(const char *command) {
    struct buffer *words = set_new();
    for (char **word = split(run(0, text("cd '%s' && %s", source_path("."), command)), "\n"); *word; word++)
        set_add(words, *word);
    return words;
}

TEST(the_tools_ask_only_for_keys_of_the_table) {
    POSIX_ONLY("it reads the sources with grep");
    /* The key in `gf_value_get(anything, "key")`, and in the tools' shorthands such as `INT_OF` and
     * `text_at`. Each round takes the innermost calls, and then removes them. An asset's `fields` are the
     * designer's own. */
    const struct buffer *asked = words_from(
        "code=$(find tools client -name '*.c' ! -path 'tools/bench/*' -exec cat {} +); for round in 1 2 3 4; "
        "do "
        "printf %s \"$code\" | grep -oE '(_get|_OF|_of|_at)\\([^()\"]*, \"[a-z_0-9]+\"\\)' | grep -v "
        "'(fields,' | cut -d'\"' -f2; "
        "code=$(printf %s \"$code\" | sed 's/([^()]*)//g'); done | sort -u");
    assert_true(set_has_text(asked, "seq"));
    /* The stream of tools/fleet has these of its own. */
    struct buffer *known = names_of_keys();
    for (char **key = split("blocks configs machine opening parcel", " "); *key; key++) set_add(known, *key);
    assert_string_equal(set_only_in(asked, known, "no such key"), "");
}

/* TypeScript's checker holds the page to these types. From LaidOut on, they are Graphviz's and the
 * inspector's own. */
TEST(the_inspectors_page_expects_only_keys_of_the_table) {
    POSIX_ONLY("it reads the sources with grep");
    const struct buffer *expected = words_from("sed '/bb?: string/,$d' tools/inspector/page/types.js | "
                                               "grep -oE '[a-z_0-9]+\\??:' | tr -d '?:' | sort -u");
    assert_true(set_has_text(expected, "missing_required"));
    assert_string_equal(set_only_in(expected, names_of_keys(), "no such key"), "");
}

RUN_TESTS(CASE(the_service_has_the_methods_of_the_table),
          CASE(a_message_that_departs_from_the_table_is_caught), CASE(every_key_of_the_table_is_produced),
          CASE(the_tools_ask_only_for_keys_of_the_table),
          CASE(the_inspectors_page_expects_only_keys_of_the_table))
