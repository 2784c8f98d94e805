#include "tools/cli/config_folder.h"

#include "proto/base/printable.h"
#include "proto/base/utf8.h"
#include "server/config/decode.h"
#include "server/config/folder.h"
#include "tools/cli/terminal.h"
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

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

bool read_config_folder(const char *folder, struct config_files *files, struct diagnostics *diagnostics) {
    struct stat status;
    if (stat(folder, &status) != 0)
        fail(STATUS_USAGE, "Cannot read the folder %s: %s.", folder, strerror(errno));
    if (!S_ISDIR(status.st_mode))
        fail(STATUS_USAGE, "%s is not a folder. Name the folder that holds the config files.", folder);
    return config_read_folder(folder, files, diagnostics, NULL);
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
    for (; quoter->number < origin.line; quoter->number++) quoter->line = config_next_line(&quoter->rest);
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

void print_diagnostics(const char *folder, const struct config_files *files,
                       const struct diagnostics *diagnostics) {
    struct quoter quoter = {.files = files};
    for (size_t i = 0; i < diagnostics->items.count; i++) {
        const struct diagnostic *item = diagnostics->items.items[i];
        int style = item->error ? STYLE_BAD : STYLE_WARNING;
        quoter.shown.len = 0;
        diagnostic_format_place(item, folder, &quoter.shown);
        print(STYLE_BOLD, "%s: ", buffer_text(&quoter.shown));
        print(style, "%s: ", item->error ? "error" : "warning");
        print(STYLE_PLAIN, "%s\n", item->message);
        if (item->origin.line) quote_line(&quoter, item->origin, style);
    }
    buffer_free(&quoter.text);
    buffer_free(&quoter.shown);
}

struct config *load_config_or_fail(const char *folder) {
    struct config_files files = {0};
    struct diagnostics diagnostics = {0};
    struct config *config =
        read_config_folder(folder, &files, &diagnostics) ? config_load(&files, false, &diagnostics) : NULL;
    struct buffer line = {0};
    for (size_t i = 0; i < diagnostics.items.count; i++, line.len = 0) {
        diagnostic_format(diagnostics.items.items[i], folder, &line);
        fprintf(stderr, "%s\n", buffer_text(&line));
    }
    bool usable = config && !diagnostics.errors;
    buffer_free(&line);
    diagnostics_free(&diagnostics);
    config_files_free(&files);
    if (usable) return config;
    config_free(config);
    fail(STATUS_USAGE, "The configuration in %s has errors. 'gameflow check %s' shows them with their lines.",
         folder, folder);
}
