/* Methods about the daemon itself: its clients, figures and backups. */
#include "proto/wire/keys.h"
#include "server/service/core/core.h"
#include "server/service/core/note_codec.h"
#include "server/service/methods/methods.h"
#include "server/service/methods/named.h"
#include "server/service/sessions/sessions.h"
#include "server/service/sessions/subscription.h"
#include "server/service/sessions/will.h"
#include "server/store/backup.h"
#include <stdlib.h>

enum rpc_error method_clients(struct call *call) {
    struct items clients = items_open(map_key(map_open(call->out), KEY_CLIENTS));
    CHAIN_EACH (link, &call->sessions->all) {
        const struct session *session = CHAIN_ITEM(link, struct session, in_all);
        if (session->access == ACCESS_NONE) continue;
        struct map map = map_open(items_next(&clients));
        map_int(map, KEY_ID, session->id);
        map_optional(map, KEY_NAME, name_slice(&session->name));
        map_optional(map, KEY_INSTANCE,
                     name_slice(session->instance ? &session->instance->name : &session->instance_name));
        map_slice(map, KEY_PEER, name_slice(&session->peer));
        map_bool(map, KEY_READ_ONLY, session->access == ACCESS_READ);
        map_int(map, KEY_SINCE_US, session->opened.wall_us);
        map_int(map, KEY_REQUESTS, session->requests);
        map_size(map, KEY_SUBSCRIPTIONS, session->subscription_count);
        map_size(map, KEY_UNSENT_BYTES, session_output(session).len);
        buffer_clear(call->text);
        will_describe(session, call->text);
        if (call->text->failed) return REFUSE_NO_MEMORY(call);
        if (call->text->len) note_pack_lines(map_key(map, KEY_WILL), buffer_slice(call->text));
    }
    call->effort += clients.count;
    return RPC_OK;
}

enum rpc_error method_statistics(struct call *call) {
    int64_t size = store_size(call->store);
    if (size < 0) return call_storage_error(call);
    struct core_figures figures = core_figures(call->sessions->core);
    size_t subscriptions = 0, lagging = 0;
    CHAIN_EACH (link, &call->sessions->all) {
        const struct session *session = CHAIN_ITEM(link, struct session, in_all);
        subscriptions += session->subscription_count;
        if (subscriptions_lag(session)) lagging++;
    }
    struct map result = map_open(call->out);
    map_text(result, KEY_VERSION, GAMEFLOW_VERSION);
    map_int(result, KEY_UPTIME_US, figures.uptime_us);
    map_size(result, KEY_CLIENTS, call->sessions->count);
    map_size(result, KEY_INSTANCES, core_instances(call->sessions->core)->index.count);
    map_size(result, KEY_SUBSCRIPTIONS, subscriptions);
    map_int(result, KEY_CONFIG_REVISION, call->configuration->revision);
    meters_pack(figures.meters, figures.steady_us, figures.uptime_us, result);
    struct map queues = map_open(map_key(result, KEY_QUEUES));
    map_size(queues, KEY_INPUT_BYTES, call->sessions->input_bytes);
    map_size(queues, KEY_OUTPUT_BYTES, call->sessions->output_bytes);
    map_size(queues, KEY_LAGGING_CLIENTS, lagging);
    struct map database = map_open(map_key(result, KEY_DATABASE));
    map_int(database, KEY_BYTES, size);
    map_int(database, KEY_LOG_PAGES, store_log_pages(call->store));
    map_text(database, KEY_SYNC, call->sessions->options->store.sync_full ? "full" : "normal");
    map_bool(database, KEY_FAILING, figures.failing);
    return RPC_OK;
}

struct copying {
    struct job job;
    struct backup *backup;
};

static enum rpc_error copy_slice(struct job *job, struct call *call, bool *done) {
    int status = backup_step(((struct copying *)job)->backup, call->error);
    *done = status == 0;
    if (*done) map_int(map_open(call->out), KEY_BYTES, store_size(call->store));
    return status < 0 ? RPC_STORAGE : RPC_OK;
}

static void free_copying(struct job *job) {
    backup_free(((struct copying *)job)->backup);
    free(job);
}

enum rpc_error method_backup(struct call *call) {
    char path[LIMIT_PATH];
    enum rpc_error error = file_named(call, object_text(call->arguments), path);
    if (error) return error;
    core_store_refusals(call->sessions->core);
    struct copying *copying = malloc(sizeof *copying);
    if (!copying) return REFUSE_NO_MEMORY(call);
    *copying =
        (struct copying){{.step = copy_slice, .free = free_copying},
                         backup_begin(call->store, path, object_bool(OPTION(call, overwrite)), call->error)};
    if (!copying->backup) {
        free(copying);
        return RPC_BAD_REQUEST;
    }
    call->session->job = &copying->job;
    return RPC_OK;
}
