#include "tools/cli/config_folder.h"

#include "proto/base/printable.h"
#include "proto/base/utf8.h"
#include "proto/os/console.h"
#include "proto/os/folder.h"
#include "proto/os/path.h"
#include "server/config/folder.h"
#include "server/config/text/decode.h"
#include "server/config/text/lines.h"
#include "tools/cli/paths.h"
#include "tools/cli/terminal.h"
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

#define SHOWN_BEFORE 70
#define SHOWN_BYTES 160

/* Diagnostics come sorted, so each file is decoded and walked once. */
struct quoter {
    const struct config_files *files;
    const char *name;
    struct buffer text, shown;
    slice rest, line;
    uint32_t number;
};

/* What goes before a file's name in a diagnostic, or NULL. It lasts until the next call. */
static const char *folder_of(const char *path) {
    static struct buffer folder;
    if (path_kind(path) != PATH_FILE) return path;
    folder.len = 0;
    buffer_add(&folder, path, (size_t)(path_last_part(path) - path));
    return folder.len ? buffer_text(&folder) : NULL;
}

void config_file_add_path(struct buffer *out, const char *path, const char *name) {
    const char *folder = folder_of(path);
    if (*name)
        path_add_joined(out, folder ? folder : "", slice_of(name));
    else
        buffer_add_text(out, path);
}

static size_t count_config_files(const char *folder) {
    uv_fs_t listing;
    size_t count = 0;
    uv_fs_scandir(NULL, &listing, folder, 0, NULL);
    for (uv_dirent_t entry; uv_fs_scandir_next(&listing, &entry) == 0;)
        if (entry.name[0] != '.' && config_file_format(slice_of(entry.name))) count++;
    uv_fs_req_cleanup(&listing);
    return count;
}

void config_file_accept(const char *path) {
    if (!config_file_format(slice_of(path)))
        fail(STATUS_USAGE,
             "%s is neither a folder nor a config file, whose name ends in .yaml, .yml or .ini.", path);
    const char *folder = folder_of(path);
    if (!folder) folder = ".";
    if (count_config_files(folder) > 1)
        notice("%s is taken alone, without the other config files beside it. For all of them, name the "
               "folder: %s",
               path, shell_word(folder));
}

static bool read_one_file(const char *path, struct config_files *files, struct diagnostics *diagnostics) {
    config_file_accept(path);
    FILE *file = fopen(path, "rb");
    if (!file) fail(STATUS_USAGE, "Cannot read %s: %s.", path, strerror(errno));
    /* One byte too many is enough for it to be refused. */
    char *text = must_have(malloc(LIMIT_CONFIG_BYTES + 1));
    size_t size = fread(text, 1, LIMIT_CONFIG_BYTES + 1, file);
    if (ferror(file)) fail(STATUS_USAGE, "Cannot read %s: %s.", path, strerror(errno));
    fclose(file);
    bool added = config_files_add(files, slice_of(path_last_part(path)), (slice){text, size}, diagnostics);
    free(text);
    return added;
}

bool read_config_folder(const char *path, struct config_files *files, struct diagnostics *diagnostics) {
    int kind = path_kind(path);
    if (kind < 0) fail(STATUS_USAGE, "Cannot read %s: %s.", path, error_text(kind));
    if (kind == PATH_FILE) return read_one_file(path, files, diagnostics);
    if (kind != PATH_FOLDER)
        fail(STATUS_USAGE,
             "%s is neither a folder nor a regular file. Name the folder that holds the config files.", path);
    return config_read_folder(folder_walk, path, files, diagnostics, NULL);
}

static slice line_of(struct quoter *quoter, struct origin origin) {
    if (!quoter->name || strcmp(quoter->name, origin.file) != 0 || origin.line < quoter->number) {
        struct diagnostics known_already = {0};
        quoter->name = origin.file;
        quoter->text.len = quoter->number = 0;
        for (size_t i = 0; i < quoter->files->items.count; i++) {
            const struct config_file *file = quoter->files->items.items[i];
            if (slice_is(file->name, origin.file)) config_decode(file, &quoter->text, &known_already);
        }
        diagnostics_free(&known_already);
        for (size_t i = 0; i < quoter->text.len; i++)
            if (quoter->text.data[i] == '\t') quoter->text.data[i] = ' ';
        quoter->rest = buffer_slice(&quoter->text);
    }
    for (; quoter->number < origin.line; quoter->number++) quoter->line = lines_next(&quoter->rest);
    return quoter->line;
}

static size_t bytes_of_columns(slice line, size_t columns) {
    size_t at = 0;
    for (uint32_t point; columns && at < line.len; columns--) {
        size_t length = utf8_decode(slice_from(line, at), &point);
        at += length ? length : 1;
    }
    return at;
}

static void quote_line(struct quoter *quoter, struct origin origin, int style) {
    slice line = line_of(quoter, origin);
    size_t before = origin.column ? origin.column - 1 : 0,
           skipped = before > SHOWN_BEFORE ? before - SHOWN_BEFORE : 0;
    if (!slice_trim(line).len) return;
    line = utf8_cut(slice_from(line, bytes_of_columns(line, skipped)),
                    SHOWN_BYTES + bytes_of_columns(line, before - skipped));
    quoter->shown.len = 0;
    printable_add(&quoter->shown, (slice){line.ptr, bytes_of_columns(line, before - skipped)});
    print(STYLE_DIM, "%5u | ", (unsigned)origin.line);
    print(STYLE_PLAIN, "%.*s\n", SLICE_ARG(line));
    print(STYLE_DIM, "      | ");
    print(style, "%*s^\n", (int)terminal_width(buffer_slice(&quoter->shown)), "");
}

void config_file_quote(struct buffer *out, const char *path, const struct config_files *files,
                       const struct origin *origin) {
    struct quoter quoter = {.files = files};
    diagnostic_format_place(&(struct diagnostic){.origin = {.file = origin->file}}, folder_of(path), out);
    buffer_printf(out, ":%" PRIu32 ": ", origin->line);
    printable_add(out, utf8_cut(slice_trim(line_of(&quoter, *origin)), SHOWN_BYTES));
    buffer_free(&quoter.text);
}

void print_diagnostics(const char *path, const struct config_files *files,
                       const struct diagnostics *diagnostics) {
    const char *folder = folder_of(path);
    struct quoter quoter = {.files = files};
    for (size_t i = 0; i < diagnostics->items.count; i++) {
        const struct diagnostic *item = diagnostics->items.items[i];
        int style = item->error ? STYLE_BAD : STYLE_WARNING;
        if (item->note) style = STYLE_DIM;
        quoter.shown.len = 0;
        diagnostic_format_place(item, folder, &quoter.shown);
        print(STYLE_BOLD, "%s: ", buffer_text(&quoter.shown));
        print(style, "%s: ", diagnostic_severity(item));
        print(STYLE_PLAIN, "%s\n", item->message);
        if (item->origin.line) quote_line(&quoter, item->origin, style);
    }
    buffer_free(&quoter.text);
    buffer_free(&quoter.shown);
}

struct config *load_config_or_fail(const char *path) {
    struct config_files files = {0};
    struct diagnostics diagnostics = {0};
    struct config *config =
        read_config_folder(path, &files, &diagnostics) ? config_load(&files, false, &diagnostics) : NULL;
    struct buffer line = {0};
    for (size_t i = 0; i < diagnostics.items.count; i++, line.len = 0) {
        diagnostic_format(diagnostics.items.items[i], folder_of(path), &line);
        buffer_add_char(&line, '\n');
        console_put(stderr, buffer_slice(&line));
    }
    bool usable = config && !diagnostics.errors;
    buffer_free(&line);
    diagnostics_free(&diagnostics);
    config_files_free(&files);
    if (usable) return config;
    config_free(config);
    fail(STATUS_USAGE, "The configuration in %s has errors. See them with their lines: gameflow check %s",
         path, shell_word(path));
}

void entry_diagnostics(gf_builder *map, const char *key, const struct diagnostics *diagnostics) {
    entry_list(map, key);
    for (size_t i = 0; i < diagnostics->items.count; i++) {
        const struct diagnostic *item = diagnostics->items.items[i];
        gf_build_map(map);
        entry_text(map, "severity", diagnostic_severity(item));
        entry_text(map, "file", item->origin.file);
        entry_int(map, "line", item->origin.line);
        entry_int(map, "column", item->origin.column);
        entry_text(map, "message", item->message);
        if (item->channel) entry_text(map, "channel", item->channel);
        entry_list(map, "states");
        for (size_t j = 0; j < item->state_count; j++) gf_build_string(map, item->states[j]);
        gf_build_end(map);
        gf_build_end(map);
    }
    gf_build_end(map);
}
