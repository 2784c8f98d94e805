#include "server/embed/embed_options.h"

#include "client/src/values/value.h"

#define EVENTS_IN_MEMORY 100000

const char *embed_options_db(const gf_embed_options *options) {
    return options->db ? options->db : ":memory:";
}

static bool is_in_memory(const gf_embed_options *options) {
    return strcmp(embed_options_db(options), ":memory:") == 0;
}

gf_result embed_options_check(const gf_embed_options *options, struct fault *fault) {
    bool would_write = options->config_dir || options->config_file_count || options->retain_events;
    bool misreads = options->read_only && (is_in_memory(options) || would_write);
    bool lacks_files = options->config_file_count && !options->config_files;
    if (!misreads && !lacks_files && options->retain_events >= 0) return GF_OK;
    fault_format(fault,
                 "These embed options do not fit: read_only takes a db file and nothing to write to it, "
                 "and no count may be negative.");
    return GF_ERR_ARGUMENT;
}

int64_t embed_options_retained(const gf_embed_options *options) {
    if (!options->retain_events && is_in_memory(options)) return EVENTS_IN_MEMORY;
    return options->retain_events;
}

void embed_options_add_files(const gf_embed_options *options, struct config_files *files,
                             struct diagnostics *diagnostics) {
    for (size_t i = 0; i < options->config_file_count; i++)
        config_files_add(files, slice_of(options->config_files[i].name),
                         config_file_text(&options->config_files[i]), diagnostics);
}

void embed_options_describe_errors(const struct diagnostics *diagnostics, const char *folder,
                                   struct fault *fault) {
    struct buffer lines = {0};
    for (size_t i = 0; i < diagnostics->items.count && lines.len < sizeof fault->message; i++) {
        const struct diagnostic *item = diagnostics->items.items[i];
        if (!item->error) continue;
        if (lines.len) buffer_add_char(&lines, '\n');
        diagnostic_format(item, folder, &lines);
    }
    fault_format(fault, "%s", lines.len ? buffer_text(&lines) : "Out of memory.");
    buffer_free(&lines);
}

void embed_options_log(const gf_embed_options *options, enum log_level level, const char *message) {
    static const gf_log_level levels[] = {
        [LOG_INFO] = GF_LOG_INFO, [LOG_WARNING] = GF_LOG_WARNING, [LOG_ERROR] = GF_LOG_ERROR};
    if (options->on_log) options->on_log(levels[level], message, options->user);
    if (options->log) options->log(message, options->user);
}
