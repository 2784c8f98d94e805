#include "server/service/core/configure.h"

#include "proto/wire/keys.h"
#include "server/service/core/config_pack.h"
#include "server/service/methods/methods.h"
#include "server/service/sessions/config_query.h"
#include "server/service/sessions/subscription.h"
#include "server/service/sessions/tag_warnings.h"
#include "server/store/revisions.h"
#include <inttypes.h>

#define MOST_LOGGED 50
#define CONFIG_EFFORT 4096
#define DRY_RUN_COST (4 * (size_t)CONFIG_QUERY_SHORT)

static const char *format_line(struct service *service, const struct diagnostic *diagnostic) {
    buffer_clear(&service->text);
    diagnostic_format(diagnostic, NULL, &service->text);
    return buffer_text(&service->text);
}

static void log_diagnostics(struct service *service, const struct diagnostics *diagnostics) {
    size_t logged[2] = {0, 0};
    for (size_t i = 0; i < diagnostics->items.count; i++) {
        const struct diagnostic *item = diagnostics->items.items[i];
        if (logged[item->error]++ < MOST_LOGGED)
            service_log(service, item->error ? LOG_ERROR : LOG_WARNING, "%s", format_line(service, item));
    }
    if (logged[0] > MOST_LOGGED || logged[1] > MOST_LOGGED)
        service_log(service, LOG_WARNING, "There is more; 'gameflow check' shows it all.");
}

static const struct diagnostic *first_error(const struct diagnostics *diagnostics) {
    for (size_t i = 0; i < diagnostics->items.count; i++)
        if (((const struct diagnostic *)diagnostics->items.items[i])->error)
            return diagnostics->items.items[i];
    return NULL;
}

/* A state that was renamed without a redirect has silently lost its rule. */
static void warn_of_strays(struct service *service, const struct rules *next,
                           struct diagnostics *diagnostics) {
    CHAIN_EACH (link, &service->instances) {
        const struct instance *instance = CHAIN_ITEM(link, struct instance, in_all);
        for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
            slice state = instance->timeline->head.channels[channel].state;
            const struct known_tag *before = rules_find(&service->config->rules, state),
                                   *after = rules_find(next, state);
            bool stays = judge_carry_over(next, channel, state).len &&
                         !(after && (after->declared || after->redirect));
            if (stays && (next->channels[channel].strict || (before && (before->declared || !after))))
                diagnose_warning(diagnostics, (struct origin){0},
                                 "%s of the instance '%s' is in %s, which the configuration does not "
                                 "declare. If it was renamed, add a redirect.",
                                 channel_words[channel], instance->name.text, state.ptr);
        }
    }
}

struct gathering {
    struct config_files files;
    struct diagnostics diagnostics;
};

static bool gather_file(slice name, slice text, void *context) {
    struct gathering *gathering = context;
    return config_files_keep(&gathering->files, name, text, &gathering->diagnostics);
}

static void free_gathering(struct gathering *gathering) {
    config_files_free(&gathering->files);
    diagnostics_free(&gathering->diagnostics);
}

/* Those that touch no channel, of which an Unreal project may have thousands, are left out. */
static void pack_redirects(const struct rules *rules, struct buffer *out) {
    buffer_free(out);
    struct items pairs = items_open(out);
    for (size_t i = 0; i < rules->tags.count; i++) {
        const struct known_tag *tag = rules->tags.items[i];
        if (!tag->redirect || (tag->channel < 0 && tag->redirect->channel < 0)) continue;
        pack_array(items_next(&pairs), 2);
        pack_slice(out, tag->name);
        pack_slice(out, tag->redirect->name);
    }
}

static void keep_warnings(struct service *service, const struct diagnostics *diagnostics) {
    buffer_free(&service->config_warnings);
    diagnostics_pack(diagnostics, &service->config_warnings);
}

void configure_close(struct service *service) {
    advice_forget(service);
    buffer_free(&service->redirects);
    buffer_free(&service->config_warnings);
    diagnostics_free(&service->config_failure);
    config_free(service->config);
}

int configure_from_store(struct service *service, struct fault *fault) {
    struct gathering stored = {0};
    service->revision = revisions_latest(service->store);
    int status = service->revision < 0 ||
                 revisions_walk_files(service->store, service->revision, NO_SLICE, gather_file, &stored);
    if (status) fault_format(fault, "%s", store_error(service->store));
    if (!status && service->revision)
        service->config = config_load(&stored.files, false, &stored.diagnostics);
    if (stored.diagnostics.errors) {
        const struct diagnostic *error = first_error(&stored.diagnostics);
        config_free(service->config);
        service->config = NULL;
        if (!service->options.host_configures)
            status = FAULT(
                fault, "The stored configuration cannot be loaded (%s). Start with --config to replace it.",
                error ? format_line(service, error) : "out of memory");
    }
    if (!service->config) service->config = config_empty();
    if (!service->config) status = FAULT(fault, "Out of memory.");
    if (!status && !service->options.host_configures) {
        warn_of_strays(service, &service->config->rules, &stored.diagnostics);
        log_diagnostics(service, &stored.diagnostics);
    }
    if (!status) {
        pack_redirects(&service->config->rules, &service->redirects);
        keep_warnings(service, stored.diagnostics.errors ? &(struct diagnostics){0} : &stored.diagnostics);
    }
    free_gathering(&stored);
    return status ? -1 : 0;
}

/* A failure dooms the open transaction. */
static void carry_over(struct service *service, struct instance *instance) {
    struct flow_command adopt = {.kind = COMMAND_ADOPT_RULES, .source = slice_of("config")};
    if (instance_step(service, instance, &adopt))
        store_fail_memory(service->store);
    else
        instance_take_step(service, instance);
}

/* Swaps `config` with the one in force, and back if it cannot be stored. */
static bool put_in_force(struct service *service, struct config **config) {
    struct config *old = service->config;
    int64_t revision = service->revision + 1;
    service->config = *config;
    for (size_t i = 0; i < (*config)->files.items.count; i++) {
        const struct config_file *file = (*config)->files.items.items[i];
        revisions_add_file(service->store, revision, file->name, file->text);
    }
    CHAIN_EACH (link, &service->instances) {
        struct instance *instance = CHAIN_ITEM(link, struct instance, in_all);
        revisions_adopt(service->store, instance->timeline, instance->timeline->head.seq, revision);
        carry_over(service, instance);
    }
    if (service_commit(service)) {
        service->config = old;
        return false;
    }
    *config = old;
    service->revision = revision;
    diagnostics_free(&service->config_failure);
    advice_forget(service);
    pack_redirects(&service->config->rules, &service->redirects);
    subscriptions_announce_config(service, NULL);
    service_log(service, LOG_INFO, "Configuration revision %" PRId64 " is in force.", revision);
    return true;
}

static enum apply_status apply(struct service *service, struct config_files *files,
                               struct diagnostics *diagnostics) {
    struct config *config = diagnostics->errors ? NULL : config_load(files, false, diagnostics);
    enum apply_status status = config && !diagnostics->errors ? APPLY_DONE : APPLY_INVALID;
    config_files_free(files);
    if (!status) warn_of_strays(service, &config->rules, diagnostics);
    if (!status && !config_files_equal(&config->files, &service->config->files) &&
        !put_in_force(service, &config))
        status = APPLY_NOT_STORED;
    if (!status) keep_warnings(service, diagnostics);
    config_free(config);
    return status;
}

enum apply_status service_apply_config(struct service *service, struct config_files *files,
                                       struct diagnostics *diagnostics, struct moment now) {
    service_set_time(service, now);
    service_commit(service);
    enum apply_status status = apply(service, files, diagnostics);
    if (status == APPLY_NOT_STORED)
        diagnose_error(diagnostics, (struct origin){0}, "it could not be stored. %s",
                       store_error(service->store));
    log_diagnostics(service, diagnostics);
    diagnostics_free(&service->config_failure);
    for (size_t i = 0; i < diagnostics->items.count; i++) {
        const struct diagnostic *item = diagnostics->items.items[i];
        if (item->error) diagnose_error(&service->config_failure, item->origin, "%s", item->message);
    }
    return status;
}

void configure_pack_failure(struct service *service, struct map snapshot) {
    const struct diagnostic *error = first_error(&service->config_failure);
    if (error) map_text(snapshot, KEY_CONFIG_ERROR, format_line(service, error));
}

static enum rpc_error gather_request(struct call *call, struct gathering *given) {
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
        config_files_add(&given->files, object_text(name), object_text(text), &given->diagnostics);
    }
    return RPC_OK;
}

static void pack_verdict(struct call *call, bool ok, const struct diagnostics *diagnostics) {
    struct map result = map_open(call->out);
    map_bool(result, KEY_OK, ok);
    map_int(result, KEY_REVISION, call->service->revision);
    diagnostics_pack(diagnostics, map_key(result, KEY_DIAGNOSTICS));
}

static enum rpc_error load_dry(struct call *call, struct config_query *query) {
    struct gathering given = {0};
    enum rpc_error error = gather_request(call, &given);
    if (!error && !given.diagnostics.errors)
        query->loaded = config_load(&given.files, false, &given.diagnostics);
    config_files_free(&given.files);
    query->diagnostics = given.diagnostics;
    return error;
}

static enum rpc_error judge_dry(struct call *call, struct config_query *query) {
    bool ok = query->loaded && !query->diagnostics.errors;
    if (ok) warn_of_strays(call->service, &query->loaded->rules, &query->diagnostics);
    pack_verdict(call, ok, &query->diagnostics);
    return RPC_OK;
}

enum rpc_error method_config_apply(struct call *call) {
    struct service *service = call->service;
    bool dry_run = object_bool(OPTION(call, dry_run));
    if (!dry_run && session_may_write(call)) return RPC_FORBIDDEN;
    if (service->options.config_from_folder)
        return REFUSE(
            call, RPC_FORBIDDEN,
            "The daemon was started with --config, so that folder is the truth. Save the files there.");
    if (dry_run)
        return config_query_run(call, &(struct config_query){.work = load_dry, .finish = judge_dry},
                                DRY_RUN_COST);
    struct gathering given = {0};
    enum rpc_error error = gather_request(call, &given);
    enum apply_status status = error ? APPLY_INVALID : apply(service, &given.files, &given.diagnostics);
    if (status == APPLY_NOT_STORED) error = call_storage_error(call);
    if (!status) log_diagnostics(service, &given.diagnostics);
    pack_verdict(call, !status, &given.diagnostics);
    free_gathering(&given);
    call->effort += CONFIG_EFFORT;
    return error;
}

enum rpc_error method_config_status(struct call *call) {
    struct service *service = call->service;
    struct map result = map_open(call->out);
    map_bool(result, KEY_OK, !service->config_failure.errors);
    map_int(result, KEY_REVISION, service->revision);
    map_bool(result, KEY_FROM_FOLDER, service->options.config_from_folder);
    diagnostics_pack(&service->config_failure, map_key(result, KEY_DIAGNOSTICS));
    map_packed(result, KEY_WARNINGS, &service->config_warnings);
    return RPC_OK;
}
