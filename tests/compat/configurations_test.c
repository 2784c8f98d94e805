/* A configuration that the release loaded still loads, and means the same. */
#include "tests/compat/release.h"

#define EVERY_KEY source_path("tests/compat/every-key")

struct both {
    struct peer *then, *today;
};

/* Returns the release's answer. */
static doc ask_both(struct both both, const char *method, const char *params) {
    doc then = call(both.then, method, params);
    assert_still_said(text("%s %s", method, params), then, call(both.today, method, params));
    return then;
}

/* From every declared state: where it may go, and the verdict on each state and on going back. */
static void compare_channel(struct both both, int channel) {
    ask_both(both, "rules", text("[%d]", channel));
    doc states = at(ask_both(both, "allowed", text("[%d, {from: ''}]", channel)), "states");
    for (size_t i = 0; i < object_count(states); i++) {
        const char *from = json(object_at(states, i));
        ask_both(both, "set", text("[%d, %s, {force: true}]", channel, from));
        ask_both(both, "allowed", text("[%d]", channel));
        ask_both(both, "can_revert", text("[%d]", channel));
        ask_both(both, "can_change", text("[%d, Undeclared]", channel));
        ask_both(both, "can_change", text("[%d, Retired]", channel));
        for (size_t j = 0; j < object_count(states); j++)
            ask_both(both, "can_change", text("[%d, %s]", channel, json(object_at(states, j))));
    }
}

static void compare_construction(struct both both) {
    static const char *const roles[] = {"host", "server", "owner", "remote"};
    doc catalog = ask_both(both, "assets", "[]");
    doc assets = at(catalog, "assets"), profiles = at(catalog, "profiles"), levels = at(catalog, "levels");
    for (size_t i = 0; i < object_count(assets); i++) {
        const char *type = json(at(object_at(assets, i), "type"));
        const char *asset = json(at(object_at(assets, i), "name"));
        ask_both(both, "resolve", text("[%s]", type));
        for (size_t j = 0; j < COUNT_OF(roles); j++)
            ask_both(both, "construct", text("[%s, {asset: %s, role: %s}]", type, asset, roles[j]));
        for (size_t j = 0; j < object_count(profiles); j++)
            ask_both(both, "construct",
                     text("[%s, {asset: %s, profile: %s}]", type, asset, json(object_at(profiles, j))));
        for (size_t j = 0; j < object_count(levels); j++) {
            ask_both(both, "world_open", text("[main, {level: %s}]", json(object_at(levels, j))));
            ask_both(both, "resolve", text("[%s, {world: main}]", type));
        }
    }
}

static void assert_means_the_same(const char *folder) {
    const char *config = text("--config '%s'", folder);
    assert_same_cli_answer(0, text("check '%s'", folder));
    assert_same_cli_answer(0, text("tags '%s'", folder));
    const char *header = run(0, text("gameflow codegen '%s'", folder));
    for (char **line = split(release_cli(text("codegen '%s'", folder)), "\n"); *line; line++)
        if (strstr(*line, "#define")) assert_contains(header, *line);

    release_daemon_start(config);
    process_await(process_start(text("exec gameflowd --socket today --db :memory: %s", config)), "ready\n");
    struct both both = {peer_connect("socket"), peer_connect("today")};
    for (int channel = 0; channel < 8; channel++) {
        const char *params = text("[%d]", channel);
        assert_still_said("the initial state", at(call(both.then, "get", params), "state"),
                          at(call(both.today, "get", params), "state"));
        compare_channel(both, channel);
    }
    compare_construction(both);
}

TEST(its_starter_means_the_same) {
    release_cli("init starter");
    assert_means_the_same("starter");
}

TEST(a_studio_field_named_extends_means_the_same) {
    run(0, "mkdir own");
    write_file("own/actors.yaml",
               "construction:\n"
               "  types: {Mod: {extends: Character, fields: {extends: {type: string}}}}\n"
               "  assets: {A: {type: Mod, extends: A, walk_speed: 1}, B: {type: Mod, extends: A}}\n");
    assert_means_the_same("own");
}

TEST(its_example_means_the_same) {
    assert_means_the_same(release_path("source/client/examples/config"));
}

TEST(its_test_game_means_the_same) {
    assert_means_the_same(release_path("source/tests/fixtures/game"));
}

/* Each key and each choice that a part of the JSON Schema names. */
static void assert_used(doc schema, const char *yaml) {
    doc keys = object_get(schema, "properties"), choices = object_get(schema, "enum");
    for (size_t i = 0; keys && i < keys->via.map.size; i++)
        assert_contains(yaml, text(" %.*s:", SLICE_ARG(object_text(&keys->via.map.ptr[i].key))));
    for (size_t i = 0; i < object_count(choices); i++)
        assert_contains(yaml, text(": %.*s", SLICE_ARG(object_text(object_at(choices, i)))));
    for (size_t i = 0; i < object_count(schema); i++) assert_used(object_at(schema, i), yaml);
    for (size_t i = 0; object_is_map(schema) && i < schema->via.map.size; i++)
        assert_used(&schema->via.map.ptr[i].val, yaml);
}

TEST(every_key_of_its_schema_means_the_same) {
    assert_used(parse(read_file(release_path("share/gameflow/gameflow.schema.json")).ptr),
                run(0, text("sed 's/^/ /; s/{/{ /g' '%s'/*.yaml", EVERY_KEY)));
    assert_means_the_same(EVERY_KEY);
}

RUN_TESTS(CASE(its_starter_means_the_same), CASE(a_studio_field_named_extends_means_the_same),
          CASE(its_example_means_the_same), CASE(its_test_game_means_the_same),
          CASE(every_key_of_its_schema_means_the_same))
