#include "proto/os/folder.h"
#include "server/config/config.h"
#include "server/config/models/keys.h"
#include "server/construction/types.h"
#include "tests/support/peer.h"

static const struct config *loaded;

static void free_config(void *config) {
    config_free(config);
}

/* Returns the diagnostics, one a line. */
static const char *check_folder(const char *folder) {
    struct config_files files = {0};
    struct diagnostics diagnostics = {0};
    struct buffer lines = {0};
    struct config *config = config_read_folder(folder_walk, folder, &files, &diagnostics, NULL)
                                ? config_load(&files, true, &diagnostics)
                                : NULL;
    for (size_t i = 0; i < diagnostics.items.count; i++) {
        diagnostic_format(diagnostics.items.items[i], NULL, &lines);
        buffer_add_char(&lines, '\n');
    }
    config_files_free(&files);
    diagnostics_free(&diagnostics);
    defer(free_config, config);
    loaded = config;
    buffer_text(&lines);
    defer(free, lines.data);
    return lines.data;
}

static const char *check_file(const char *name, slice content) {
    static int count;
    write_bytes(text("c%d/%s", ++count, name), content);
    return check_folder(text("c%d", count));
}

static const char *check(const char *yaml) {
    return check_file("a.yaml", slice_of(yaml));
}

static const char *check_global(const char *mapping) {
    return check(text("channels: {Global: {%s}}", mapping));
}

/* Latin-1 to UTF-16 with a byte-order mark and CRLF, as PowerShell writes it. */
static slice as_utf16(const char *latin, bool big_endian) {
    char *bytes = scratch_memory(4 * strlen(latin) + 2), *at = bytes + 2;
    bytes[big_endian] = (char)0xff;
    bytes[!big_endian] = (char)0xfe;
    for (; *latin; latin++, at += 2) {
        if (*latin == '\n') at[big_endian] = '\r', at += 2;
        at[big_endian] = *latin;
    }
    return (slice){bytes, (size_t)(at - bytes)};
}

TEST(a_file_means_the_same_however_it_was_saved) {
    const char *latin = "channels:\n  AI:\n    initial: Caf\xe9\n    rules:\n      Caf\xe9: {allow: "
                        "[Caf\xe9.Bar], revert: false}\n";
    const slice forms[] = {
        slice_of("channels:\n  AI:\n    initial: Café\n    rules:\n      Café: {allow: [Café.Bar], revert: "
                 "false}\n"),
        slice_of("\xef\xbb\xbf"
                 "channels:\r\n  AI:\r\n    initial: Café\r\n    rules:\r\n      Café: {allow: [Café.Bar], "
                 "revert: false}"),
        slice_of("channels:\r  AI:\r    initial: Café\r    rules:\r      Café: {allow: [Café.Bar], revert: "
                 "false}\r"),
        slice_of("# notes\n---\nChannels:\n\t\n  ai:\n\t# a comment\n    Initial: PGX.Flow.AI.Café  "
                 "\n---\nchannels:\n  AI:\n    rules:\n      pgx.flow.ai.café:\n        allow: café . Bar # "
                 "one\n        revert: OFF\n"),
        slice_of("channels:\n\u00a0\u00a0AI:\n    initial:\u00a0Café\u00a0\n    rules: {Café: {allow: "
                 "[Café.Bar],\u00a0revert: false}}"),
        as_utf16(latin, false),
        as_utf16(latin, true),
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        assert_lacks(check_file("Sub/Flow.YML", forms[i]), "error");
        const struct known_tag *initial = loaded->rules.channels[3].initial;
        assert_string_equal(initial->name.ptr, "PGX.Flow.AI.Café");
        assert_int_equal(initial->rule->revert, SETTING_FALSE);
        assert_int_equal(initial->rule->allow.tags.count, 1);
        assert_string_equal(((const struct known_tag *)initial->rule->allow.tags.items[0])->name.ptr,
                            "PGX.Flow.AI.Café.Bar");
    }
}

TEST(a_tag_is_always_text) {
    assert_string_equal(check_global("states: [On, No, 1, 1.10, null]"), "");
    static const char *const states[] = {"On", "No", "1", "1.10", "null"};
    for (size_t i = 0; i < COUNT_OF(states); i++)
        assert_true(rules_find(&loaded->rules, slice_of(text("PGX.Flow.Global.%s", states[i])))->listed);
}

TEST(each_mistake_has_its_place_and_its_remedy) {
    static const char *const cases[][3] = {
        {"channels:\n  AI:\n    rules:\n      A: {alow: [B]}\n",
         "a.yaml:4:11: error:", "Did you mean 'allow'?"},
        {"channels:\n  AI:\n    rules:\n      A: {}\n      A: {}\n",
         "a.yaml:5:7: error:", "line 4 has the same key"},
        {"channels:\n  AI:\n    rules:\n      A: {}\n      pgx.flow.ai.a: {}\n",
         "a.yaml:5:7: error:", "line 4 has the same key"},
        {"channels:\n\tAI: {}\n", "a.yaml:2:1: error:", "tabs cannot indent"},
        {"channels:\n  AI:\n    initial: Caf\xe9\n", "a.yaml:3:17: error:", "Save it as UTF-8"},
        {"", "a.yaml:1:1: error:", "empty"},
        {"```yaml\nchannels: {}\n```\n", "a.yaml:1:1: error:", "Markdown"},
        {"\xef\xbb\xbf \r\n", "a.yaml:1:1: error:", "empty"},
        {"channels:\n  Global:\n", "a.yaml:1:1: error:", "half-saved"},
        {"channels: {AI: {rules: {A: {deny: [PGX.Flow.UI.HUD]}}}}", "a.yaml:1:36: error:", "belongs to UI"},
        {"channels:\n  AI:\n    states: Idle, Run\n", "a.yaml:3:13: error:", "Write [Idle, Run]"},
        {"channels: {AI: {rules: {A: {terminal: true, allow: B}}}}", "a.yaml:1:29: error:", "beside 'allow'"},
        {"channels: {AI: {states: &s [A]}, UI: {states: *t}}", "a.yaml:1:47: error:", "no anchor"},
        {"channels:\n  AI:\n    rules:\n      *: {}\n", "a.yaml:4:", "\"*\" in quotes"},
        {"channels: {AI: {strict: maybe}}", "a.yaml:1:25: error:", "true or false"},
        {"channels: {AI: {initial: \"A\\0B\"}}", "a.yaml:1:26: error:", "NUL"},
        {"channels: {AI: {redirects: {A: B, B: C, C: A}}}", "a.yaml:1:29: error:", "cycle"},
        {"channels: {AI: {root: PGX.Flow.UI.Bots}}", "a.yaml:1:23: error:", "under the root of UI"},
        {"channels: {AI: {initial: A}}\n---\nchannels: {AI: {initial: B}}",
         "a.yaml:3:26: error:", "'A' at a.yaml:1"},
        {"channels: {AI: {rules: {A: {allow: [B.*]}}}}",
         "a.yaml:1:37: error:", "'Branch' covers all under it"},
        {"channels: {Camera: {}}", "a.yaml:1:12: error:", "Did you mean 'Cameras'?"},
        {"channels: {AI: {states: [A, B}}", "a.yaml:1:30: error:", "invalid YAML"},
        {"channels: {AI: {strict: on, states: [Paused], rules: {Paused: {deny: Pasued}}}}",
         "a.yaml:1:70: warning:", "Did you mean 'Paused'?"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *report = check(cases[i][0]);
        assert_contains(report, cases[i][1]);
        assert_contains(report, cases[i][2]);
    }
    assert_string_equal(check("# nothing yet\n"), "");
    assert_contains(check_file("a.yaml", (slice){"c\0h\0", 4}), "UTF-16 without a byte-order mark");
}

TEST(one_pass_reports_every_file_and_passes_over_hidden_ones) {
    write_file("c/.a.yaml.swp", "junk");
    write_file("c/.git/x.yaml", "junk");
    write_file("c/notes.txt", "junk");
    assert_contains(check_folder("c"), "there is no config file");
    write_file("c/a.yaml", "channels: [");
    write_file("c/deep/b.yaml", "channels: {AI: {strcit: true, states: [A..B]}}\nconstruction: {slot: {}}");
    const char *report = check_folder("c");
    static const char *const places[] = {"a.yaml:", "deep/b.yaml:1:17", "deep/b.yaml:1:40",
                                         "deep/b.yaml:2:16"};
    for (size_t i = 0; i < COUNT_OF(places); i++) assert_contains(report, places[i]);
}

TEST(an_unreal_tag_file_is_read_as_it_is) {
    const char *ini =
        "[/Script/GameplayTags.GameplayTagsSettings]\nImportTagsFromConfig=True\n"
        "+GameplayTagList=(Tag=\"PGX.Flow.AI.On Guard\",DevComment=\"Tag=\\\"No\\\", (or) not\")\n"
        "gameplaytaglist = (DevComment=\"x\", Tag=\"pgx.flow.ai. on guard\")\n"
        "+RestrictedGameplayTagList=(bAllowNonRestrictedChildren=False,Tag=\"Item.Key\")\n"
        "; +GameplayTagList=(Tag=\"Commented\")\n-GameplayTagList=(Tag=\"Removed\")\n"
        "+GameplayTagRedirects=(OldTagName=\"PGX.Flow.AI.Old\",NewTagName=\"PGX.Flow.AI.New\")\n"
        "+GameplayTagRedirects=(OldTagName=\"PGX.Flow.AI.Old\",NewTagName=\"PGX.Flow.AI.Later\")\n"
        "+GameplayTagList=(Tag=\"Cut short\n";
    for (int form = 0; form < 2; form++) {
        assert_string_equal(check_file("Tags.INI", form ? as_utf16(ini, false) : slice_of(ini)),
                            "Tags.INI:10:1: warning: this row cannot be read and is passed over. It should "
                            "have (Tag=\"A.B\").\n");
        const char *listed = "";
        for (size_t i = 0; i < loaded->rules.tags.count; i++) {
            const struct known_tag *tag = loaded->rules.tags.items[i];
            if (tag->listed) listed = text("%s%s;", listed, tag->name.ptr);
        }
        assert_string_equal(listed, "PGX.Flow.AI.On Guard;Item.Key;");
        assert_string_equal(rules_find(&loaded->rules, slice_of("PGX.Flow.AI.Old"))->redirect->name.ptr,
                            "PGX.Flow.AI.New");
    }
}

TEST(check_warns_of_what_the_rules_hide) {
    assert_contains(check_folder(GAME_CONFIG),
                    "flow.yaml:4:14: warning: Options is reachable from MainMenu and has no rule");
    assert_contains(check_global("initial: A, rules: {A: {allow: B}, B: {allow: A}, C: {allow: A}}"),
                    "C is unreachable");
    assert_contains(check_global("initial: A, rules: {A: {allow: B}, B: {allow: B}}"), "B is a dead end");
    assert_contains(check_global("initial: A, rules: {A: {allow: [B.X, C]}, '*': {deny: B}}"),
                    "A allows B.X, but a 'deny' vetoes all of it");
    assert_contains(check_global("rules: {A: {allow: []}}"), "an empty 'allow' allows every state");
    assert_contains(check_global("states: [Loading, Laoding]"), "Laoding is one typo apart from Loading");
    assert_string_equal(check_global("states: [Wave1, Wave2, Wave10, TeamA, TeamB, X.Loading, Y.Laoding]"),
                        "");
    assert_string_equal(check_global("initial: A, rules: {A: {allow: Game, deny: Game.End}, Game.*: {allow: "
                                     "Game}, Game: {}, Game.Play: {}, Game.End: {terminal: yes}}"),
                        "");
}

TEST(input_past_a_limit_is_refused_by_that_limit) {
    assert_lacks(check(text("%s%s", repeat("[", 16), repeat("]", 16))), "limit");
    assert_contains(check(repeat("[", 1000000)), "limit of 16 levels");
    assert_string_equal(check(repeat("#", LIMIT_CONFIG_BYTES)), "");
    assert_contains(check(repeat("#", LIMIT_CONFIG_BYTES + 1)), "limit of 8 MiB");
    assert_string_equal(check_file(text("%sa.yaml", repeat("d/", 16)), slice_of("#")), "");
    assert_contains(check_file(text("%sa.yaml", repeat("d/", 17)), slice_of("#")), "limit of 16 levels");
    for (int i = 0; i < LIMIT_CONFIG_FILES; i++) write_file(text("many/%d.yml", i), "#");
    assert_string_equal(check_folder("many"), "");
    write_file("many/more.yml", "#");
    assert_contains(check_folder("many"), "limit of 4096 files");
}

static void assert_same_words(doc listed, const char *const *words) {
    size_t count = 0;
    for (; words[count]; count++)
        if (object_is_array(listed))
            assert_string_equal(text_at(object_at(listed, count), ""), words[count]);
        else
            assert_non_null(object_get(listed, words[count]));
    assert_int_equal(object_is_map(listed) ? listed->via.map.size : object_count(listed), count);
}

TEST(the_json_schema_lists_exactly_the_loaders_keys) {
    doc schema = parse(read_file(source_path("schema/gameflow.schema.json")).ptr);
    const char *asset_keys[64] = {"type", "extends"};
    for (size_t i = 0; builtin_fields[i].name; i++) asset_keys[i + 2] = builtin_fields[i].name;
    const struct {
        const char *definition;
        const char *const *keys;
    } mappings[] = {{"channels", channel_words}, {"channel", channel_keys},     {"rule", rule_keys},
                    {"construction", part_keys}, {"settings", settings_keys},   {"slots", type_words},
                    {"slot", slot_keys},         {"studio_type", studio_keys},  {"field", declaration_keys},
                    {"asset", asset_keys},       {"component", component_keys}, {"layer", layer_keys},
                    {"timeout", timeout_keys}};
    assert_same_words(at(schema, "properties"), top_keys);
    for (size_t i = 0; i < COUNT_OF(mappings); i++)
        assert_same_words(at(schema, text("definitions.%s.properties", mappings[i].definition)),
                          mappings[i].keys);
    assert_same_words(at(schema, "definitions.slot.properties.class_source.enum"), class_source_words);
    assert_same_words(at(schema, "definitions.field.properties.type.enum"), value_kind_words);
}

RUN_TESTS(CASE(a_file_means_the_same_however_it_was_saved), CASE(a_tag_is_always_text),
          CASE(each_mistake_has_its_place_and_its_remedy),
          CASE(one_pass_reports_every_file_and_passes_over_hidden_ones),
          CASE(an_unreal_tag_file_is_read_as_it_is), CASE(check_warns_of_what_the_rules_hide),
          CASE(input_past_a_limit_is_refused_by_that_limit),
          CASE(the_json_schema_lists_exactly_the_loaders_keys))
