/* Applies a set of config files or tries it out, and says how the last one fared. */
#include "proto/wire/keys.h"
#include "server/service/core/config_pack.h"
#include "server/service/core/core.h"
#include "server/service/methods/methods.h"
#include "server/service/sessions/access.h"
#include "server/service/sessions/past_configs.h"
#include "server/service/sessions/sessions.h"

#define CONFIG_EFFORT 4096
#define DRY_RUN_COST (4 * (size_t)CONFIG_QUERY_SHORT)

static enum rpc_error gather_request(struct call *call, struct config_files *files,
                                     struct diagnostics *diagnostics) {
    size_t bytes = 0, count = object_count(call->arguments);
    for (size_t i = 0; i < count; i++) {
        const msgpack_object *file = object_at(call->arguments, i), *name = object_get(file, KEY_NAME),
                             *text = object_get(file, KEY_TEXT);
        if (!object_is_text(name) || !object_is_text(text))
            return REFUSE(call, RPC_BAD_REQUEST, "File %zu must be a map of 'name' and 'text'.", i);
        bytes += object_text(text).len;
        if (bytes > LIMIT_CONFIG_BYTES || count > LIMIT_CONFIG_FILES)
            return REFUSE(call, RPC_LIMIT, "The configuration passes the limit of 8 MiB and %d files in all.",
                          LIMIT_CONFIG_FILES);
        config_files_add(files, object_text(name), object_text(text), diagnostics);
    }
    return RPC_OK;
}

static void pack_verdict(struct call *call, bool ok, const struct diagnostics *diagnostics) {
    struct map result = map_open(call->out);
    map_bool(result, KEY_OK, ok);
    map_int(result, KEY_REVISION, call->configuration->revision);
    diagnostics_pack(diagnostics, map_key(result, KEY_DIAGNOSTICS));
}

static enum rpc_error load_dry(struct call *call, struct config_query *query) {
    struct config_files files = {0};
    enum rpc_error error = gather_request(call, &files, &query->diagnostics);
    if (!error && !query->diagnostics.errors) query->loaded = config_load(&files, false, &query->diagnostics);
    config_files_free(&files);
    return error;
}

static enum rpc_error judge_dry(struct call *call, struct config_query *query) {
    bool ok = query->loaded && !query->diagnostics.errors;
    if (ok) configuration_warn_of_strays(call->configuration, &query->loaded->rules, &query->diagnostics);
    pack_verdict(call, ok, &query->diagnostics);
    return RPC_OK;
}

static enum rpc_error apply(struct call *call, struct config_files *files, struct diagnostics *diagnostics) {
    enum apply_status status =
        configuration_apply(core_configuration(call->sessions->core), files, diagnostics);
    if (status == APPLY_NOT_STORED) return call_storage_error(call);
    pack_verdict(call, status == APPLY_DONE, diagnostics);
    return RPC_OK;
}

enum rpc_error method_config_apply(struct call *call) {
    bool dry_run = object_bool(OPTION(call, dry_run));
    if (!dry_run && access_may_write(call)) return RPC_FORBIDDEN;
    if (call->sessions->options->config_from_folder)
        return REFUSE(
            call, RPC_FORBIDDEN,
            "The daemon was started with --config, so that folder is the truth. Save the files there.");
    if (dry_run)
        return config_query_run(call, &(struct config_query){.work = load_dry, .finish = judge_dry},
                                DRY_RUN_COST);
    struct config_files files = {0};
    struct diagnostics diagnostics = {0};
    enum rpc_error error = gather_request(call, &files, &diagnostics);
    if (!error) error = apply(call, &files, &diagnostics);
    config_files_free(&files);
    diagnostics_free(&diagnostics);
    call->effort += CONFIG_EFFORT;
    return error;
}

enum rpc_error method_config_status(struct call *call) {
    struct map result = map_open(call->out);
    map_bool(result, KEY_OK, !call->configuration->failure.errors);
    map_int(result, KEY_REVISION,
            OPTION(call, revision) ? object_int(OPTION(call, revision)) : call->configuration->revision);
    map_bool(result, KEY_FROM_FOLDER, call->sessions->options->config_from_folder);
    diagnostics_pack(&call->configuration->failure, map_key(result, KEY_DIAGNOSTICS));
    map_packed(result, KEY_WARNINGS, past_config_warnings(call));
    return RPC_OK;
}
