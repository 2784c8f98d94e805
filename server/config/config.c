#include "server/config/config.h"

#include "server/config/lint/copies.h"
#include "server/config/lint/lint.h"
#include "server/config/models/keys.h"
#include "server/config/models/read_construction.h"
#include "server/config/models/read_flow.h"
#include "server/config/text/decode.h"
#include "server/config/text/unreal.h"
#include "server/config/text/yaml_tree.h"
#include <stdlib.h>

struct parsed {
    struct arena arena;
    struct arena row_arena; /* apart, so that the lints can reuse its memory */
    struct list parts[TOP_KEYS], rows;
    struct alias_use aliases;
    bool incomplete; /* some file could not be parsed */
};

struct config *config_empty(void) {
    struct config *config = calloc(1, sizeof *config);
    if (config) rules_init(&config->rules);
    return config;
}

static bool parse_file(const struct config_file *file, struct buffer *text, struct file_content *content,
                       struct parsed *parsed, struct diagnostics *diagnostics) {
    const char *name = file->name.ptr;
    if (!config_decode(file, text, diagnostics)) return false;
    if (config_file_format(file->name) == FORMAT_UNREAL) {
        struct ini_survey survey = ini_survey_of(buffer_slice(text));
        ini_survey_report(&survey, name, diagnostics);
        size_t first = parsed->rows.count;
        unreal_parse(name, buffer_slice(text), &parsed->row_arena, &parsed->rows, diagnostics);
        if (parsed->rows.count > first)
            content->rows =
                (struct list){.items = parsed->rows.items + first, .count = parsed->rows.count - first};
        return true;
    }
    bool whole =
        yaml_tree_parse(name, text, &parsed->arena, &content->documents, &parsed->aliases, diagnostics);
    for (size_t i = 0; i < content->documents.count; i++) {
        const struct node *parts[TOP_KEYS];
        node_fields(content->documents.items[i], top_keys, parts, diagnostics);
        for (size_t key = 0; key < TOP_KEYS; key++)
            if (parts[key]) list_add(&parsed->parts[key], &parsed->arena, (void *)parts[key]);
    }
    return whole;
}

static void report_no_files(const struct config_files *files, struct diagnostics *diagnostics) {
    if (files->passed_over.count)
        diagnose_error(
            diagnostics, (struct origin){0},
            "there is no config file but empty .ini files, perhaps half-saved. Save them again, or "
            "put a comment in one.");
    else
        diagnose_error(
            diagnostics, (struct origin){0},
            "there is no config file (*.yaml, *.yml or *.ini). 'gameflow init DIR' writes a starter.");
}

static void parse_files(const struct config_files *files, struct parsed *parsed,
                        struct diagnostics *diagnostics) {
    const struct list *items = &files->items;
    if (!items->count) {
        report_no_files(files, diagnostics);
        return;
    }
    if (config_files_are_stand_in(files))
        diagnose_note(diagnostics, (struct origin){0},
                      "there is no YAML file and no .ini file with tag rows, so every change is allowed.");
    struct file_content *contents = arena_alloc(&parsed->arena, items->count * sizeof *contents);
    if (!contents) return;
    struct buffer text = {0};
    slice name_before = NO_SLICE;
    for (size_t i = 0; i < items->count; i++) {
        const struct config_file *file = items->items[i];
        if (slice_equal(name_before, file->name))
            diagnose_error(diagnostics, (struct origin){.file = file->name.ptr},
                           "two files have this name. Rename one.");
        else if (!parse_file(file, &text, &contents[i], parsed, diagnostics))
            parsed->incomplete = true;
        name_before = file->name;
    }
    buffer_free(&text);
    copies_warn(files, contents, diagnostics);
}

/* Each NUL is included, to keep the texts apart. */
static uint64_t fingerprint_of(const struct config_files *files) {
    uint64_t hash = FINGERPRINT_START;
    for (size_t i = 0; i < files->items.count; i++) {
        const struct config_file *file = files->items.items[i];
        hash = slice_fingerprint(hash, (slice){file->name.ptr, file->name.len + 1});
        hash = slice_fingerprint(hash, (slice){file->text.ptr, file->text.len + 1});
    }
    return hash;
}

struct config *config_load(struct config_files *files, bool thorough, struct diagnostics *diagnostics) {
    struct config *config = config_empty();
    struct parsed parsed = {0};
    if (config) {
        config->files = *files;
        *files = (struct config_files){0};
        config_files_finish(&config->files, diagnostics);
        config->fingerprint = fingerprint_of(&config->files);
        parse_files(&config->files, &parsed, diagnostics);
        size_t errors = diagnostics->errors;
        read_flow(&parsed.parts[TOP_CHANNELS], &parsed.rows, &config->rules, diagnostics);
        if (parsed.row_arena.failed) parsed.arena.failed = true;
        arena_free(&parsed.row_arena);
        /* Rules that were read only in part would draw false warnings. */
        if (!parsed.incomplete && diagnostics->errors == errors && !config->rules.arena.failed)
            lint_rules(&config->rules, diagnostics);
        read_construction(&parsed.parts[TOP_CONSTRUCTION], thorough, &config->catalog, diagnostics);
    }
    if (!config || parsed.arena.failed || config->rules.arena.failed || config->catalog.arena.failed)
        diagnose_error(diagnostics, (struct origin){0}, "out of memory.");
    config_files_free(files);
    arena_free(&parsed.arena);
    diagnostics_sort(diagnostics);
    return config;
}

struct config *config_share(struct config *config) {
    config->shares++;
    return config;
}

void config_free(struct config *config) {
    if (!config || config->shares-- > 0) return;
    catalog_free(&config->catalog);
    rules_free(&config->rules);
    config_files_free(&config->files);
    free(config);
}
