/* How config files are found and read: Unreal's files, unfinished merges, stray copies and YAML's aliases. */
#include "proto/os/folder.h"
#include "server/config/config.h"
#include "server/service/core/config_pack.h"
#include "tests/support/peer.h"

#define TAG_ROW(tag) "+GameplayTagList=(Tag=\"" tag "\",DevComment=\"\")\n"
#define REDIRECT_ROW(from, to) "+GameplayTagRedirects=(OldTagName=\"" from "\",NewTagName=\"" to "\")\n"
#define RULES(more) "channels: {AI: {rules: {Idle: {allow: [Run" more "]}, Run: {allow: [Idle]}, '*': {}}}}\n"

static const struct config *loaded;
static const char *folder;

static void free_config(void *config) {
    config_free(config);
}

static void new_folder(void) {
    static int count;
    folder = text("c%d", ++count);
}

static void put(const char *name, const char *content) {
    write_file(text("%s/%s", folder, name), content);
}

/* Returns the diagnostics, one a line. */
static const char *load(void) {
    struct config_files files = {0};
    struct diagnostics diagnostics = {0};
    struct buffer lines = {0};
    struct config *config = NULL;
    if (config_read_folder(folder_walk, folder, &files, &diagnostics, NULL))
        config = config_load(&files, true, &diagnostics);
    for (size_t i = 0; i < diagnostics.items.count; i++) {
        diagnostic_format(diagnostics.items.items[i], NULL, &lines);
        buffer_add_char(&lines, '\n');
    }
    const char *report = text("%s", buffer_text(&lines));
    buffer_free(&lines);
    config_files_free(&files);
    diagnostics_free(&diagnostics);
    defer(free_config, config);
    loaded = config;
    return report;
}

static const char *load_one(const char *name, const char *content) {
    new_folder();
    put(name, content);
    return load();
}

static const char *load_two(const char *name, const char *content, const char *other,
                            const char *other_content) {
    new_folder();
    put(name, content);
    put(other, other_content);
    return load();
}

static const struct known_tag *tag_named(const char *name) {
    const struct known_tag *tag = rules_find(&loaded->rules, slice_of(name));
    if (!tag) STOP("%s is not known", name);
    return tag;
}

static const char *allowed_from(const char *state) {
    const struct list *tags = &tag_named(state)->rule->allow.tags;
    const char *names = "";
    for (size_t i = 0; i < tags->count; i++)
        names = text("%s%s;", names, tag_leaf(((const struct known_tag *)tags->items[i])->name).ptr);
    return names;
}

static doc fields_of(const char *asset_name) {
    const struct asset *asset = shelf_find(&loaded->catalog.assets, slice_of(asset_name));
    assert_non_null(asset);
    struct buffer packed = {0};
    field_value_pack(&asset->fields, &packed);
    defer(free, packed.data);
    return decode(buffer_slice(&packed));
}

TEST(an_ini_file_without_tag_rows_is_passed_over_whatever_is_in_it) {
    const slice contents[] = {slice_of(""),
                              slice_of("\xef\xbb\xbf\r\n"),
                              slice_of("[A]\nName=Caf\xe9\n"),
                              {"\xff\xfe[\0\0\xd8]\0x", 9},
                              {"\0\0\0\1\2", 5},
                              slice_of("; " TAG_ROW("A") "GameplayTag=(TagName=\"B\")\n"),
                              slice_of(repeat("Key=Value\n", MIB))};
    new_folder();
    put("Tags.ini", TAG_ROW("A"));
    for (size_t i = 0; i < COUNT_OF(contents); i++) write_bytes(text("%s/%zu.ini", folder, i), contents[i]);
    put("Caf\xe9.ini", "[A]");
    for (int i = 0; i < LIMIT_CONFIG_FILES; i++) put(text("many/%d.ini", i), "");
    assert_string_equal(load(), "");
    assert_int_equal(loaded->files.items.count, 1);
}

TEST(tag_rows_are_never_passed_over_in_silence) {
    assert_string_equal(load_one("a.ini", text("%s%s", repeat(" ", 40000), "GameplayTagList=(Tag=Far)")), "");
    assert_true(tag_named("Far")->listed);
    assert_string_equal(load_one("a.ini", "; \xe9\r+GameplayTagList=(Tag=\"A\",DevComment=\"\xe9t\xe9\")"),
                        "");
    assert_true(tag_named("A")->listed);
    assert_contains(load_one("a.ini", "\n" TAG_ROW("Caf\xe9")), "a.ini:2:1: error: this tag is not UTF-8");
    assert_contains(load_one("a.ini", "\u00a0" TAG_ROW("A")), "a.ini:1:1: warning: this row is passed over");
    assert_contains(load_one("a.ini", "+GameplayTags=(Tag=\"A\")"), "a.ini:1:1: warning: rows with this key");
    assert_contains(load_one("a.ini", "+GameplayTagRedirects(OldTagName=A,NewTagName=B)"), "lacks the '='");
    assert_contains(load_one("a.ini", TAG_ROW("A") "-GameplayTagList=(Tag=\"A\")"), "a.ini:2:1: warning:");
    assert_string_equal(
        load_one("a.ini", "!GameplayTagList=ClearArray\n-GameplayTagList=(Tag=A)\n" TAG_ROW("A")), "");
    assert_contains(load_one("a.ini", repeat(TAG_ROW("A"), MIB / 4)), "limit of 8 MiB");

    const char *row = TAG_ROW("A");
    char *wide = scratch_memory(2 * strlen(row));
    for (size_t i = 0; row[i]; i++) wide[2 * i] = row[i];
    write_bytes(text("%s/a.ini", folder), (slice){wide, 2 * strlen(row)});
    assert_contains(load(), "UTF-16 without a byte-order mark");
}

TEST(a_folder_without_tags_loads_unless_all_of_it_is_blank) {
    assert_contains(load_two("a.ini", "[Server]\nKey=1", "b.ini", ""),
                    "configuration: note: there is no YAML");
    assert_contains(load_one("a.ini", " \n"), "error: there is no config file but empty .ini files");
    assert_contains(load_two("a.ini", "[Server]", "flow.yaml.txt", RULES("")), "flow.yaml.txt: warning:");
}

TEST(a_cycle_of_redirects_is_an_error_only_if_it_has_a_state) {
    const char *report = load_one("a.ini", TAG_ROW("Hop") TAG_ROW("Skip") REDIRECT_ROW("Jump", "Hop")
                                               REDIRECT_ROW("Hop", "Skip") REDIRECT_ROW("Skip", "Hop"));
    assert_contains(report, "warning: the redirects from Jump form a cycle outside every channel");
    assert_lacks(report, "error");
    assert_true(tag_named("Hop")->listed && tag_named("Skip")->listed);
    assert_ptr_equal(tag_named("Jump")->redirect, tag_named("Hop"));
    assert_contains(
        load_one("a.ini", REDIRECT_ROW("Hop", "PGX.Flow.AI.A") REDIRECT_ROW("PGX.Flow.AI.A", "Hop")),
        "error: the redirects from Hop form a cycle");
}

TEST(none_and_an_empty_name_are_no_tags) {
    assert_string_equal(load_one("a.ini", TAG_ROW("None") TAG_ROW("") TAG_ROW("Gone")
                                              TAG_ROW("PGX.Flow.AI.None") REDIRECT_ROW("None", "A")
                                                  REDIRECT_ROW("", "") REDIRECT_ROW("Gone", "none")),
                        "");
    assert_false(tag_named("None")->declared);
    assert_null(tag_named("None")->redirect);
    assert_true(tag_named("PGX.Flow.AI.None")->listed);

    const char *rows = REDIRECT_ROW("PGX.Flow.AI.Logo", "None") REDIRECT_ROW("PGX.Flow.AI.Intro", "");
    const char *report = load_one("a.ini", rows);
    assert_contains(report, "a.ini:1:1: warning: PGX.Flow.AI.Logo is redirected to no tag");
    assert_contains(report, "a.ini:2:1: warning: this row redirects PGX.Flow.AI.Intro to no tag");
    struct peer *peer = peer_join(host_start(NULL), false);
    assert_matches(apply_folder(peer, folder), "{ok: true}");
    assert_contains(text_at(call(peer, "set", "[AI, Logo]"), "message"), "'Logo' is deleted");
    assert_matches(call(peer, "set", "[AI, Intro]"), "{code: success}");
    assert_contains(load_two("a.ini", rows, "b.yaml", "channels: {AI: {initial: Logo}}"),
                    "'Logo' is deleted");
}

TEST(a_tag_table_draws_a_note_with_or_without_rows) {
    const char *table = "[Tags]\r\n+GameplayTagTableList=/Game/Tags.Tags\r\n",
               *note = "a.ini:2:1: note: tag tables";
    assert_contains(load_one("a.ini", table), note);
    assert_contains(load_one("a.ini", text("%s%s", table, TAG_ROW("A"))), note);
}

TEST(an_unfinished_merge_is_named_in_every_kind_of_file) {
    static const char *const marks[][3] = {{"<<<<<<< HEAD", "=======", ">>>>>>> topic"},
                                           {"<<<<<<< .mine", "||||||| .r1", ">>>>>>> .r2"},
                                           {">>>> ORIGINAL //depot/a#1", "==== THEIRS //depot/a#2", "<<<<"},
                                           {"=======", "", ""}};
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        const char *const *mark = marks[i];
        assert_contains(load_one("a.ini", text("[A]\n%s\n" TAG_ROW("A") "%s\n" TAG_ROW("B") "%s\n", mark[0],
                                               mark[1], mark[2])),
                        "a.ini:2:1: warning: the file has version control's conflict markers");
        assert_true(tag_named("A")->listed && tag_named("B")->listed);
        assert_contains(load_one("a.ini", text("[A]\n%s\nKey=1\n%s\n%s\n", mark[0], mark[1], mark[2])),
                        "a.ini:2:1: warning: the file has version control's conflict markers");
        assert_contains(load_one("a.yaml", text("channels:\n%s\n  AI: {}\n%s\n  UI: {}\n%s\n", mark[0],
                                                mark[1], mark[2])),
                        "a.yaml:2:1: error: the file has version control's conflict markers");
    }
    assert_contains(
        load_one("a.yaml", "channels: {AI: {states: [A,\n<<<<<<< HEAD\n B,\n=======\n C\n>>>>>>> topic\n]}}"),
        "a.yaml:2:1: warning: the file has version control's conflict markers");
    assert_string_equal(load_one("a.ini", "==========\n<<<<<<<< Menus >>>>>>>>\n======= UI\n" TAG_ROW("A")),
                        "");
}

TEST(a_copy_is_known_by_its_name_and_still_merged) {
    static const char *const names[] = {"flow - Copy",
                                        "flow - Copy (2)",
                                        "Copy of flow",
                                        "Copy (2) of flow",
                                        "flow (2)",
                                        "flow(1)",
                                        "flow - Kopie",
                                        "flow - Cópia",
                                        "flow — копия",
                                        "flow - コピー",
                                        "flow - 副本",
                                        "flow - 복사본",
                                        "flow copy",
                                        "flow copy 2",
                                        "flowのコピー",
                                        "flow (copy)",
                                        "flow (another copy)",
                                        "flow (3rd copy)",
                                        "flow (Desk's conflicted copy 2025-03-01)",
                                        "flow (Case Conflict)",
                                        "flow (copie en conflit de PC 2025-03-01)",
                                        "flow (In Konflikt stehende Kopie von PC 2025-03-01)",
                                        "flow-DESKTOP-4F7K2QA",
                                        "flow-Studio’s MacBook Pro",
                                        "flow.sync-conflict-20250301-101500-ABCDEFG",
                                        "flow (conflicted copy 2025-03-01 101500)",
                                        "flow_conflict-20250301-101500",
                                        "flow_BASE_4711",
                                        "flow_LOCAL_4711",
                                        "flow_REMOTE_4711",
                                        "flow_BACKUP_4711",
                                        "flow.yaml.mine",
                                        "flow.yaml.r12",
                                        "flow.yaml.merge-left.r3",
                                        "flow#3",
                                        "flow.theirs",
                                        "flow_old",
                                        "backup/flow"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *name = text("%s.yaml", names[i]);
        assert_contains(
            load_two("flow.yaml", RULES(""), name, "channels: {AI: {rules: {Idle: {allow: Fly}}}}"),
            text("%s: warning: by its name, this is a stray copy of flow.yaml.", name));
        assert_contains(allowed_from("PGX.Flow.AI.Idle"), "Fly;");
    }
    assert_contains(load_two("Tags/a.ini", TAG_ROW("A"), "Tags - Copy/a.ini", TAG_ROW("B")),
                    "copy of Tags/a.ini");
    assert_contains(load_one("flow_REMOTE_4711.yaml", RULES("")), "left by a sync or merge tool");
}

TEST(a_copy_is_known_by_its_content_under_any_name) {
    static const char *const names[] = {"flow 2.yaml", "flow-BUILDBOX.yaml", "flow - ቅጂ.yaml", "flow.yml",
                                        "spare/flow.yaml"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_contains(load_two("flow.yaml", RULES(""), names[i], RULES(", Fly")), "by what it repeats");
    assert_contains(load_two("flow.yaml", RULES(", Hide"), "untitled.yaml", "# other\n" RULES(", Fly, Hide")),
                    "untitled.yaml: warning: by what it repeats, this is a stray copy of flow.yaml");
    assert_contains(load_two("Tags.ini", TAG_ROW("A"), "Tags-BUILDBOX.ini", TAG_ROW("A")),
                    "copy of Tags.ini");
}

TEST(files_that_add_to_each_other_are_not_copies) {
    static const char *const names[] = {"flow 2",       "flow-old-town", "flow.local",           "flow_base",
                                        "flow_BASE_01", "flow (DLC)",    "flow_copy_protection", "copy",
                                        "dlc/flow",     "flow-desktop",  "act (Conflict 2)"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_lacks(load_two("flow.yaml", RULES(""), text("%s.yaml", names[i]),
                              "channels: {AI: {rules: {Idle: {allow: [Run, Fly]}, Fly: {allow: Idle}}}}"),
                     "stray");
    const char *rows = TAG_ROW("A") TAG_ROW("B") TAG_ROW("C") TAG_ROW("D");
    assert_string_equal(load_two("IOS/IOSGameplayTags.ini", rows, "Mac/MacGameplayTags.ini", rows), "");
}

TEST(aliases_and_merge_keys_read_as_yaml_has_them) {
    assert_lacks(load_one("a.yaml", "channels:\n  AI:\n    rules:\n"
                                    "      A: &a {allow: &exits [B, &c C], error_code: 0x1F}\n"
                                    "      B: &b {allow: A, error_code: -0o17, revert: false}\n"
                                    "      *c : {Allow: B, <<: *a}\n"
                                    "      D: &d {<<: [*b, *a]}\n"
                                    "      E: {<<: *d, error_code: 010}\n"
                                    "      F: {<<: {allow: A, error_code: 0b11}, allow: C}\n"
                                    "  UI: {rules: {Hud: {allow: *exits}}}\n"),
                 "error");
    static const struct {
        const char *state, *allowed;
        int code;
    } rules[] = {{"AI.A", "B;C;", 31}, {"AI.C", "B;", 31}, {"AI.D", "A;", -15},
                 {"AI.E", "A;", 10},   {"AI.F", "C;", 3},  {"UI.Hud", "B;C;", 0}};
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        const char *state = text("PGX.Flow.%s", rules[i].state);
        assert_string_equal(allowed_from(state), rules[i].allowed);
        assert_int_equal(tag_named(state)->rule->error_code, rules[i].code);
    }
    assert_int_equal(tag_named("PGX.Flow.AI.E")->rule->revert, SETTING_FALSE);
    assert_string_equal(load_one("a.yaml",
                                 "construction: {assets: {A: &a {type: Character, walk_speed: 0x10, "
                                 "run_speed: 2}, B: {run_speed: 3, <<: *a}}}"),
                        "");
    assert_matches(fields_of("B"), "{walk_speed: 16.0, run_speed: 3.0}");
}

TEST(where_any_text_will_do_a_based_number_and_a_merge_key_without_an_alias_are_text) {
    const char *report =
        load_one("a.yaml", "construction:\n  types: {T: {extends: Actor, fields: {m: {type: map}}}}\n"
                           "  assets: {A: {type: T, m: {id: 0x1F, <<: {x: 1}}}}\n"
                           "channels: {AI: {states: [0x1F], rules: {<<: {}}}}\n");
    assert_lacks(report, "error");
    assert_contains(report, "0x1F is text. Write 31");
    assert_contains(report, "a.yaml:3:39: warning: here '<<' merges only aliases");
    assert_contains(report, "a.yaml:4:41: warning: here '<<' merges only aliases");
    assert_matches(fields_of("A"), "{m: {id: '0x1F', '<<': {x: 1}}}");
    assert_true(tag_named("PGX.Flow.AI.0x1F")->listed && tag_named("PGX.Flow.AI.<<")->listed);
}

TEST(a_wrong_alias_is_refused_with_its_cause) {
    static const char *const cases[][2] = {
        {"channels: &c {AI: *c}", "1:19: error: the alias *c is inside the value"},
        {"channels: &c {<<: *c}", "inside the value"},
        {"channels: &c {AI: {}}\n---\nchannels: *c", "3:11: error: the alias *c has no anchor"},
        {"channels: {AI: {states: &s [A], <<: *s}}", "merges only mappings"},
        {"channels: {AI: {states: &s [A], *s : 1}}", "a key must be plain text"},
        {"channels: {AI: {rules: {A: {error_code: 0x8000000000000000}}}}", "a whole number"},
        {"a: &a [[[[[[[[1]]]]]]]]\nb: [[[[[[[[*a]]]]]]]]", "limit of 16 levels"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(load_one("a.yaml", cases[i][0]), cases[i][1]);
    const char *report = load_one("a.yaml", "channels: {AI: &a {strict: 3}, UI: *a, Actors: *a}");
    assert_null(strstr(strstr(report, "true or false") + 1, "true or false"));
}

TEST(what_aliases_expand_to_is_limited_over_all_files) {
    const char *nested = "a0: &a0 [x]\n";
    for (int i = 1; i < 12; i++)
        nested = text("%sa%d: &a%d [%s]\n", nested, i, i, repeat(text("*a%d,", i - 1), 9));
    assert_contains(load_one("a.yaml", nested), "limit of 1,000,000 values");
    const char *half = text("channels: {AI: {rules: {A: {description: &d %s}, B: {description: *d}, C: "
                            "{description: *d}, D: {description: *d}, E: {description: *d}}}}",
                            repeat("x", MIB));
    assert_lacks(load_two("a.yaml", half, "b.yaml", half), "error");
    put("c.yaml", half);
    assert_contains(load(), "limit of 8 MiB of text");
}

TEST(an_unknown_name_that_only_looks_right_is_explained) {
    assert_contains(load_one("a.yaml", "construction: {assets: {A: {type: Ｐａｗｎ}}}"), "full-width");
    assert_contains(load_one("a.yaml", "channels: {AI: {ｓｔｒｉｃｔ: true}}"), "full-width");
    assert_contains(load_one("a.yaml", "channels: {AI: {strict\u200b: true}}"), "invisible character");
}

RUN_TESTS(CASE(an_unknown_name_that_only_looks_right_is_explained),
          CASE(an_ini_file_without_tag_rows_is_passed_over_whatever_is_in_it),
          CASE(tag_rows_are_never_passed_over_in_silence),
          CASE(a_folder_without_tags_loads_unless_all_of_it_is_blank),
          CASE(a_cycle_of_redirects_is_an_error_only_if_it_has_a_state),
          CASE(none_and_an_empty_name_are_no_tags), CASE(a_tag_table_draws_a_note_with_or_without_rows),
          CASE(an_unfinished_merge_is_named_in_every_kind_of_file),
          CASE(a_copy_is_known_by_its_name_and_still_merged),
          CASE(a_copy_is_known_by_its_content_under_any_name),
          CASE(files_that_add_to_each_other_are_not_copies),
          CASE(aliases_and_merge_keys_read_as_yaml_has_them),
          CASE(where_any_text_will_do_a_based_number_and_a_merge_key_without_an_alias_are_text),
          CASE(a_wrong_alias_is_refused_with_its_cause),
          CASE(what_aliases_expand_to_is_limited_over_all_files))
