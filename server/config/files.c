#include "server/config/files.h"

#include "proto/base/fault.h"
#include "proto/base/utf8.h"
#include <stdlib.h>

#define STAND_IN_NAME "no-tags.ini"
#define STAND_IN_TEXT "; None of this configuration's .ini files had tag rows, so none was kept.\n"

enum file_format config_file_format(slice name) {
    if (slice_ends_fold(name, ".yaml") || slice_ends_fold(name, ".yml")) return FORMAT_YAML;
    return slice_ends_fold(name, ".ini") ? FORMAT_UNREAL : FORMAT_NONE;
}

bool config_file_name_is_safe(slice name) {
    if (!name.len || name.len > LIMIT_NAME || !utf8_is_text(name)) return false;
    for (size_t start = 0, end = 0; start <= name.len; start = ++end) {
        while (end < name.len && name.ptr[end] != '/') end++;
        slice part = {name.ptr + start, end - start};
        if (!part.len || slice_is(part, ".") || slice_is(part, "..")) return false;
    }
    return true;
}

static bool refuse(struct diagnostics *diagnostics, slice name, const char *why) {
    struct fault shown;
    fault_format(&shown, "%.*s", SLICE_ARG(utf8_cut(name, LIMIT_NAME)));
    diagnose_error(diagnostics, (struct origin){.file = shown.message}, "%s", why);
    return false;
}

bool config_files_have_room(const struct config_files *files, slice name, size_t size,
                            struct diagnostics *diagnostics) {
    if (files->items.count >= LIMIT_CONFIG_FILES)
        return refuse(diagnostics, name,
                      "the configuration passes the limit of 4096 files. Join some of them.");
    if (size > LIMIT_CONFIG_BYTES - files->bytes)
        return refuse(
            diagnostics, name,
            "the configuration passes the limit of 8 MiB in all. Move unrelated files out of the folder.");
    return true;
}

void config_files_add_all(struct config_files *files, const struct config_files *more,
                          struct diagnostics *diagnostics) {
    for (size_t i = 0; i < more->items.count; i++) {
        const struct config_file *file = more->items.items[i];
        config_files_add(files, file->name, file->text, diagnostics);
    }
}

bool config_files_keep(struct config_files *files, slice name, slice text, struct diagnostics *diagnostics) {
    if (!config_file_name_is_safe(name))
        return refuse(
            diagnostics, name,
            "a file's name must be a relative UTF-8 path of at most 255 bytes, without '.' or '..' parts.");
    if (!config_file_format(name))
        return refuse(diagnostics, name, "a config file's name must end in .yaml, .yml or .ini.");
    if (!config_files_have_room(files, name, text.len, diagnostics)) return false;
    struct config_file *file = arena_alloc(&files->arena, sizeof *file);
    if (file) {
        *file = (struct config_file){arena_copy(&files->arena, name), arena_copy(&files->arena, text)};
        list_add(&files->items, &files->arena, file);
        files->bytes += text.len;
    }
    if (files->arena.failed) return refuse(diagnostics, name, "out of memory.");
    return true;
}

bool config_files_pass_over(struct config_files *files, slice name, const struct ini_survey *survey,
                            struct diagnostics *diagnostics) {
    struct fault shown;
    fault_format(&shown, "%.*s", SLICE_ARG(utf8_cut(name, LIMIT_NAME)));
    ini_survey_report(survey, shown.message, diagnostics);
    if (survey->has_text) files->passed_over_text = true;
    list_add(&files->passed_over, &files->arena, (void *)arena_copy(&files->arena, name).ptr);
    if (files->arena.failed) return refuse(diagnostics, name, "out of memory.");
    return true;
}

bool config_files_add(struct config_files *files, slice name, slice text, struct diagnostics *diagnostics) {
    if (config_file_format(name) == FORMAT_UNREAL && config_file_name_is_safe(name)) {
        struct ini_survey survey = ini_survey_to_first_row(text);
        if (!survey.has_rows) return config_files_pass_over(files, name, &survey, diagnostics);
    }
    return config_files_keep(files, name, text, diagnostics);
}

static int by_name(const void *left, const void *right) {
    const struct config_file *a = *(void *const *)left, *b = *(void *const *)right;
    return strcmp(a->name.ptr, b->name.ptr);
}

bool config_files_are_stand_in(const struct config_files *files) {
    if (files->items.count != 1) return false;
    const struct config_file *only = files->items.items[0];
    return slice_is(only->text, STAND_IN_TEXT);
}

void config_files_finish(struct config_files *files, struct diagnostics *diagnostics) {
    if (!files->items.count && files->passed_over_text)
        config_files_keep(files, slice_of(STAND_IN_NAME), slice_of(STAND_IN_TEXT), diagnostics);
    if (files->items.count) qsort(files->items.items, files->items.count, sizeof(void *), by_name);
}

bool config_files_equal(const struct config_files *a, const struct config_files *b) {
    if (a->items.count != b->items.count) return false;
    for (size_t i = 0; i < a->items.count; i++) {
        const struct config_file *x = a->items.items[i], *y = b->items.items[i];
        if (!slice_equal(x->name, y->name) || !slice_equal(x->text, y->text)) return false;
    }
    return true;
}

void config_files_free(struct config_files *files) {
    arena_free(&files->arena);
    *files = (struct config_files){0};
}
