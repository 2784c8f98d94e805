#include "tests/support/peer.h"

static struct peer *with(const char *construction) {
    return peer_with_config(text("construction: {%s}", construction));
}

TEST(every_cell_of_the_role_table_with_and_without_the_capability) {
    static const char *const roles[] = {"server", "owner", "remote", "host"};
    static const char *const rows[][2] = {{"", "yyyy"},
                                          {"client_only: true", "nyny"},
                                          {"server_only: true", "ynny"},
                                          {"client_only: true, server_only: true", "yyyy"}};
    for (size_t row = 0; row < COUNT_OF(rows); row++) {
        struct peer *game = with(text("slots: {Actor: {asset: A}}, assets: {A: {type: Actor, components: "
                                      "[{class: C, capability: Cap.VR, %s}]}}",
                                      rows[row][0]));
        for (size_t role = 0; role < COUNT_OF(roles); role++) {
            doc plan = call(game, "construct",
                            text("[Actor, {role: %s, capabilities: [cap.vr.Audio]}]", roles[role]));
            assert_matches(plan, rows[row][1][role] == 'y'
                                     ? "{inject: [{class: C, name: C}], skipped: []}"
                                     : "{inject: [], skipped: [{class: C, reason: role}]}");
            assert_int_equal(object_count(at(plan, "warnings")), row == 3);
            assert_matches(call(game, "construct",
                                text("[Actor, {role: %s, capabilities: [Cap, Cap.VRX]}]", roles[role])),
                           "{inject: [], skipped: [{reason: capability}]}");
        }
    }
}

TEST(a_component_is_skipped_for_the_first_reason_that_holds) {
    struct peer *game = peer_with_game();
    assert_matches(
        call(game, "construct", "[Character]"),
        "{inject: [{class: Health}, {}, {}, {class: Authority, name: Net}], missing_required: [Capsule]}");
    assert_matches(
        call(game, "construct",
             "[Character, {role: server, profile: desktop, has: [Capsule, Health, Haptics, Reticle]}]"),
        "{inject: [{name: Net}], skipped: [{reason: already_present}, {reason: capability}, {reason: role}], "
        "missing_required: []}");
    assert_matches(call(game, "construct", "[Character, {profile: headset}]"), "{skipped: []}");
    assert_matches(call(game, "construct", "[Character, {capabilities: []}]"),
                   "{skipped: [{class: Haptics}]}");
    game = with("classes: {Known: null}, assets: {A: {type: Actor, components: [{class: Known}, {class: "
                "Pawn}, {class: known, server_only: true}, {name: N}]}}");
    assert_matches(at(call(game, "construct", "[Actor, {asset: A, role: remote}]"), "skipped"),
                   "[{class: known, reason: invalid_class}, {name: N, reason: invalid_class}]");
    assert_int_equal(object_count(at(call(game, "construct", "[Actor, {asset: A}]"), "warnings")), 2);
}

TEST(each_type_has_its_own_fields_and_defaults) {
    static const char *const types[][3] = {
        {"Actor", "9",
         "components: [], required_components: [], system_configs: {}, granted_tags: [], save: false, "
         "save_domain: null, listen_flow: false"},
        {"GameMode", "15", "listen_flow: false, listen_level: true, listen_loading: true"},
        {"PlayerController", "12", "show_mouse_cursor: false"},
        {"GameState", "10", "initial_state_tags: []"},
        {"PlayerState", "10", "initial_player_tags: []"},
        {"Character", "12", "walk_speed: 600, run_speed: 1200"},
        {"Pawn", "10", "use_default_movement: true, listen_level: false"},
        {"HUD", "11", "layers: [], listen_flow: true, listen_level: true, listen_loading: true"}};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        doc fields = at(call(with(text("assets: {A: {type: %s}}", types[i][0])), "resolve",
                             text("[%s, {asset: A}]", types[i][0])),
                        "fields");
        assert_matches(fields, text("{%s}", types[i][2]));
        assert_string_equal(text("%u", (unsigned)fields->via.map.size), types[i][1]);
    }
    assert_matches(at(call(with("assets: {A: {type: HUD, layers: [{class: Map, tag: UI.Map}], "
                                "system_configs: {Audio: Loud}}}"),
                           "resolve", "[HUD, {asset: A}]"),
                      "fields"),
                   "{layers: [{class: Map, z_order: 0, tag: UI.Map}], system_configs: {Audio: Loud}}");
}

TEST(studio_types_extend_to_any_depth) {
    assert_matches(
        call(peer_with_game(), "resolve", "[Character]"),
        "{asset: Hero, type: Archmage, origin: project, class_source: native, class: HeroCharacter, "
        "fields: {school: Fire, spells: [Spark, 2], rank: 3, walk_speed: 450, run_speed: 1200}}");
    struct buffer types = {0};
    for (int i = 20000; i > 0; i--) buffer_printf(&types, "T%d: {extends: T%d},\n ", i, i - 1);
    struct peer *game = with(text("types: {%s T0: {extends: Pawn, fields: {m: {type: map, default: {a: "
                                  "[1.5]}}}}}, assets: {A: {type: T20000}}",
                                  buffer_text(&types)));
    assert_matches(call(game, "resolve", "[Pawn, {asset: A}]"), "{fields: {m: {a: [1.5]}}}");
    buffer_free(&types);
}

TEST(the_request_wins_over_the_world_and_the_world_over_the_project) {
    struct peer *game = peer_with_game(), *tool = peer_join(game->host, false);
    assert_matches(call(game, "construct", "[HUD]"),
                   "{asset: null, origin: none, inject: [], class_source: default}");
    call(game, "world_open", "[main, {level: Sky}]");
    assert_matches(call(game, "resolve", "[Pawn, {world: main}]"), "{asset: Drone, origin: world}");
    assert_matches(call(game, "resolve", "[Pawn, {world: main, asset: Walker}]"),
                   "{asset: Walker, origin: request}");
    call(tool, "world_override", "[main, Pawn, null]");
    assert_matches(call(game, "resolve", "[Pawn, {world: main}]"), "{asset: Walker, origin: project}");
    call(tool, "world_override", "[main, Pawn, Drone]");
    apply_yaml(game, "construction: {slots: {Pawn: {asset: Walker}}, assets: {Walker: {type: Pawn}}}");
    doc plan = call(game, "resolve", "[Pawn, {world: main}]");
    assert_matches(plan, "{origin: project}");
    assert_contains(text_at(plan, "warnings.0"), "Drone");
}

TEST(a_world_never_outlives_its_opener_or_its_level) {
    struct peer *game = peer_with_game(), *other = peer_join(game->host, false);
    call(game, "world_open", "[main, {level: Sky}]");
    call_fails(other, "world_open", "[main]", RPC_FORBIDDEN);
    call_fails(game, "world_open", "[main, {level: Sea}]", RPC_NOT_FOUND);
    call_fails(game, "world_override", "[main, Character, Drone]", RPC_BAD_REQUEST);
    call_fails(game, "world_override", "[main, Pawn, drone]", RPC_NOT_FOUND);
    call_fails(game, "construct", "[Pawn, {profile: phone}]", RPC_NOT_FOUND);
    assert_matches(call(other, "worlds", "[]"),
                   "{worlds: [{name: main, level: Sky, overrides: {Pawn: Drone}}]}");
    call(game, "world_open", "[main]");
    assert_matches(call(game, "resolve", "[Pawn, {world: main}]"), "{origin: project}");
    peer_close(game);
    call_fails(other, "resolve", "[Pawn, {world: main}]", RPC_NOT_FOUND);
}

TEST(each_validation_error_names_its_line_and_changes_nothing) {
    static const char *const cases[][2] = {
        {"assets: {A: {type: Pwan}}", "unknown type 'Pwan'. Did you mean 'Pawn'?"},
        {"slots: {Pawn: {asset: Nobody}}", "unknown asset"},
        {"levels: {L: {Pawn: Nobody}}", "unknown asset"},
        {"slots: {Hud: {}}", "Did you mean 'HUD'?"},
        {"types: {T: {extends: U}}", "unknown type"},
        {"assets: {A: {}}", "needs 'type'"},
        {"assets: {A: {type: Character, walk_sped: 1}}", "Did you mean 'walk_speed'?"},
        {"assets: {A: {type: Pawn, walk_speed: 1}}", "unknown field"},
        {"assets: {A: {type: Character, walk_speed: fast}}", "must be a number"},
        {"assets: {A: {type: Character, run_speed: -1}}", "negative"},
        {"assets: {A: {type: Actor, save: 3}}", "true or false"},
        {"assets: {A: {type: Actor, granted_tags: [a..b]}}", "not a tag"},
        {"types: {T: {extends: Actor, fields: {n: {type: int, default: 1.5}}}}", "whole number"},
        {"types: {T: {extends: Actor, fields: {n: {type: integer}}}}", "unknown value"},
        {"types: {T: {extends: Actor, fields: {n: {type: list}}}}, assets: {A: {type: T, n: 3}}",
         "must be a list"},
        {"types: {T: {extends: Actor, fields: {n: {type: tag, required: true}}}}, assets: {A: {type: T}}",
         "missing the required field 'n'"},
        {"slots: {HUD: {asset: A}}, assets: {A: {type: Pawn}}", "cannot fill the HUD slot"},
        {"levels: {L: {HUD: A}}, assets: {A: {type: Pawn}}", "cannot fill the HUD slot"},
        {"types: {T: {extends: U}, U: {extends: T}}", "cycle"},
        {"classes: {A: B, B: A}", "cycle"},
        {"slots: {Actor: {class_source: native}}", "no class source"},
        {"assets: {A: {type: Pawn}}}\n---\nconstruction: {assets: {A: {type: Pawn}}", "defined twice"},
        {"types: {Pawn: {extends: Actor}}", "defined twice"},
        {"types: {T: {extends: Character, fields: {walk_speed: {type: int}}}}", "defined twice"}};
    struct peer *game = peer_with_game();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        bool two_documents = strchr(cases[i][0], '\n');
        doc result = apply_yaml(game, text("#\nconstruction: {%s}", cases[i][0]));
        assert_matches(
            result,
            text("{ok: false, revision: 1, diagnostics: [{severity: error, file: flow.yaml, line: %d}]}",
                 two_documents ? 4 : 2));
        assert_contains(text_at(result, "diagnostics.0.message"), cases[i][1]);
    }
    assert_matches(call(game, "resolve", "[Character]"), "{asset: Hero}");
}

static void collect_log(enum log_level level, const char *message, void *log) {
    (void)level;
    *(const char **)log = text("%s%s\n", *(const char **)log, message);
}

TEST(each_warning_is_logged_on_apply_and_on_start_up_unless_validation_is_off) {
    static const char *const cases[][2] = {
        {"slots: {Pawn: {class_source: native}}", "but no class"},
        {"slots: {Pawn: {class_source: blueprint}}", "but no class"},
        {"slots: {Pawn: {class: C}}", "ignores"},
        {"assets: {A: {type: Actor, components: [{class: C, client_only: yes, server_only: yes}]}}",
         "both client_only and server_only"},
        {"classes: {D: null}, assets: {A: {type: Actor, components: [{class: C}]}}", "not among 'classes'"},
        {"assets: {A: {type: Actor, save: true}}", "no 'save_domain'"},
        {"classes: {Mine: Pawn}}\n---\nconstruction: {settings: {default_game_mode: Mine}",
         "does not descend from GameMode"}};
    const char *log = "";
    struct host *host = host_start_with(
        (struct service_options){.store.path = "db", .log = collect_log, .log_context = &log});
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct peer *game = peer_join(host, false);
        assert_matches(
            apply_yaml(game,
                       text("construction: {settings: {validate_on_startup: no}}\n---\nconstruction: {%s}",
                            cases[i][0])),
            "{ok: true, diagnostics: []}");
        log = "";
        assert_matches(apply_yaml(game, text("construction: {%s}", cases[i][0])),
                       "{ok: true, diagnostics: [{severity: warning}]}");
        assert_contains(log, cases[i][1]);
        peer_close(game);
        log = "";
        host_restart(host);
        assert_contains(log, cases[i][1]);
    }
    struct peer *game = peer_join(host, false);
    assert_matches(apply_yaml(game,
                              "construction: {classes: {Mine: Base, Base: GameMode}, settings: "
                              "{default_game_mode: Mine, verbose_log: true},\n"
                              " assets: {A: {type: Actor, components: [{class: Base, server_only: true}]}}}"),
                   "{diagnostics: []}");
    call(game, "construct", "[Actor, {asset: A, role: owner}]");
    assert_contains(log, "Actor resolves to A (origin request)\nconstruction: component Base for the role "
                         "owner: skipped, role");
}

TEST(a_restart_with_no_files_gives_the_same_plans_and_no_worlds) {
    struct host *host = host_start("db");
    struct peer *game = peer_join(host, false);
    apply_folder(game, GAME_CONFIG);
    call(game, "world_open", "[main]");
    const char *plan = json(call(game, "construct", "[Character, {role: owner}]"));
    peer_close(game);
    host_restart(host);
    game = peer_join(host, false);
    assert_string_equal(json(call(game, "construct", "[Character, {role: owner}]")), plan);
    assert_matches(call(game, "worlds", "[]"), "{worlds: []}");
}

RUN_TESTS(CASE(every_cell_of_the_role_table_with_and_without_the_capability),
          CASE(a_component_is_skipped_for_the_first_reason_that_holds),
          CASE(each_type_has_its_own_fields_and_defaults), CASE(studio_types_extend_to_any_depth),
          CASE(the_request_wins_over_the_world_and_the_world_over_the_project),
          CASE(a_world_never_outlives_its_opener_or_its_level),
          CASE(each_validation_error_names_its_line_and_changes_nothing),
          CASE(each_warning_is_logged_on_apply_and_on_start_up_unless_validation_is_off),
          CASE(a_restart_with_no_files_gives_the_same_plans_and_no_worlds))
