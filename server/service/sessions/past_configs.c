#include "server/service/sessions/past_configs.h"

#include "server/service/core/config_pack.h"
#include "server/service/sessions/sessions.h"
#include "server/store/revisions.h"
#include <inttypes.h>
#include <stdlib.h>

#define FILE_EFFORT 4
#define BYTES_IN_AN_EFFORT 256

static void drop_last(struct past_configs *configs) {
    struct past_config *last = &configs->kept[--configs->count];
    config_free(last->config);
    buffer_free(&last->warnings);
}

void past_configs_free(struct past_configs *configs) {
    while (configs->count) drop_last(configs);
}

static const struct past_config *put_first(struct past_configs *configs, size_t index) {
    struct past_config chosen = configs->kept[index];
    memmove(configs->kept + 1, configs->kept, index * sizeof chosen);
    configs->kept[0] = chosen;
    return configs->kept;
}

static const struct past_config *find(struct past_configs *configs, int64_t revision) {
    for (size_t i = 0; i < configs->count; i++)
        if (configs->kept[i].revision == revision) return put_first(configs, i);
    return NULL;
}

static size_t bytes_kept(const struct past_configs *configs) {
    size_t bytes = 0;
    for (size_t i = 0; i < configs->count; i++)
        if (configs->kept[i].config) bytes += configs->kept[i].config->files.bytes;
    return bytes;
}

/* Takes what the query loaded. */
static const struct past_config *keep(struct past_configs *configs, struct config_query *query) {
    if (configs->count == MOST_PAST_CONFIGS) drop_last(configs);
    struct past_config *added = &configs->kept[configs->count++];
    *added = (struct past_config){.revision = query->revision};
    if (!query->diagnostics.errors) {
        added->config = query->loaded;
        query->loaded = NULL;
        diagnostics_pack(&query->diagnostics, &added->warnings);
    }
    put_first(configs, configs->count - 1);
    while (configs->count > 1 && bytes_kept(configs) > LIMIT_CONFIG_BYTES) drop_last(configs);
    return configs->kept;
}

/* ---- Loading */

void past_loader_stop(struct past_loader *loader) {
    if (!loader->session) return;
    struct sessions *sessions = loader->session->sessions;
    struct past_configs *configs = sessions->past_configs;
    bool had_turn = configs->loading == loader;
    chain_remove(&loader->in_waiting);
    config_query_clear(&loader->query);
    if (loader->task) config_task_free(loader->task);
    *loader = (struct past_loader){0};
    if (!had_turn) return;
    configs->loading = NULL;
    while (!chain_is_empty(&configs->waiting)) {
        struct session *waiter =
            CHAIN_ITEM(chain_take(&configs->waiting), struct past_loader, in_waiting)->session;
        waiter->job->asleep = false;
        chain_add(&sessions->busy, &waiter->in_busy);
    }
}

struct reading {
    struct call *call;
    struct config_query *query; /* its subject is the file that was read last */
    bool paused;
};

static bool keep_file(slice name, slice text, void *context) {
    struct reading *reading = context;
    struct config_query *query = reading->query;
    if (!config_files_keep(&query->files, name, text, &query->diagnostics)) return false;
    name_set(&query->subject, name);
    reading->call->effort += FILE_EFFORT + text.len / BYTES_IN_AN_EFFORT;
    reading->paused = call_is_spent(reading->call);
    return !reading->paused;
}

static enum rpc_error parse(struct call *call, struct config_query *query) {
    (void)call;
    if (!query->revision)
        query->loaded = config_empty();
    else if (query->files.items.count && !query->diagnostics.errors)
        query->loaded = config_load(&query->files, false, &query->diagnostics);
    return RPC_OK;
}

static enum rpc_error read_files(struct past_loader *loader, struct call *call) {
    struct config_query *query = &loader->query;
    struct reading reading = {.call = call, .query = query};
    struct name after = query->subject;
    if (revisions_walk_files(call->store, query->revision, name_slice(&after), keep_file, &reading))
        return call_storage_error(call);
    if (reading.paused) return RPC_OK;
    query->work = parse;
    loader->task = config_task_start(call, query);
    return loader->task ? RPC_OK : REFUSE_NO_MEMORY(call);
}

enum rpc_error past_loader_step(struct past_loader *loader, struct call *call, int64_t revision,
                                const struct past_config **loaded) {
    struct past_configs *configs = call->sessions->past_configs;
    *loaded = find(configs, revision);
    if (*loaded) {
        past_loader_stop(loader);
        return RPC_OK;
    }
    if (loader->session && loader->query.revision != revision) past_loader_stop(loader);
    loader->session = call->session;
    loader->query.revision = revision;
    if (!configs->loading) configs->loading = loader;
    if (configs->loading != loader) {
        chain_add(&configs->waiting, &loader->in_waiting);
        call->session->job->asleep = true;
        return RPC_OK;
    }
    enum rpc_error error = loader->task ? RPC_OK : read_files(loader, call);
    if (error || !loader->task) return error;
    struct config_query *done = config_task_result(loader->task);
    call->session->job->asleep = !done;
    if (!done) return RPC_OK;
    *loaded = keep(configs, done);
    past_loader_stop(loader);
    return RPC_OK;
}

/* ---- Requests that wait for one */

struct waiting {
    struct job job;
    struct past_loader loader;
    int64_t revision;
};

static enum rpc_error wait_step(struct job *job, struct call *call, bool *done) {
    struct waiting *waiting = (struct waiting *)job;
    const struct past_config *loaded;
    enum rpc_error error = past_loader_step(&waiting->loader, call, waiting->revision, &loaded);
    *done = loaded != NULL;
    return error;
}

static void free_waiting(struct job *job) {
    past_loader_stop(&((struct waiting *)job)->loader);
    buffer_free(&job->request);
    free(job);
}

enum rpc_error past_config_await(struct call *call, int64_t revision, const struct config **config) {
    *config = call->configuration->config;
    if (revision == call->configuration->revision) return RPC_OK;
    const struct past_config *kept = find(call->sessions->past_configs, revision);
    *config = kept ? kept->config : NULL;
    if (kept) return RPC_OK;
    struct waiting *waiting = malloc(sizeof *waiting);
    if (!waiting) return REFUSE_NO_MEMORY(call);
    *waiting = (struct waiting){.job = {.step = wait_step, .free = free_waiting}, .revision = revision};
    buffer_add_slice(&waiting->job.request, call->frame);
    if (waiting->job.request.failed) {
        free_waiting(&waiting->job);
        return REFUSE_NO_MEMORY(call);
    }
    call->session->job = &waiting->job;
    return RPC_OK;
}

enum rpc_error past_config_use(struct call *call, int64_t revision) {
    int64_t latest = call->configuration->revision;
    if (revision > latest)
        return REFUSE(call, RPC_NOT_FOUND,
                      "There is no config revision %" PRId64 "; the latest is %" PRId64 ".", revision,
                      latest);
    const struct config *config;
    enum rpc_error error = past_config_await(call, revision, &config);
    if (error || call->session->job) return error;
    if (!config)
        return REFUSE(call, RPC_NOT_FOUND,
                      "Config revision %" PRId64 " is not kept here, or cannot be loaded. Ask about another.",
                      revision);
    call->config = config;
    return RPC_OK;
}

const struct buffer *past_config_warnings(const struct call *call) {
    const struct past_configs *configs = call->sessions->past_configs;
    for (size_t i = 0; i < configs->count; i++)
        if (configs->kept[i].config == call->config) return &configs->kept[i].warnings;
    return &call->configuration->warnings;
}
