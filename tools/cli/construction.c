/* resolve, construct, assets and world. */
#include "tools/cli/commands.h"
#include "tools/cli/moment.h"
#include "tools/cli/terminal.h"
#include <stdio.h>
#include <stdlib.h>

#define LEVEL_WORLD "level"

static const char *meaning(slice word) {
    static const char *const meanings[][2] = {
        {"request", "the request named it"},
        {"world", "the world's override wins over the project's slot"},
        {"project", "the project's slot, as no request or world overrides it"},
        {"none", "no request, world or project slot gives one"},
        {"invalid_class", "its class is empty or not among 'classes'"},
        {"capability", "the platform lacks its capability"},
        {"role", "it is not for this network role"},
        {"already_present", "the actor has it already"},
    };
    for (size_t i = 0; i < COUNT_OF(meanings); i++)
        if (slice_is(word, meanings[i][0])) return meanings[i][1];
    return "";
}

static void add_field(struct grid *grid, const char *name, const gf_value *value) {
    char *json = NULL;
    slice text = answer_text(value);
    if (gf_value_type_of(value) != GF_STRING) {
        json = must_have(gf_value_json(value));
        text = slice_of(json);
    }
    grid_cell(grid, STYLE_DIM, "  %s", name);
    if (gf_value_type_of(value) == GF_NIL || slice_is(text, "[]") || slice_is(text, "{}"))
        grid_text(grid, STYLE_DIM, slice_of("-"));
    else
        grid_text(grid, STYLE_PLAIN, text);
    free(json);
}

static void add_fields(struct grid *grid, const gf_value *fields, bool with_components) {
    for (size_t i = 0; i < gf_value_count(fields); i++) {
        const char *name = gf_value_key(fields, i);
        if (with_components || strcmp(name, "components") != 0) add_field(grid, name, gf_value_at(fields, i));
    }
}

static void add_components(struct grid *grid, const char *label, int style, const gf_value *components) {
    EACH_ITEM (component, components) {
        slice class_name = TEXT_OF(component, "class"), name = TEXT_OF(component, "name"),
              reason = TEXT_OF(component, "reason");
        struct buffer text = {0};
        buffer_add_slice(&text, class_name);
        if (!slice_equal(name, class_name)) buffer_printf(&text, " as %.*s", SLICE_ARG(name));
        if (reason.len) buffer_printf(&text, " (%.*s: %s)", SLICE_ARG(reason), meaning(reason));
        if (gf_value_get(component, "capability"))
            buffer_printf(&text, ", needs %.*s", SLICE_ARG(TEXT_OF(component, "capability")));
        if (BOOL_OF(component, "client_only")) buffer_add_text(&text, ", client_only");
        if (BOOL_OF(component, "server_only")) buffer_add_text(&text, ", server_only");
        grid_cell(grid, style, "%s", label);
        grid_text(grid, STYLE_PLAIN, buffer_slice(&text));
        buffer_free(&text);
    }
}

static void add_each(struct grid *grid, const char *label, int style, const gf_value *texts,
                     const char *suffix) {
    EACH_ITEM (text, texts) {
        grid_cell(grid, style, "%s", label);
        grid_cell(grid, STYLE_PLAIN, "%.*s%s", SLICE_ARG(answer_text(text)), suffix);
    }
}

static void print_plan(const gf_value *plan) {
    slice origin = TEXT_OF(plan, "origin"), class_name = TEXT_OF(plan, "class");
    struct grid grid = grid_begin("\t", false);
    grid_cell(&grid, STYLE_DIM, "asset");
    if (gf_value_get(plan, "asset"))
        grid_cell(&grid, STYLE_BOLD, "%.*s (%.*s)", SLICE_ARG(TEXT_OF(plan, "asset")),
                  SLICE_ARG(TEXT_OF(plan, "type")));
    else
        grid_cell(&grid, STYLE_DIM, "-");
    if (gf_value_get(plan, "ancestors")) {
        grid_cell(&grid, STYLE_DIM, "extends");
        grid_cell(&grid, STYLE_PLAIN, "%s", joined(gf_value_get(plan, "ancestors"), NO_SLICE));
    }
    grid_cell(&grid, STYLE_DIM, "origin");
    grid_cell(&grid, STYLE_PLAIN, "%.*s: %s", SLICE_ARG(origin), meaning(origin));
    if (gf_value_get(plan, "class_source")) {
        grid_cell(&grid, STYLE_DIM, "class");
        grid_cell(&grid, STYLE_PLAIN, "%.*s (%.*s)", SLICE_ARG(class_name.len ? class_name : slice_of("-")),
                  SLICE_ARG(TEXT_OF(plan, "class_source")));
    }
    add_components(&grid, "injected", STYLE_GOOD, gf_value_get(plan, "inject"));
    add_components(&grid, "skipped", STYLE_WARNING, gf_value_get(plan, "skipped"));
    add_each(&grid, "missing", STYLE_BAD, gf_value_get(plan, "missing_required"),
             " (required, and not in --has)");
    add_each(&grid, "warning", STYLE_WARNING, gf_value_get(plan, "warnings"), "");
    if (gf_value_get(plan, "fields")) grid_note(&grid, STYLE_DIM, "fields");
    grid_end(&grid);
    grid = grid_begin("\t", false);
    add_fields(&grid, gf_value_get(plan, "fields"), !gf_value_get(plan, "inject"));
    grid_end(&grid);
}

/* A base type in any case, unless the configuration has a type that is spelt just so. */
static const char *type_argument(gf_client *client, const char *text) {
    for (const char *const *word = type_words; *word; word++) {
        if (strcasecmp(text, *word) != 0 || strcmp(text, *word) == 0) continue;
        if (gf_resolve(client, text, NULL, NULL, NULL) != GF_OK) return *word;
    }
    return text;
}

/* The world is opened on a stand-in, so that a file, the read-only token or version 0.1.0 will do, and no
 * game sees it. */
static gf_client *session_with_level(const struct cli *cli) {
    gf_client *client = session_stand_in(cli, session_for_server(cli));
    gf_builder *params = new_builder();
    gf_build_string(params, LEVEL_WORLD);
    gf_build_map(params);
    forward_text(cli, FLAG_level, params);
    ask_with_options(client, "world_open", params);
    return client;
}

static int show_plan(const struct cli *cli, const char *method) {
    if (FLAG(cli, world) && FLAG(cli, level)) fail(STATUS_USAGE, "Give --world or --level, not both.");
    bool opens_world = FLAG(cli, level) && !FLAG(cli, revision);
    gf_client *client = opens_world ? session_with_level(cli) : session_for_reading(cli);
    const char *type = type_argument(client, cli->arguments[0]);
    gf_builder *params = new_builder();
    gf_build_string(params, type);
    gf_build_map(params);
    forward_text(cli, FLAG_world, params);
    if (opens_world)
        entry_text(params, "world", LEVEL_WORLD);
    else
        forward_text(cli, FLAG_level, params);
    forward_revision(cli, client, params);
    forward_text(cli, FLAG_asset, params);
    int role = flag_word(cli, FLAG_role, role_words);
    if (role >= 0)
        entry_text(params, "role", role_words[role]);
    else
        forward_text(cli, FLAG_role, params);
    forward_text(cli, FLAG_profile, params);
    forward_list(cli, FLAG_capabilities, params);
    forward_list(cli, FLAG_has, params);
    const gf_value *plan = ask_with_options(client, method, params);
    if (!answer_in_json(cli, plan)) print_plan(plan);
    return STATUS_DONE;
}

int command_resolve(const struct cli *cli) {
    return show_plan(cli, "resolve");
}

int command_construct(const struct cli *cli) {
    return show_plan(cli, "construct");
}

static void print_table(const char *heading, const gf_value *rows, const char *const *keys) {
    struct grid grid = grid_begin(heading, true);
    EACH_ITEM (row, rows)
        for (size_t i = 0; keys[i]; i++)
            grid_text(&grid, i ? STYLE_PLAIN : STYLE_BOLD,
                      gf_value_get(row, keys[i]) ? TEXT_OF(row, keys[i]) : slice_of("-"));
    grid_end(&grid);
    putchar('\n');
}

static void print_assets(const gf_value *assets) {
    bool any_extends = false;
    EACH_ITEM (asset, assets)
        if (gf_value_get(asset, "extends")) any_extends = true;
    if (any_extends)
        print_table("ASSET\tTYPE\tFITS THE SLOT\tEXTENDS", assets,
                    (const char *[]){"name", "type", "slot", "extends", NULL});
    else
        print_table("ASSET\tTYPE\tFITS THE SLOT", assets, (const char *[]){"name", "type", "slot", NULL});
}

int command_assets(const struct cli *cli) {
    gf_client *client = session_for_server(cli);
    gf_builder *params = new_builder();
    gf_build_map(params);
    forward_revision(cli, client, params);
    const gf_value *result = ask_with_options(client, "assets", params);
    if (answer_in_json(cli, result)) return STATUS_DONE;
    print_table("SLOT\tASSET\tCLASS SOURCE\tCLASS", gf_value_get(result, "slots"),
                (const char *[]){"type", "asset", "class_source", "class", NULL});
    print_assets(gf_value_get(result, "assets"));
    print(STYLE_PLAIN, "Profiles: %s\n", joined(gf_value_get(result, "profiles"), NO_SLICE));
    print(STYLE_PLAIN, "Levels: %s\n", joined(gf_value_get(result, "levels"), NO_SLICE));
    return STATUS_DONE;
}

static int list_worlds(const struct cli *cli) {
    const gf_value *result = ask(session_for_reading(cli), "worlds", NULL),
                   *worlds = gf_value_get(result, "worlds");
    if (answer_in_json(cli, result)) return STATUS_DONE;
    if (FLAG(cli, db))
        print(STYLE_PLAIN, "Files hold no worlds: a world is in a daemon's memory while its game runs.\n");
    else if (!gf_value_count(worlds))
        print(STYLE_PLAIN,
              "No world is open. A game opens one with gf_world_open, and it ends with the game.\n");
    struct grid grid = grid_begin("WORLD\tLEVEL\tOWNER\tOVERRIDES", gf_value_count(worlds) > 0);
    struct buffer text = {0};
    EACH_ITEM (world, worlds) {
        text.len = 0;
        for (int type = 0; type < TYPE_COUNT; type++) {
            slice asset = TEXT_OF(gf_value_get(world, "overrides"), type_words[type]);
            if (asset.len)
                buffer_printf(&text, "%s%s=%.*s", text.len ? ", " : "", type_words[type], SLICE_ARG(asset));
        }
        grid_text(&grid, STYLE_BOLD, TEXT_OF(world, "name"));
        grid_text(&grid, STYLE_PLAIN, TEXT_OF(world, "level"));
        grid_text(&grid, STYLE_DIM, TEXT_OF(world, "owner"));
        grid_text(&grid, STYLE_PLAIN, text.len ? buffer_slice(&text) : slice_of("-"));
    }
    buffer_free(&text);
    grid_end(&grid);
    if (BOOL_OF(result, "more"))
        notice("There are more worlds than the limit of 1 MiB lets one answer show.");
    return STATUS_DONE;
}

int command_world(const struct cli *cli) {
    char *const *words = cli->arguments;
    if (!cli->count || (cli->count == 1 && strcasecmp(words[0], "list") == 0)) return list_worlds(cli);
    if (cli->count < 3 || strcasecmp(words[0], cli->count == 4 ? "set" : "clear") != 0)
        fail(
            STATUS_USAGE,
            "Usage: gameflow world, gameflow world set WORLD TYPE ASSET, or gameflow world clear WORLD TYPE");
    gf_client *client = session_for_writing(cli);
    const char *type = type_argument(client, words[2]);
    gf_builder *params = new_builder();
    gf_build_string(params, words[1]);
    gf_build_string(params, type);
    bool has_asset = words[3] && *words[3];
    gf_build_string(params, has_asset ? words[3] : NULL);
    if (!answer_in_json(cli, ask(client, "world_override", params)))
        print(STYLE_PLAIN, "The next %s in the world %s is built from %s.\n", type, words[1],
              words[3] ? words[3] : "the project's slot");
    return STATUS_DONE;
}
