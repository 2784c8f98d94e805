#include "proto/os/folder.h"
#include "server/config/config.h"
#include "server/config/folder.h"
#include "tests/support/values.h"

/* The diagnostics, one a line. The configuration must load. */
static const char *check_folder(const char *folder) {
    struct config_files files = {0};
    struct diagnostics diagnostics = {0};
    struct buffer lines = {0};
    assert_true(config_read_folder(folder_walk, folder, &files, &diagnostics, NULL));
    config_free(config_load(&files, true, &diagnostics));
    for (size_t i = 0; i < diagnostics.items.count; i++) {
        diagnostic_format(diagnostics.items.items[i], NULL, &lines);
        buffer_add_char(&lines, '\n');
    }
    diagnostics_free(&diagnostics);
    const char *report = text("%s", buffer_text(&lines));
    buffer_free(&lines);
    assert_lacks(report, ": error: ");
    return report;
}

static const char *check(const char *yaml) {
    write_file("c/a.yaml", text("%s\n# a file of keys alone is not half-saved\n", yaml));
    return check_folder("c");
}

static const char *check_global(const char *mapping) {
    return check(text("channels: {Global: {%s}}", mapping));
}

static const char *check_construction(const char *mapping) {
    return check(text("construction: {%s}", mapping));
}

/* The value starts on line 9. */
static const char *check_deny(const char *value) {
    return check(text("channels:\n  Global:\n    rules:\n      Credits: {}\n      Shop: {}\n"
                      "      InGame.Paused: {}\n      Café: {}\n      Title:\n        deny: %s\n",
                      value));
}

static const char *check_asset(const char *fields) {
    return check(text("construction:\n  types:\n    Mine: {extends: HUD, fields: {list: {type: list}, map: "
                      "{type: map}, line: {type: string}}}\n  assets:\n    A:\n      type: Mine\n      %s\n",
                      fields));
}

struct example {
    const char *input, *warning; /* NULL if it is clean */
};

static void check_examples(const char *(*check_one)(const char *), const struct example *examples,
                           size_t count) {
    size_t wrong = 0;
    for (const struct example *example = examples; example < examples + count; example++) {
        const char *report = check_one(example->input);
        if (example->warning ? strstr(report, example->warning) && strstr(report, ": warning: ") : !*report)
            continue;
        print_error("%s\nshould give: %s\nbut gave: %s\n", example->input,
                    example->warning ? example->warning : "nothing", report);
        wrong++;
    }
    assert_int_equal(wrong, 0);
}

TEST(a_parent_that_is_a_way_round_its_children_draws_a_warning) {
    static const struct example examples[] = {
        {"initial: T, strict: on, rules: {T: {allow: M}, M.*: {deny: End}, M.Live: {allow: R}, R: {allow: "
         "End}, "
         "End: {terminal: on}}",
         "M itself can be set from T, and is a way round the rules of the states below it: it may go to End"},
        {"initial: T, strict: on, rules: {T: {allow: [M, End]}, M.A: {allow: T}, End: {terminal: on}}",
         "go to End"},
        {"initial: T, rules: {T: {deny: X}, M.A: {allow: T}}", "M itself can be set from T"},
        {"initial: T, rules: {T: {allow: M}, M.*: {allow: T}}", "it may go to any state"},
        {"rules: {T: {allow: M}, M.A: {terminal: on}}", "M itself"},
        {"initial: T, states: [M, M.A], rules: {T: {allow: M}, M.*: {deny: T}, '*': {error_code: 1}}",
         "M itself"},
        {"initial: M, states: [M.A], rules: {M.*: {deny: T}, T: {}, '*': {error_code: 1}}",
         "M itself can be set,"},
        {"initial: T, states: [M.A], rules: {T: {allow: M}, M.*: {revert: off}}", "it may revert"},
        {"initial: T, strict: on, rules: {T: {allow: M}, M: {}, M.N.A: {terminal: on}}", "M.N itself"},
        {"initial: T, strict: on, rules: {T: {allow: M, deny: M.Won}, M.Live: {allow: [M.Won, T]}, "
         "M.Won: {allow: End}, End: {terminal: on}}",
         "go to End"},
        {"initial: T, strict: on, rules: {T: {allow: M.A}, M.A: {allow: T}}", NULL},
        {"initial: T, strict: on, rules: {T: {allow: M}, M: {}, M.A: {terminal: on}}", NULL},
        {"initial: T, strict: on, rules: {T: {allow: M}, M.A: {allow: T}}", NULL},
        {"initial: T, rules: {T: {allow: M}, M.A: {allow: T}, M.B: {}}", NULL},
        {"initial: T, rules: {T: {allow: M}, M.A: {allow: T}, '*': {allow: T}}", NULL},
    };
    check_examples(check_global, examples, COUNT_OF(examples));
}

TEST(a_rule_that_serves_no_state_draws_a_warning) {
    static const struct example examples[] = {
        {"strict: on, rules: {M.*: {allow: F}, M.A: {allow: M.B}, M.B: {allow: F}, F: {allow: M.A}}",
         "the 'allow' of M.* serves no state: each, such as M.A,"},
        {"rules: {M.*: {allow: F}, M.A: {terminal: on}, F: {allow: M.A}}", "serves no named state"},
        {"strict: on, rules: {'*': {allow: A}, A: {allow: B}, B: {allow: A}}",
         "the 'allow' of * serves no state"},
        {"strict: on, rules: {A: {}, B: {}, A.*: {deny: B}}", "A.* serves no state"},
        {"rules: {M.*: {terminal: on}, M.A: {allow: F}, F: {allow: M.A}}",
         "the 'allow' of M.A has no effect"},
        {"strict: on, states: [A], redirects: {Old: Gone}", "'Gone' matches no declared state"},
        {"strict: on, states: [M.B], rules: {M.*: {allow: F}, M.A: {allow: M.B}, F: {allow: M.A}}", NULL},
        {"rules: {M.*: {allow: F}, F: {allow: M.A}}", NULL},
    };
    check_examples(check_global, examples, COUNT_OF(examples));
    const char *report = check_global("rules: {'*': {allow: A}, A: {allow: B}, B: {allow: A}}");
    assert_contains(report, "note: the 'allow' of * serves no named state");
    assert_lacks(report, "warning");
}

TEST(each_slip_in_a_list_of_states_draws_a_warning_that_names_its_cause) {
    static const struct example examples[] = {
        {"[Credits Shop]", "a.yaml:9:16: warning: 'Credits Shop' is one name, and a comma may be missing"},
        {"[Debug Cheats]", "comma may be missing"},
        {"\"Credits Shop\"", "comma may be missing"},
        {"Credits and Shop", "comma may be missing"},
        {"Credits/Shop", "comma may be missing"},
        {"Credits|Shop", "comma may be missing"},
        {"[Credits.Shop]", "comma may be missing"},
        {"[Credits. Shop]", "a dot joins"},
        {"[Credits; Shop]", "semicolon"},
        {"\n          Credits\n          Shop",
         "a.yaml:10:11: warning: 'Credits Shop' is one name, as YAML joins"},
        {"\n          - Credits\n            - Shop", "joins its lines"},
        {"[Credits\n          Shop]", "joins its lines"},
        {">-\n          Credits\n          Shop", "joins its lines"},
        {"\n          -Credits", "space after the dash"},
        {"\n          – Credits", "long dash"},
        {"\n          • Credits", "bullet"},
        {"[Co–op]", "typeset dash"},
        {"[“Credits”]", "curly quotes"},
        {"[‘Credits’]", "curly quotes"},
        {"[«Credits»]", "curly quotes"},
        {"[Credits，Shop]", "full-width"},
        {"[Credits、Shop]", "full-width"},
        {"［Credits］", "full-width"},
        {"InGame。Paused", "full-width"},
        {"[Credits,\u3000Shop]", "full-width space"},
        {"[Credits\u00a0Shop]", "U+00A0"},
        {"[Credits\u200b]", "U+200B"},
        {"[\"Cre\u00addits\"]", "U+00AD"},
        {"[Credits\u200d]", "U+200D"},
        {"Credits# not yet", "comment"},
        {"Credits#later", "comment"},
        {"Credits // not yet", "comment"},
        {"#Credits", "has no value"},
        {"Credits]", "without its partner"},
        {"(Credits)", "A list takes [ ]"},
        {"'[Credits]'", "remove the quotes"},
        {"null", "'null' is only a name here"},
        {"[NULL]", "only a name"},
        {"none", "only a name"},
        {"yes", "only a name"},
        {"all", "only a name"},
        {"[~]", "no value"},
        {"Paused", "does not cover InGame.Paused"},
        {"InGame/Paused", "does not cover InGame.Paused"},
        {"In_Game", "does not cover InGame"},
        {"Global.Credits", "does not cover Credits"},
        {"PGX.Flw.Global.Credits", "does not cover Credits"},
        {"\u0421redits", "mixes Latin letters"},
        {"\u0421redits", "it has U+0421 where that has 'C'"},
        {"Sh0p", "'Sh0p' looks like 'Shop' (a.yaml:5)"},
        {"Ｓｈｏｐ", "looks like 'Shop'"},
        {"Cafe\u0301", "encoded in pieces"},
        {"CAFÉ", "looks like 'Café'"},
        {"[Credits, Shop]", NULL},
        {"[credits, PGX.Flow.Global.SHOP, InGame, Debug] # why", NULL},
        {"[Credits,\n          Shop]", NULL},
        {">-\n          Credits", NULL},
        {"['Debug Cheats', 'null', 'A;B']", NULL},
        {"[]", NULL},
        {"~", NULL},
    };
    check_examples(check_deny, examples, COUNT_OF(examples));
}

TEST(every_place_in_a_channel_that_takes_a_tag_is_checked) {
    static const struct example examples[] = {
        {"root: “Game.Flow”", "curly"},
        {"root: null", "only a name"},
        {"initial: “A”", "curly"},
        {"initial: null", "only a name"},
        {"states: null", "only a name"},
        {"states: [A;B]", "semicolon"},
        {"initial: Idle, states: [Idle Run]", "comma may be missing"},
        {"states: [MainMenu InGame.Playing]", "comma may be missing"},
        {"redirects: {“Old”: New}", "curly"},
        {"redirects: {Old: ~}", "no value"},
        {"redirects: {Old: New, strict: true}", "'strict' is read as a state's name"},
        {"rules: {A: {allow: null}}", "'null' is only a name"},
        {"rules: {A: {}, B: {}, A B: {}}", "comma may be missing"},
        {"rules: {A: , deny: }", "'deny' is read as a state's name"},
        {"rules: {A:B}", "all one key"},
        {"rules: {M．＊: {}}", "full-width"},
        {"rules: {A: {description: Not yet deny:B}}", "has 'deny:' in it"},
        {"states: [Меню, меню]", "looks like"},
        {"states: [\uac00, \"\u1100\u1161\"]", "looks like"},
        {"states: [\u30ac, \"\u30ab\u3099\"]", "looks like"},
    };
    check_examples(check_global, examples, COUNT_OF(examples));
    assert_contains(
        check("channels:\n AI:\n  rules:\n   A:\n    description: >\n     Not yet\n     deny: [B]\n"),
        "a.yaml:5:18: warning: this description has 'deny:'");
    write_file("ini/Tags.ini", "+GameplayTagList=(Tag=\"PGX.Flow.AI.Idle\u200b\")\n");
    assert_contains(check_folder("ini"), "U+200B");
}

TEST(unusual_names_that_are_meant_draw_no_warning) {
    static const struct example examples[] = {
        {"initial: Main Menu, rules: {Main Menu: {allow: Game Over}, Game Over: {allow: Game}, Game: {}}",
         NULL},
        {"states: [Game, Game Over, On Guard, PvP Arena, Act 1 - Intro, Save/Load, R&D, Quest:Started]",
         NULL},
        {"states: [InGame.Boss Fight.Intro, InGame.Boss Fight.Outro]", NULL},
        {"states: [Co-op, C#, F#Minor, Room#2, -1, Floor-1, King’s Road, Level (Night), Straße, αTest]",
         NULL},
        {"states: [第一章, 第三章, ステージ１, メニュー, ジョン・ドウ, Меню.Start, Việt, 메뉴]", NULL},
        {"states: [می\u200cخواهم, 👩\u200d🚀, ❤\ufe0f]", NULL},
        {"initial: None, rules: {None: {allow: [On, Off]}, On: {allow: None}, Off: {allow: None}}", NULL},
        {"states: [null], initial: null", NULL},
        {"states: [Fresh], redirects: {Fr\u0435sh2: Fresh}", "mixes"},
        {"states: [Fresh], redirects: {'Fr\u0435sh': Fresh}", NULL},
        {"rules: {A: {description: 'We deny: nothing; “really”'}}", NULL},
    };
    check_examples(check_global, examples, COUNT_OF(examples));
}

TEST(each_slip_in_an_asset_draws_a_warning) {
    static const struct example examples[] = {
        {"granted_tags: [Status.Alive Team.Red]",
         "a.yaml:7:22: warning: 'Status.Alive Team.Red' is one name"},
        {"granted_tags: [Alive Red]\n      save_domain: Red", "comma may be missing"},
        {"granted_tags:\n        Alive\n        Red", "joins its lines"},
        {"granted_tags: [null]", "only a name"},
        {"granted_tags: [Team.Red, Team.R\u0435d]", "mixes"},
        {"granted_tags: [Été, été]", "looks like"},
        {"save_domain: false", "only a name"},
        {"required_components: [Capsule Mesh]", "comma may be missing"},
        {"required_components: [health]\n      components: [{class: Health}]", "looks like 'health'"},
        {"components: [{class: “Health”}]", "curly"},
        {"components: [{class: Health client_only:true}]", "the next key"},
        {"components:\n        - class: Health,", "has a comma"},
        {"components: [{class: Health.}]", "ends in punctuation"},
        {"components: [{class: A, name: B\u200b}]", "U+200B"},
        {"components: [{class: A, capability: none}]", "only a name"},
        {"layers: [{class: A, tag: UI；Top}]", "full-width"},
        {"main_widget_class: Main# the big one", "comment"},
        {"system_configs: {Audio:Loud}", "all one key"},
        {"system_configs: {Audio: A, audio: B}", "same tag"},
        {"system_configs:\n        Audio: Loud\n        save: true", "Check its indentation"},
        {"list: [1 2 3]", "comma may be missing"},
        {"list: [“Spark”]", "curly"},
        {"list:\n        - Spark\n          - Frost", "joins its lines"},
        {"map: {speed:3}", "all one key"},
        {"map: {inner: {speed: 1, Speed: 2}}", "looks like"},
        {"granted_tags: [Status.On Fire, team.red, None]\n      save_domain: Team.Red", NULL},
        {"required_components: ['Box Collider', Game::Health, List<int>]", NULL},
        {"main_widget_class: /Game/UI/W_Main.W_Main_C\n      system_configs: {A: res://my audio/a.tres}",
         NULL},
        {"components: [{class: Health, name: Health Bar, capability: null}]", NULL},
        {"list: [Fire ball, -1.5, 2024-01-02, “Halt” he said; twice, ~]\n      map: {x: 1, X: 2, url: a:b}",
         NULL},
        {"line: “Halt”; he said,\n        twice.", NULL},
    };
    check_examples(check_asset, examples, COUNT_OF(examples));
}

TEST(each_slip_in_a_definition_draws_a_warning) {
    static const struct example examples[] = {
        {"classes: {Health:Component}", "all one key"},
        {"classes: {Health Shield}", "comma may be missing"},
        {"classes: {Health: ~, Armour: health}", "'health' looks like 'Health'"},
        {"classes: {Mine: Gamemode}", "looks like 'GameMode' but"},
        {"classes: {Health: ~, profiles: }", "Check its indentation"},
        {"assets: {Hero: {type: Pawn}, hero: {type: Pawn}}", "looks like 'Hero'"},
        {"levels: {“Sky”: {}}", "curly"},
        {"profiles: {headset: [Platform.VR Input.Hands]}", "comma may be missing"},
        {"slots: {Pawn: {class_source: native, class: Mine;}}", "semicolon"},
        {"types: {T: {extends: Pawn, fields: {mana\u200b: {type: int}}}}", "U+200B"},
        {"types: {T: {extends: Pawn, fields: {team: {type: tag, default: “Red”}}}}", "curly"},
        {"classes: {Health, Hud: HUD, Game::Mode: GameMode}, levels: {Boss Room: {}}, profiles: {pc: ~}",
         NULL},
    };
    check_examples(check_construction, examples, COUNT_OF(examples));
}

static const char *check_capability(const char *capability) {
    return check_construction(
        text("profiles: {pc: [], headset: [Platform.VR.Hands]}, assets: {A: {type: Pawn, "
             "components: [{class: C, capability: %s}]}}",
             capability));
}

TEST(a_capability_that_no_profile_has_draws_a_warning) {
    static const struct example examples[] = {
        {"Platform.AR", "no profile has the capability 'Platform.AR'"},
        {"Platform.VR.Hnads", "Did you mean 'Platform.VR.Hands'?"},
        {"Platform.VR.Hands.Left", "no profile has"},
        {"Platform.VR.Hands", NULL},
        {"platform.vr", NULL},
    };
    check_examples(check_capability, examples, COUNT_OF(examples));
    assert_contains(check_construction("assets: {A: {type: Pawn, components: [{class: C, capability: VR}]}}"),
                    "note: there are no profiles");
}

/* 3,000 states whose branch vetoes 3,000 others, which only the last state leads to. */
static const char *check_many_vetoes(const char *each_rule) {
    struct buffer yaml = {0};
    buffer_add_text(&yaml, "channels:\n AI:\n  initial: M.S0\n  rules:\n   M: {terminal: on}\n   D: "
                           "{terminal: on}\n   M.*: {deny: [");
    for (int i = 0; i < 3000; i++) buffer_printf(&yaml, "D.T%d, ", i);
    buffer_add_text(&yaml, "]}\n");
    for (int i = 0; i < 3000; i++) buffer_printf(&yaml, "   M.S%d: %s\n   D.T%d: {}\n", i, each_rule, i);
    buffer_add_text(&yaml, "   Last: {}\n");
    write_file("c/a.yaml", buffer_text(&yaml));
    buffer_free(&yaml);
    return check_folder("c");
}

TEST(a_search_that_is_cut_short_says_so_and_claims_nothing) {
    assert_string_equal(check_many_vetoes("{error_code: 1}"), "");
    const char *report = check_many_vetoes("{deny: D.T0}");
    assert_contains(report, "note: AI has too many paths");
    assert_lacks(report, "warning");
}

TEST(the_json_schema_takes_no_null_where_that_would_name_a_state) {
    doc definitions = at(parse(read_file(source_path("schema/gameflow.schema.json")).ptr), "definitions");
    assert_matches(at(definitions, "tag.type"), "[string, number, boolean]");
    assert_matches(at(definitions, "tags.type"), "[array, string, number, boolean]");
    assert_lacks(json(at(definitions, "rule")), "optional_tag");
    assert_lacks(json(at(definitions, "channel")), "optional_tag");
}

RUN_TESTS(CASE(a_parent_that_is_a_way_round_its_children_draws_a_warning),
          CASE(a_rule_that_serves_no_state_draws_a_warning),
          CASE(each_slip_in_a_list_of_states_draws_a_warning_that_names_its_cause),
          CASE(every_place_in_a_channel_that_takes_a_tag_is_checked),
          CASE(unusual_names_that_are_meant_draw_no_warning), CASE(each_slip_in_an_asset_draws_a_warning),
          CASE(each_slip_in_a_definition_draws_a_warning),
          CASE(a_capability_that_no_profile_has_draws_a_warning),
          CASE(a_search_that_is_cut_short_says_so_and_claims_nothing),
          CASE(the_json_schema_takes_no_null_where_that_would_name_a_state))
