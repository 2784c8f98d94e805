#include "server/config/folder.h"

#include "proto/base/utf8.h"
#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

struct walk {
    struct buffer path;
    size_t base; /* where the name relative to the folder starts */
    struct config_files *files;
    struct diagnostics *diagnostics;
    const struct folder_watcher *watcher;
    struct buffer seen; /* struct identity of each folder, so that links cannot lead in circles */
    bool stopped;
};

struct identity {
    dev_t device;
    ino_t inode;
};

static struct origin here(struct walk *walk) {
    const char *path = buffer_text(&walk->path);
    return (struct origin){.file = walk->path.len > walk->base ? path + walk->base : ""};
}

static void cannot_read(struct walk *walk) {
    const char *why = strerror(errno);
    diagnose_error(walk->diagnostics, here(walk), "%s cannot be read: %s.", buffer_text(&walk->path), why);
}

static void keep_file(struct walk *walk, FILE *file, size_t size) {
    slice name = slice_of(here(walk).file);
    walk->stopped = !config_files_have_room(walk->files, name, size, walk->diagnostics);
    if (walk->stopped) return;
    char *text = malloc(size + 1);
    size_t got = text ? fread(text, 1, size + 1, file) : 0;
    if (!text || ferror(file))
        cannot_read(walk);
    else if (got != size)
        diagnose_error(walk->diagnostics, here(walk), "it changed while it was read. Try again.");
    else
        config_files_add(walk->files, name, (slice){text, size}, walk->diagnostics);
    free(text);
}

/* In pieces, since a file with no tag rows may have any size. */
static void read_ini_file(struct walk *walk, FILE *file, size_t size) {
    struct ini_survey survey = {0};
    char piece[16 * KIB];
    while (!survey.has_rows && !feof(file) && !ferror(file))
        ini_survey_add(&survey, (slice){piece, fread(piece, 1, sizeof piece, file)});
    ini_survey_end(&survey);
    if (ferror(file) || fseek(file, 0, SEEK_SET) != 0)
        cannot_read(walk);
    else if (survey.has_rows)
        keep_file(walk, file, size);
    else
        config_files_pass_over(walk->files, slice_of(here(walk).file), &survey, walk->diagnostics);
}

static void read_file(struct walk *walk, size_t size) {
    FILE *file = fopen(buffer_text(&walk->path), "rbe");
    if (!file) {
        cannot_read(walk);
        return;
    }
    if (config_file_format(buffer_slice(&walk->path)) == FORMAT_UNREAL)
        read_ini_file(walk, file, size);
    else
        keep_file(walk, file, size);
    fclose(file);
}

/* Notepad and TextEdit add an ending of their own, which the file manager then hides. */
static void check_ending(struct walk *walk) {
    static const char *const endings[] = {".txt", ".rtf", " ", "."};
    slice name = slice_of(here(walk).file);
    for (size_t i = 0; i < COUNT_OF(endings) && utf8_is_text(name); i++) {
        if (!slice_ends_fold(name, endings[i])) continue;
        if (config_file_format((slice){name.ptr, name.len - strlen(endings[i])}))
            diagnose_warning(walk->diagnostics, here(walk),
                             "this file is not read, as its name ends in '%s'. Rename it, or move it out of "
                             "the folder.",
                             endings[i]);
    }
}

static bool first_visit(struct walk *walk, const struct stat *status) {
    const struct identity *seen = BUFFER_ITEMS(&walk->seen, struct identity),
                          id = {status->st_dev, status->st_ino};
    for (size_t i = 0; i < BUFFER_COUNT(&walk->seen, struct identity); i++)
        if (seen[i].device == id.device && seen[i].inode == id.inode) return false;
    buffer_add(&walk->seen, &id, sizeof id);
    return true;
}

static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

static void visit(struct walk *walk, int depth);

static void read_folder(struct walk *walk, int depth) {
    if (depth > LIMIT_DEPTH) {
        diagnose_error(walk->diagnostics, here(walk), "folders nest past the limit of %d levels.",
                       LIMIT_DEPTH);
        return;
    }
    if (walk->watcher) walk->watcher->watch(buffer_text(&walk->path), walk->watcher->context);
    struct dirent **entries;
    int count = scandir(buffer_text(&walk->path), &entries, is_visible, alphasort);
    if (count < 0) {
        cannot_read(walk);
        return;
    }
    size_t len = walk->path.len;
    for (int i = 0; i < count; i++) {
        buffer_printf(&walk->path, "/%s", entries[i]->d_name);
        if (!walk->stopped) visit(walk, depth + 1);
        walk->path.len = len;
        free(entries[i]);
    }
    free(entries);
}

static void visit(struct walk *walk, int depth) {
    bool is_config = config_file_format(buffer_slice(&walk->path)) != FORMAT_NONE;
    struct stat status;
    if (stat(buffer_text(&walk->path), &status) != 0) {
        if (is_config || !depth) cannot_read(walk);
    } else if (S_ISDIR(status.st_mode)) {
        if (first_visit(walk, &status)) read_folder(walk, depth);
    } else if (!depth) {
        diagnose_error(walk->diagnostics, here(walk),
                       "this is not a folder. Name the folder that holds the config files.");
    } else if (is_config && S_ISREG(status.st_mode)) {
        read_file(walk, (size_t)status.st_size);
    } else if (is_config) {
        diagnose_error(walk->diagnostics, here(walk), "this is not a regular file.");
    } else {
        check_ending(walk);
    }
}

bool config_read_folder(const char *path, struct config_files *files, struct diagnostics *diagnostics,
                        const struct folder_watcher *watcher) {
    struct walk walk = {
        .base = strlen(path) + 1, .files = files, .diagnostics = diagnostics, .watcher = watcher};
    size_t errors = diagnostics->errors;
    buffer_add_text(&walk.path, path);
    visit(&walk, 0);
    if (walk.path.failed || walk.seen.failed)
        diagnose_error(diagnostics, (struct origin){0}, "out of memory.");
    buffer_free(&walk.path);
    buffer_free(&walk.seen);
    config_files_finish(files, diagnostics);
    return diagnostics->errors == errors;
}
