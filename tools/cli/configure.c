/* init, check, apply, config export, tags and graph. */
#include "proto/base/embedded_file.h"
#include "proto/os/console.h"
#include "proto/os/path.h"
#include "server/config/folder.h"
#include "server/config/graph.h"
#include "tools/cli/commands.h"
#include "tools/cli/config_folder.h"
#include "tools/cli/junit.h"
#include "tools/cli/output_file.h"
#include "tools/cli/paths.h"
#include "tools/cli/session.h"
#include "tools/cli/terminal.h"
#include <stdio.h>

#define LARGEST_GRAPH (256 * MIB)

extern const struct embedded_file starter_files[];

static const char *path_in(const char *folder, slice name) {
    static struct buffer path;
    if (!*folder) fail(STATUS_USAGE, "The folder's name is empty. For the current folder write '.'.");
    buffer_clear(&path);
    path_add_joined(&path, folder, name);
    const char *text = buffer_text(&path);
    if (path.failed) must_have(NULL);
    return text;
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

static void print_report_json(const struct diagnostics *diagnostics) {
    gf_builder *json = new_map();
    entry_bool(json, "ok", !diagnostics->errors);
    entry_diagnostics(json, "diagnostics", diagnostics);
    print_map(json);
}

static void print_report(const struct cli *cli, const struct config_files *files,
                         const struct diagnostics *diagnostics) {
    size_t errors = diagnostics->errors, warnings = diagnostics->warnings;
    if (FLAG(cli, json)) {
        print_report_json(diagnostics);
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

static bool fails_check(const struct cli *cli, const struct diagnostic *item) {
    return item->error || (FLAG(cli, strict) && !item->note);
}

static void add_failed_case(const struct cli *cli, const struct diagnostic *item) {
    struct buffer file = {0}, name = {0};
    config_file_add_path(&file, cli->arguments[0], item->origin.file);
    buffer_add_slice(&name, buffer_slice(&file));
    if (item->origin.line)
        buffer_printf(&name, ":%" PRIu32 ":%" PRIu32, item->origin.line, item->origin.column);
    buffer_printf(&name, ": %s", item->message); /* viewers merge cases of one name */
    junit_add(&(struct junit_case){.class_name = "check",
                                   .name = buffer_text(&name),
                                   .file = buffer_text(&file),
                                   .line = item->origin.line,
                                   .outcome = JUNIT_FAILED,
                                   .message = item->message});
    if (file.failed || name.failed) must_have(NULL);
    buffer_free(&file);
    buffer_free(&name);
}

/* Unless something in the file fails the check. What does not is the case's output. */
static void add_passed_case(const struct cli *cli, const char *name, const struct diagnostics *diagnostics) {
    struct buffer file = {0}, remarks = {0};
    bool passes = true;
    for (size_t i = 0; i < diagnostics->items.count; i++) {
        const struct diagnostic *item = diagnostics->items.items[i];
        if (strcmp(item->origin.file, name) != 0) continue;
        if (fails_check(cli, item)) passes = false;
        diagnostic_format(item, NULL, &remarks);
        buffer_add_char(&remarks, '\n');
    }
    config_file_add_path(&file, cli->arguments[0], name);
    const char *path = buffer_text(&file);
    if (passes)
        junit_add(&(struct junit_case){
            .class_name = "check", .name = path, .file = path, .text = buffer_text(&remarks)});
    if (file.failed || remarks.failed) must_have(NULL);
    buffer_free(&file);
    buffer_free(&remarks);
}

static void add_cases(const struct cli *cli, const struct config_files *files,
                      const struct diagnostics *diagnostics) {
    for (size_t i = 0; i < diagnostics->items.count; i++)
        if (fails_check(cli, diagnostics->items.items[i])) add_failed_case(cli, diagnostics->items.items[i]);
    /* An error may keep other files from being checked, and a warning that was not kept may be in any. */
    if (diagnostics->errors || (FLAG(cli, strict) && diagnostics->warnings > DIAGNOSTICS_KEPT)) return;
    for (size_t i = 0; i < files->items.count; i++) {
        const struct config_file *file = files->items.items[i];
        add_passed_case(cli, file->name.ptr, diagnostics);
    }
}

int command_check(const struct cli *cli) {
    struct config_files files = {0};
    struct diagnostics diagnostics = {0};
    struct config *config = read_config_folder(cli->arguments[0], &files, &diagnostics)
                                ? config_load(&files, true, &diagnostics)
                                : NULL;
    const struct config_files *checked = config ? &config->files : &files;
    print_report(cli, checked, &diagnostics);
    if (FLAG(cli, junit)) add_cases(cli, checked, &diagnostics);
    bool problems = diagnostics.errors || (FLAG(cli, strict) && diagnostics.warnings);
    diagnostics_free(&diagnostics);
    config_files_free(&files);
    config_free(config);
    return problems ? STATUS_NO : STATUS_DONE;
}

static void print_applied(const struct cli *cli, const struct config_files *files, const gf_value *result) {
    struct diagnostics diagnostics = {0};
    EACH_ITEM (item, gf_value_get(result, "diagnostics")) {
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
        buffer_add_char(&line, '\n');
        console_put(stderr, buffer_slice(&line));
    }
    buffer_free(&line);
}

static const gf_value *send_files(const struct cli *cli, gf_client *client,
                                  const struct config_files *files) {
    gf_builder *params = new_builder();
    gf_build_list(params);
    for (size_t i = 0; i < files->items.count; i++) {
        const struct config_file *file = files->items.items[i];
        gf_build_map(params);
        entry_text(params, "name", file->name.ptr);
        gf_build_string(params, "text");
        gf_build_bytes(params, file->text.ptr, file->text.len);
        gf_build_end(params);
    }
    gf_build_end(params);
    gf_build_map(params);
    forward_switch(cli, FLAG_dry_run, params);
    return ask_with_options(client, "config_apply", params);
}

int command_apply(const struct cli *cli) {
    static struct config_files files;
    struct diagnostics diagnostics = {0};
    bool ok = read_config_folder(cli->arguments[0], &files, &diagnostics);
    if (ok) {
        gf_client *client = session_for_changing_server(cli);
        config_files_finish(&files, &diagnostics);
        print_unsent(cli, &files, &diagnostics);
        const gf_value *result = send_files(cli, client, &files);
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
    gf_builder *options = new_map();
    forward_integer(cli, FLAG_revision, options);
    const gf_value *result = ask_with_options(client, "config_get", options),
                   *files = gf_value_get(result, "files");
    if (!gf_value_count(files))
        fail(STATUS_NO, "No configuration is stored. 'gameflow apply DIR' stores one.");
    /* All are checked first, so that a refusal leaves the folder as it was. */
    EACH_ITEM (file, files) {
        slice name = TEXT_OF(file, "name");
        if (!config_file_name_is_safe(name) || !config_file_format(name))
            fail(STATUS_DAEMON_ERROR, "The stored name '%.*s' is not that of a config file inside a folder.",
                 SLICE_ARG(name));
        if (!path_is_portable(name))
            fail(STATUS_USAGE,
                 "No file can be called '%.*s' on this system. Export it on the one that stored it.",
                 SLICE_ARG(name));
        if (!FLAG(cli, force) && path_exists(path_in(folder, name)))
            fail(STATUS_USAGE, "%s already exists. Choose another folder, or overwrite with --force.",
                 path_in(folder, name));
    }
    EACH_ITEM (file, files)
        output_write(path_in(folder, TEXT_OF(file, "name")), TEXT_OF(file, "text"), FLAG(cli, force) != NULL);
    if (FLAG(cli, json))
        printf("{\"revision\":%" PRId64 ",\"files\":%zu}\n", INT_OF(result, "revision"),
               gf_value_count(files));
    else
        print(STYLE_PLAIN, "Wrote the %zu file%s of revision %" PRId64 " to %s.\n", gf_value_count(files),
              gf_value_count(files) == 1 ? "" : "s", INT_OF(result, "revision"), folder);
    return STATUS_DONE;
}

static void print_tags_json(const struct list *tags) {
    gf_builder *json = new_map();
    entry_list(json, "tags");
    for (size_t i = 0; i < tags->count; i++) {
        const struct known_tag *tag = tags->items[i];
        if (tag->listed) gf_build_text(json, tag->name.ptr, tag->name.len);
    }
    gf_build_end(json);
    print_map(json);
}

static void print_tags(const struct list *tags) {
    for (size_t i = 0; i < tags->count; i++) {
        const struct known_tag *tag = tags->items[i];
        if (tag->listed) print(tag->channel < 0 ? STYLE_PLAIN : tag->channel, "%s\n", tag->name.ptr);
    }
}

int command_tags(const struct cli *cli) {
    struct config *config = load_config_or_fail(cli->arguments[0]);
    if (FLAG(cli, json))
        print_tags_json(&config->rules.tags);
    else
        print_tags(&config->rules.tags);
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
    if (drawn) print_raw(buffer_slice(&text));
    buffer_free(&text);
    config_free(config);
    if (!drawn) fail(STATUS_USAGE, "The graph passes the limit of 256 MiB.");
    return STATUS_DONE;
}
