#include "tools/shared/stand_in.h"

#include "proto/base/printable.h"
#include "proto/os/self.h"
#include <gameflow_embed.h>
#include <inttypes.h>
#include <stdlib.h>

const char *instance_named(const char *option) {
    const char *name = option && *option ? option : self_variable("GAMEFLOW_INSTANCE");
    return name && *name ? name : NULL;
}

gf_result daemon_open_unattached(const gf_options *given, gf_client **client, struct fault *fault) {
    gf_error error;
    gf_options options = *given;
    options.instance = NULL;
    options.must_exist = false;
    options.no_instance = true;
    options.error = &error;
    gf_result result = gf_open(&options, client);
    if (result) fault_format(fault, "%s", error.message);
    return result;
}

gf_result daemon_list_few(gf_client *daemon, const char *name, gf_value **answer) {
    *answer = NULL;
    gf_builder *options = gf_builder_new();
    if (!options) return GF_ERR_MEMORY;
    gf_build_map(options);
    gf_build_string(options, name ? "name" : "limit");
    if (name)
        gf_build_string(options, name);
    else
        gf_build_int(options, 2);
    gf_build_end(options);
    gf_result result = gf_call(daemon, "instances", options, answer);
    gf_builder_free(options);
    /* Version 0.1.0 takes no options. */
    return result == GF_ERR_BAD_REQUEST ? gf_instances(daemon, answer) : result;
}

static bool daemon_is_empty(gf_client *daemon) {
    gf_value *answer;
    if (daemon_list_few(daemon, NULL, &answer) != GF_OK) return false;
    size_t count = gf_value_count(gf_value_get(answer, "instances"));
    gf_value_free(answer);
    return count == 0;
}

bool instance_is_missed(gf_client *daemon, const char *instance) {
    return strcmp(instance, DEFAULT_INSTANCE) != 0 || !daemon_is_empty(daemon);
}

static const char *text_of(const gf_value *map, const char *key) {
    return gf_value_string(gf_value_get(map, key));
}

static gf_result open_service(const gf_value *stored, const gf_options *given, gf_client **client,
                              struct fault *fault) {
    size_t count = gf_value_count(stored);
    gf_config_file *files = calloc(count + 1, sizeof *files);
    if (!files) {
        fault_format(fault, "Out of memory.");
        return GF_ERR_MEMORY;
    }
    for (size_t i = 0; i < count; i++) {
        const gf_value *file = gf_value_at(stored, i);
        files[i].name = text_of(file, "name");
        files[i].text = gf_value_text(gf_value_get(file, "text"), &files[i].size);
    }
    gf_error error;
    gf_options options = {.name = given->name,
                          .instance = given->instance,
                          .timeout_ms = given->timeout_ms,
                          .async_limit = 1,
                          .on_warning = given->on_warning,
                          .user = given->user,
                          .error = &error};
    gf_embed_options embed = {.config_files = files, .config_file_count = count};
    gf_result result = gf_open_embedded(&options, &embed, client);
    if (result) fault_format(fault, "%s", error.message);
    free(files);
    return result;
}

gf_result stand_in_open(gf_client *source, const gf_options *options, gf_client **client, int64_t *revision,
                        struct fault *fault) {
    gf_value *config;
    gf_result result = gf_config_get(source, 0, &config);
    if (result) {
        fault_format(fault, "%s", gf_last_error(source));
        return result;
    }
    result = open_service(gf_value_get(config, "files"), options, client, fault);
    if (!result) *revision = gf_value_int(gf_value_get(config, "revision"));
    gf_value_free(config);
    return result;
}

static const gf_value *first_error(const gf_value *diagnostics) {
    for (size_t i = 0; i < gf_value_count(diagnostics); i++) {
        const gf_value *item = gf_value_at(diagnostics, i);
        if (strcmp(text_of(item, "severity"), "error") == 0) return item;
    }
    return NULL;
}

/* In the words of the daemon's own snapshots. */
static void build_config_error(gf_builder *out, const gf_value *error) {
    const char *file = text_of(error, "file");
    int64_t line = gf_value_int(gf_value_get(error, "line"));
    struct buffer text = {0};
    printable_add(&text, slice_of(*file ? file : "configuration"));
    if (line)
        buffer_printf(&text, ":%" PRId64 ":%" PRId64, line, gf_value_int(gf_value_get(error, "column")));
    buffer_add_text(&text, ": error: ");
    printable_add(&text, slice_of(text_of(error, "message")));
    gf_build_string(out, "config_error");
    gf_build_string(out, buffer_text(&text));
    buffer_free(&text);
}

static void build_amended(gf_builder *out, const gf_value *result, const gf_value *status) {
    gf_build_map(out);
    for (size_t i = 0; i < gf_value_count(result); i++) {
        const char *key = gf_value_key(result, i);
        gf_build_string(out, key);
        if (strcmp(key, "snapshot") == 0)
            build_amended(out, gf_value_at(result, i), status);
        else if (strcmp(key, "config_revision") == 0)
            gf_build_value(out, gf_value_get(status, "revision"));
        else
            gf_build_value(out, gf_value_at(result, i));
    }
    const gf_value *error = first_error(gf_value_get(status, "diagnostics"));
    if (error && gf_value_get(result, "channels")) build_config_error(out, error);
    gf_build_end(out);
}

gf_value *stand_in_amend(const gf_value *result, const gf_value *config_status) {
    gf_builder *builder = gf_builder_new();
    gf_value *amended = NULL;
    if (!builder) return NULL;
    build_amended(builder, result, config_status);
    gf_builder_value(builder, &amended);
    gf_builder_free(builder);
    return amended;
}
