#include "tests/support/peer.h"

#define TYPES                                                                                                \
    "types: {Mage: {extends: Character, fields: {school: {type: string, required: true}, "                   \
    "stats: {type: map, default: {hp: 1, mp: 2}}}}, "                                                        \
    "Archmage: {extends: Mage, fields: {rank: {type: int, required: true}}}}"

static const char *config(const char *assets) {
    return text("construction: {" TYPES ",\nassets: {%s}}", assets);
}

static doc resolved(struct peer *game, const char *asset) {
    return call(game, "resolve", text("[Character, {asset: %s}]", asset));
}

static void assert_field(struct peer *game, const char *asset, const char *field, const char *expected) {
    assert_string_equal(json(at(resolved(game, asset), text("fields.%s", field))), json(parse(expected)));
}

static void assert_says_only(const char *assets, const char *severity, const char *message) {
    doc result = apply_yaml(peer_with_game(), config(assets));
    assert_matches(result, text("{diagnostics: [{severity: %s}]}", severity));
    assert_int_equal(object_count(at(result, "diagnostics")), 1);
    assert_contains(text_at(result, "diagnostics.0.message"), message);
}

TEST(an_asset_equals_one_that_is_written_out_and_keeps_its_place_in_the_list) {
    struct peer *game = peer_with_config(text(
        "construction: {assets: {C: {extends: B, type: Archmage, rank: 2}, B: {extends: A, run_speed: 7}}}"
        "\n---\n%s",
        config("A: {type: Mage, school: Ice, run_speed: 5, components: [{class: X}], "
               "required_components: [Y]}, Whole: {type: Archmage, rank: 2, school: Ice, run_speed: 7, "
               "components: [{class: X}], required_components: [Y]}")));
    assert_string_equal(json(at(resolved(game, "C"), "fields")), json(at(resolved(game, "Whole"), "fields")));
    assert_matches(call(game, "construct", "[Character, {asset: C}]"),
                   "{inject: [{class: X}], missing_required: [Y]}");
    assert_field(game, "A", "run_speed", "5.0");
    assert_matches(call(game, "assets", "[]"),
                   "{assets: [{name: C, type: Archmage}, {name: B, extends: A}, {name: A}, {name: Whole}]}");
    assert_matches(resolved(game, "C"), "{ancestors: [B, A]}");
    assert_matches(resolved(game, "B"), "{type: Mage, ancestors: [A]}");
    assert_null(strstr(json(resolved(game, "A")), "ancestors"));
}

TEST(maps_merge_and_lists_are_replaced_and_either_can_be_cleared) {
    struct peer *game = peer_with_config(
        config("A: {type: Mage, school: Ice, walk_speed: 5, stats: {hp: 9, resist: {fire: 1, ice: 2}}, "
               "granted_tags: [Red], system_configs: {Audio: Loud, Net: Fast}, components: [{class: X}]}, "
               "B: {extends: A, stats: {resist: {fire: null, acid: 3}}, granted_tags: [Blue], "
               "system_configs: {audio: Soft, Net: null, Input: Pad}}, "
               "Empty: {extends: A, stats: {}, components: []}, "
               "Reset: {extends: A, stats: null, walk_speed: null, components: null}, "
               "Later: {extends: Reset, stats: {mp: 5}, components: [{class: Y}]}"));
    assert_field(game, "B", "stats", "{hp: 9, resist: {ice: 2, acid: 3}}");
    assert_field(game, "B", "granted_tags", "[Blue]");
    assert_field(game, "B", "system_configs", "{Audio: Soft, Input: Pad}");
    assert_field(game, "A", "stats", "{hp: 9, resist: {fire: 1, ice: 2}}");
    assert_field(game, "Empty", "stats", "{}");
    assert_field(game, "Empty", "components", "[]");
    assert_field(game, "Reset", "walk_speed", "600.0");
    assert_field(game, "Later", "stats", "{hp: 1, mp: 5}");
    assert_matches(call(game, "construct", "[Character, {asset: Later}]"), "{inject: [{class: Y}]}");
}

TEST(components_are_changed_removed_and_added_by_name) {
    struct peer *game = peer_with_config(
        config("A: {type: Character, components: [{class: Health, server_only: true}, {class: Patrol}, "
               "{class: Haptics, capability: VR}]}, "
               "B: {extends: A, components: [{class: Rage}, {class: Haptics, capability: null}, "
               "{name: Patrol, remove: true}, {name: Health, class: Boss}]}, "
               "C: {extends: B, components: [{class: Health, server_only: false}]}"));
    assert_matches(call(game, "construct", "[Character, {asset: B, role: owner, capabilities: []}]"),
                   "{inject: [{class: Haptics}, {class: Rage}], skipped: [{class: Boss, reason: role}]}");
    assert_matches(at(resolved(game, "C"), "fields.components"),
                   "[{name: Health, class: Boss, server_only: false}, {name: Haptics}, {name: Rage}]");
    assert_matches(call(game, "construct", "[Character, {asset: A}]"),
                   "{inject: [{class: Health}, {class: Patrol}, {class: Haptics}]}");
}

TEST(each_mistake_is_one_error_however_many_assets_inherit_it) {
    static const char *const cases[][2] = {
        {"A: {extends: Herro}", "unknown asset 'Herro'. Did you mean 'Hero'?"},
        {"A: {extends: Hero}, Orc2: {extends: Orc1}", "unknown asset 'Orc1'. Define it"},
        {"A: {extends: Hero, components: [{class: Radio, name: Net}]}, "
         "D: {extends: A, components: [{class: Radio, remove: true}]}",
         "Did you mean 'Net'?"},
        {"A: {extends: Pawn}", "Write 'type: Pawn'"},
        {"A: {extends: [Hero]}", "the name of one asset"},
        {"A: {type: Pawn, extend: Hero}", "Did you mean 'extends'?"},
        {"A: {extends: null}", "needs 'type'"},
        {"A: {extends: A}", "cycle"},
        {"A: {extends: C}", "cycle"},
        {"A: {extends: Hero, type: Character}", "must be Mage or one that extends it"},
        {"A: {extends: Hero, type: Pawn}", "must be Mage or one that extends it"},
        {"A: {extends: Hero, type: Archmage}", "required field 'rank'"},
        {"A: {extends: Hero, school: null}", "required field 'school'"},
        {"A: {extends: Hero, walk_speed: fast}", "must be a number"},
        {"A: {type: Pawn, components: [7]}", "must be a component"},
        {"A: {type: Pawn, components: [{class: Health, remove: true}]}", "no inherited component"},
        {"A: {extends: Hero, components: [{name: Helth, remove: true}]}", "Did you mean 'Health'?"},
        {"A: {extends: Hero, components: [{name: Helth, client_only: true}]}", "Did you mean 'Health'?"},
        {"A: {extends: Hero, components: [{class: Health}, {class: Health}]}", "listed twice"},
        {"A: {extends: Hero, components: [{class: Gun, client_only: true}]}", "several components"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_says_only(
            text("B: {extends: A, components: [{class: New}]}, C: {extends: B}, %s, Hero: {type: "
                 "Mage, school: Ice, components: [{class: Health}, {class: Gun}, {class: Gun}]}",
                 cases[i][0]),
            "error", cases[i][1]);
}

TEST(a_warning_is_said_once_for_the_asset_that_causes_it) {
    static const char *const cases[][2] = {
        {"A: {type: Pawn, components: [{class: Radio, name: Net}]}, "
         "B: {extends: A, components: [{class: Radio, server_only: true}]}",
         "Write 'name: Net'"},
        {"A: {type: Pawn, save: true}, B: {extends: A, save: true}", "'A' has 'save'"},
        {"A: {type: Pawn, save: true, save_domain: D}, B: {extends: A, save_domain: null}", "'B' has 'save'"},
        {"A: {type: Pawn, components: [{class: X, client_only: true, server_only: true}]}, "
         "B: {extends: A, components: [{class: X}]}",
         "both client_only"},
        {"A: {type: Pawn, components: [{class: X, client_only: true}]}, "
         "B: {extends: A, components: [{class: X, server_only: true}]}",
         "both client_only"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_says_only(text("%s, C: {extends: B}", cases[i][0]), "warning", cases[i][1]);
}

static const char *chain(int ancestors) {
    struct buffer assets = {0};
    for (int i = ancestors; i > 0; i--) buffer_printf(&assets, "A%d: {extends: A%d},\n", i, i - 1);
    const char *whole = text("%s A0: {type: Mage, school: Ice}", buffer_text(&assets));
    buffer_free(&assets);
    return whole;
}

TEST(a_chain_has_at_most_32_ancestors) {
    assert_field(peer_with_config(config(chain(32))), "A32", "school", "Ice");
    assert_says_only(chain(10000), "error", "'A33' passes the limit of 32 ancestors");
}

TEST(inherited_values_count_against_the_size_limit) {
    struct buffer assets = {0};
    buffer_printf(&assets, "Big: {type: Mage, school: x%0*d}", 64 * 1024, 0);
    for (int i = 0; i < 1024; i++) buffer_printf(&assets, ",\nA%d: {extends: Big}", i);
    assert_says_only(buffer_text(&assets), "error", "the limit of 64 MiB");
    buffer_free(&assets);
}

TEST(a_type_may_descend_from_the_parents_at_any_distance) {
    struct buffer types = {0}, assets = {0};
    for (int i = 1; i <= 40; i++) {
        buffer_printf(&types, "T%d: {extends: T%d}, ", i, i - 1);
        buffer_printf(&assets, "P%d: {type: T%d}, ", i, i);
        for (int j = 1; j <= i; j++)
            buffer_printf(&assets, "C%d_%d: {extends: P%d, type: T%d},\n", i, j, j, i);
    }
    doc result = apply_yaml(
        peer_with_game(), text("construction: {types: {%s T0: {extends: Pawn}, Side: {extends: T6}}, assets: "
                               "{%s Bad: {extends: P7, type: Side}}}",
                               buffer_text(&types), buffer_text(&assets)));
    assert_matches(result, "{diagnostics: [{severity: error}]}");
    assert_contains(text_at(result, "diagnostics.0.message"), "'Bad' extends 'P7'");
    buffer_free(&assets);
    buffer_free(&types);
}

TEST(a_studio_field_named_extends_stays_a_field) {
    struct peer *game = peer_with_config(
        "construction: {types: {T: {extends: Character, fields: {extends: {type: string}}}}, assets: "
        "{A: {type: T, extends: A, walk_speed: 1}, B: {type: T, extends: A}, C: {extends: A}}}");
    assert_matches(resolved(game, "B"), "{fields: {extends: A, walk_speed: 600}}");
    assert_matches(resolved(game, "C"), "{type: T, fields: {extends: A, walk_speed: 1}}");
}

RUN_TESTS(CASE(an_asset_equals_one_that_is_written_out_and_keeps_its_place_in_the_list),
          CASE(maps_merge_and_lists_are_replaced_and_either_can_be_cleared),
          CASE(components_are_changed_removed_and_added_by_name),
          CASE(each_mistake_is_one_error_however_many_assets_inherit_it),
          CASE(a_warning_is_said_once_for_the_asset_that_causes_it), CASE(a_chain_has_at_most_32_ancestors),
          CASE(inherited_values_count_against_the_size_limit),
          CASE(a_type_may_descend_from_the_parents_at_any_distance),
          CASE(a_studio_field_named_extends_stays_a_field))
