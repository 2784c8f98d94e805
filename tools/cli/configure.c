/* init, check, apply, config export, tags and graph. */
#include "proto/base/embedded_file.h"
#include "server/config/folder.h"
#include "server/config/graph.h"
#include "server/service/core/config_pack.h"
#include "tools/cli/commands.h"
#include "tools/cli/config_folder.h"
#include "tools/cli/output_file.h"
#include "tools/cli/paths.h"
#include "tools/cli/session.h"
#include "tools/cli/terminal.h"
#include <stdio.h>

#define LARGEST_GRAPH (256 * MIB)

extern const struct embedded_file starter_files[];

static const char *path_in(const char *folder, slice name) {
    static char path[4400];
    if (!*folder) fail(STATUS_USAGE, "The folder's name is empty. For the current folder write '.'.");
    snprintf(path, sizeof path, "%s/%.*s", folder, SLICE_ARG(name));
    return path;
}

int command_init(const struct cli *cli) {
    const char *folder = cli->arguments[0];
    for (const struct embedded_file *file = starter_files; file->name; file++) {
        const char *path = path_in(folder, slice_of(file->name));
        if (path_exists(path))
            fail(STATUS_USAGE, "%s already exists, and init overwrites nothing. Choose another folder.",
                 path);
    }
    for (const struct embedded_file *file = starter_files; file->name; file++)
        output_write(path_in(folder, slice_of(file->name)), (slice){file->text, file->size}, false);
    print(STYLE_PLAIN, "Wrote %s. Serve it with: gameflowd --config %s\n",
          path_in(folder, slice_of("flow.yaml")), shell_word(folder));
    return STATUS_DONE;
}

static const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

static void print_report(const struct cli *cli, const struct config_files *files,
                         const struct diagnostics *diagnostics) {
    size_t errors = diagnostics->errors, warnings = diagnostics->warnings;
    if (FLAG(cli, json)) {
        struct buffer packed = {0};
        struct map map = map_open(&packed);
        map_bool(map, "ok", !errors);
        diagnostics_pack(diagnostics, map_key(map, "diagnostics"));
        print_packed_line(&packed);
        return;
    }
    print_diagnostics(cli->arguments[0], files, diagnostics);
    char notes[40] = "";
    if (diagnostics->notes)
        snprintf(notes, sizeof notes, ", %zu note%s", diagnostics->notes, plural(diagnostics->notes));
    if (errors || warnings)
        print(errors ? STYLE_BAD : STYLE_WARNING, "%zu error%s, %zu warning%s%s.\n", errors, plural(errors),
              warnings, plural(warnings), notes);
    else
        print(STYLE_GOOD, "No problems in %zu file%s%s.\n", files->items.count, plural(files->items.count),
              notes);
}

int command_check(const struct cli *cli) {
    struct config_files files = {0};
    struct diagnostics diagnostics = {0};
    struct config *config = read_config_folder(cli->arguments[0], &files, &diagnostics)
                                ? config_load(&files, true, &diagnostics)
                                : NULL;
    print_report(cli, config ? &config->files : &files, &diagnostics);
    bool problems = diagnostics.errors || (FLAG(cli, strict) && diagnostics.warnings);
    diagnostics_free(&diagnostics);
    config_files_free(&files);
    config_free(config);
    return problems ? STATUS_NO : STATUS_DONE;
}

static void print_applied(const struct cli *cli, const struct config_files *files,
                          const msgpack_object *result) {
    struct diagnostics diagnostics = {0};
    EACH_ITEM (item, object_get(result, "diagnostics")) {
        struct origin origin = {TEXT_OF(item, "file").ptr, (uint32_t)INT_OF(item, "line"),
                                (uint32_t)INT_OF(item, "column")};
        slice severity = TEXT_OF(item, "severity"), message = TEXT_OF(item, "message");
        if (slice_is(severity, "error"))
            diagnose_error(&diagnostics, origin, "%.*s", SLICE_ARG(message));
        else if (slice_is(severity, "note"))
            diagnose_note(&diagnostics, origin, "%.*s", SLICE_ARG(message));
        else
            diagnose_warning(&diagnostics, origin, "%.*s", SLICE_ARG(message));
    }
    print_diagnostics(cli->arguments[0], files, &diagnostics);
    diagnostics_free(&diagnostics);
    if (!BOOL_OF(result, "ok"))
        print(STYLE_BAD, "Nothing was applied; revision %" PRId64 " stays in force.\n",
              INT_OF(result, "revision"));
    else if (FLAG(cli, dry_run))
        print(STYLE_GOOD, "It would be applied.\n");
    else
        print(STYLE_GOOD, "Revision %" PRId64 " is in force.\n", INT_OF(result, "revision"));
}

/* What was found in files that are not sent, and that the daemon therefore cannot report. */
static void print_unsent(const struct cli *cli, const struct config_files *files,
                         const struct diagnostics *diagnostics) {
    if (!FLAG(cli, json)) {
        print_diagnostics(cli->arguments[0], files, diagnostics);
        return;
    }
    struct buffer line = {0};
    for (size_t i = 0; i < diagnostics->items.count; i++, line.len = 0) {
        diagnostic_format(diagnostics->items.items[i], NULL, &line);
        fprintf(stderr, "%s\n", buffer_text(&line));
    }
    buffer_free(&line);
}

int command_apply(const struct cli *cli) {
    static struct config_files files;
    struct diagnostics diagnostics = {0};
    bool ok = read_config_folder(cli->arguments[0], &files, &diagnostics);
    if (ok) {
        gf_client *client = session_for_changing_server(cli);
        struct buffer *request = request_begin(client, "config_apply", 2);
        config_files_finish(&files, &diagnostics);
        print_unsent(cli, &files, &diagnostics);
        config_files_pack(&files, request);
        forward_switch(cli, FLAG_dry_run, map_open(request));
        const msgpack_object *result = keep(tell(client));
        if (!answer_in_json(cli, result)) print_applied(cli, &files, result);
        ok = BOOL_OF(result, "ok");
    } else {
        print_report(cli, &files, &diagnostics);
    }
    diagnostics_free(&diagnostics);
    config_files_free(&files);
    return ok ? STATUS_DONE : STATUS_NO;
}

int command_config(const struct cli *cli) {
    const char *folder = cli->arguments[1];
    if (strcasecmp(cli->arguments[0], "export") != 0) fail(STATUS_USAGE, "Usage: gameflow config export DIR");
    gf_client *client = session_for_server(cli);
    forward_integer(cli, FLAG_revision, request_with_options(client, "config_get"));
    const msgpack_object *result = ask(client), *files = object_get(result, "files");
    if (!object_count(files)) fail(STATUS_NO, "No configuration is stored. 'gameflow apply DIR' stores one.");
    /* All are checked first, so that a refusal leaves the folder as it was. */
    EACH_ITEM (file, files) {
        slice name = TEXT_OF(file, "name");
        if (!config_file_name_is_safe(name) || !config_file_format(name))
            fail(STATUS_DAEMON_ERROR, "The stored name '%.*s' is not that of a config file inside a folder.",
                 SLICE_ARG(name));
        if (!FLAG(cli, force) && path_exists(path_in(folder, name)))
            fail(STATUS_USAGE, "%s already exists. Choose another folder, or overwrite with --force.",
                 path_in(folder, name));
    }
    EACH_ITEM (file, files)
        output_write(path_in(folder, TEXT_OF(file, "name")), TEXT_OF(file, "text"), FLAG(cli, force) != NULL);
    if (FLAG(cli, json))
        printf("{\"revision\":%" PRId64 ",\"files\":%zu}\n", INT_OF(result, "revision"), object_count(files));
    else
        print(STYLE_PLAIN, "Wrote the %zu file%s of revision %" PRId64 " to %s.\n", object_count(files),
              object_count(files) == 1 ? "" : "s", INT_OF(result, "revision"), folder);
    return STATUS_DONE;
}

int command_tags(const struct cli *cli) {
    struct config *config = load_config_or_fail(cli->arguments[0]);
    struct buffer packed = {0};
    struct items tags = items_open(map_key(map_open(&packed), "tags"));
    for (size_t i = 0; i < config->rules.tags.count; i++) {
        const struct known_tag *tag = config->rules.tags.items[i];
        if (tag->listed && FLAG(cli, json))
            pack_slice(items_next(&tags), tag->name);
        else if (tag->listed)
            print(tag->channel < 0 ? STYLE_PLAIN : tag->channel, "%s\n", tag->name.ptr);
    }
    if (FLAG(cli, json)) {
        print_packed_line(&packed);
    }
    buffer_free(&packed);
    config_free(config);
    return STATUS_DONE;
}

int command_graph(const struct cli *cli) {
    int channel = channel_argument(cli->arguments[1]),
        format = FLAG(cli, format) ? flag_word(cli, FLAG_format, graph_format_words) : GRAPH_DOT;
    if (format < 0) fail(STATUS_USAGE, "--format takes dot or mermaid, not '%s'.", FLAG(cli, format));
    struct config *config = load_config_or_fail(cli->arguments[0]);
    struct buffer text = {0};
    graph_draw(&config->rules, channel, (enum graph_format)format, LARGEST_GRAPH, &text);
    bool drawn = !text.failed;
    if (drawn) fputs(buffer_text(&text), stdout);
    buffer_free(&text);
    config_free(config);
    if (!drawn) fail(STATUS_USAGE, "The graph passes the limit of 256 MiB.");
    return STATUS_DONE;
}
