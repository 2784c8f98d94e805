#include "server/config/folder.h"

#include "proto/base/utf8.h"
#include <stdlib.h>

struct gathering {
    struct config_files *files;
    struct diagnostics *diagnostics;
    const struct folder_watcher *watcher;
};

bool config_name_is_hidden(const char *name) {
    return name[0] == '.';
}

bool config_name_matters(const char *name) {
    if (config_file_format(slice_of(name))) return true;
    const char *ending = strrchr(name, '.');
    return ending && config_file_format((slice){name, (size_t)(ending - name)});
}

static struct origin origin_of(const struct walk_entry *entry) {
    return (struct origin){.file = entry->name};
}

static void cannot_read(const struct gathering *gathering, const struct walk_entry *entry) {
    diagnose_error(gathering->diagnostics, origin_of(entry), "%s cannot be read: %s.", entry->path,
                   entry->problem);
}

static enum walk_step keep_file(const struct gathering *gathering, struct walk_entry *entry) {
    slice name = slice_of(entry->name);
    size_t size = entry->size < SIZE_MAX / 2 ? (size_t)entry->size : SIZE_MAX / 2;
    if (!config_files_have_room(gathering->files, name, size, gathering->diagnostics)) return WALK_STOP;
    char *text = malloc(size + 1);
    size_t got;
    if (!text)
        diagnose_error(gathering->diagnostics, origin_of(entry), "out of memory.");
    else if (!entry->read(entry, text, size + 1, &got))
        cannot_read(gathering, entry);
    else if (got != size)
        diagnose_error(gathering->diagnostics, origin_of(entry), "it changed while it was read. Try again.");
    else
        config_files_add(gathering->files, name, (slice){text, size}, gathering->diagnostics);
    free(text);
    return WALK_ON;
}

/* In pieces, since a file with no tag rows may have any size. */
static bool survey_file(struct walk_entry *entry, struct ini_survey *survey) {
    char piece[16 * KIB];
    for (size_t got = sizeof piece; got == sizeof piece && !survey->has_rows;) {
        if (!entry->read(entry, piece, sizeof piece, &got)) return false;
        ini_survey_add(survey, (slice){piece, got});
    }
    ini_survey_end(survey);
    return entry->rewind(entry);
}

static enum walk_step read_ini_file(const struct gathering *gathering, struct walk_entry *entry) {
    struct ini_survey survey = {0};
    if (!survey_file(entry, &survey))
        cannot_read(gathering, entry);
    else if (survey.has_rows)
        return keep_file(gathering, entry);
    else
        config_files_pass_over(gathering->files, slice_of(entry->name), &survey, gathering->diagnostics);
    return WALK_ON;
}

/* Notepad and TextEdit add an ending of their own, which the file manager then hides. */
static void check_ending(const struct gathering *gathering, const struct walk_entry *entry) {
    static const char *const endings[] = {".txt", ".rtf", " ", "."};
    slice name = slice_of(entry->name);
    for (size_t i = 0; i < COUNT_OF(endings) && utf8_is_text(name); i++) {
        if (!slice_ends_fold(name, endings[i])) continue;
        if (config_file_format((slice){name.ptr, name.len - strlen(endings[i])}))
            diagnose_warning(gathering->diagnostics, origin_of(entry),
                             "this file is not read, as its name ends in '%s'. Rename it, or move it out of "
                             "the folder.",
                             endings[i]);
    }
}

static enum walk_step visit_file(const struct gathering *gathering, struct walk_entry *entry) {
    enum file_format format = config_file_format(slice_of(entry->name));
    if (!entry->depth)
        diagnose_error(gathering->diagnostics, origin_of(entry),
                       "this is not a folder. Name the folder that holds the config files.");
    else if (format == FORMAT_NONE)
        check_ending(gathering, entry);
    else if (entry->kind == WALK_SPECIAL)
        diagnose_error(gathering->diagnostics, origin_of(entry), "this is not a regular file.");
    else if (format == FORMAT_UNREAL)
        return read_ini_file(gathering, entry);
    else
        return keep_file(gathering, entry);
    return WALK_ON;
}

static enum walk_step visit_folder(const struct gathering *gathering, const struct walk_entry *entry) {
    if (entry->depth > LIMIT_DEPTH) {
        diagnose_error(gathering->diagnostics, origin_of(entry), "folders nest past the limit of %d levels.",
                       LIMIT_DEPTH);
        return WALK_AROUND;
    }
    if (gathering->watcher) gathering->watcher->watch(entry->path, gathering->watcher->context);
    return WALK_ON;
}

static enum walk_step visit(struct walk_entry *entry, void *gathering) {
    if (entry->kind == WALK_FOLDER) return visit_folder(gathering, entry);
    if (entry->kind == WALK_FILE || entry->kind == WALK_SPECIAL) return visit_file(gathering, entry);
    /* A link that leads nowhere does no harm unless it has a config file's name. */
    bool is_wanted =
        entry->kind == WALK_UNLISTED || !entry->depth || config_file_format(slice_of(entry->name));
    if (is_wanted) cannot_read(gathering, entry);
    return WALK_ON;
}

bool config_read_folder(walker *walk, const char *path, struct config_files *files,
                        struct diagnostics *diagnostics, const struct folder_watcher *watcher) {
    struct gathering gathering = {files, diagnostics, watcher};
    size_t errors = diagnostics->errors;
    if (!walk(path, &(struct walk_visitor){config_name_is_hidden, visit, &gathering}))
        diagnose_error(diagnostics, (struct origin){0}, "out of memory.");
    config_files_finish(files, diagnostics);
    return diagnostics->errors == errors;
}
