/* Methods about the daemon itself: its instances, clients, figures and backups. */
#include "proto/base/utf8.h"
#include "proto/os/path.h"
#include "proto/wire/keys.h"
#include "server/service/methods/methods.h"
#include "server/service/sessions/subscription.h"
#include "server/store/backup.h"
#include <stdlib.h>

static int by_name(const void *a, const void *b) {
    return strcmp((*(struct instance *const *)a)->name.text, (*(struct instance *const *)b)->name.text);
}

enum rpc_error method_instances(struct call *call) {
    struct service *service = call->service;
    size_t count = 0;
    void **sorted = msgpack_zone_malloc(&service->zone, (service->instance_index.count + 1) * sizeof *sorted);
    if (!sorted) return REFUSE_NO_MEMORY(call);
    CHAIN_EACH (link, &service->instances) {
        if (count < service->instance_index.count)
            sorted[count++] = CHAIN_ITEM(link, struct instance, in_all);
    }
    qsort(sorted, count, sizeof *sorted, by_name);
    pack_array(map_key(map_open(call->out), KEY_INSTANCES), count);
    for (size_t i = 0; i < count; i++) {
        const struct instance *instance = sorted[i];
        const struct timeline *timeline = instance->timeline;
        struct map map = map_open(call->out);
        map_slice(map, KEY_NAME, name_slice(&instance->name));
        map_int(map, KEY_RUN, timeline->head.run);
        map_int(map, KEY_SEQ, timeline->head.seq);
        map_int(map, KEY_FIRST_SEQ, timeline->first_seq);
        map_int(map, KEY_TIME_US, timeline->head.time_us);
        map_size(map, KEY_SUBSCRIPTIONS, chain_count(&instance->subscriptions));
    }
    call->effort += count;
    return RPC_OK;
}

enum rpc_error method_instance_delete(struct call *call) {
    struct service *service = call->service;
    slice name = object_text(call->arguments);
    struct instance *instance = table_find(&service->instance_index, name);
    if (!instance) return instance_refuse_missing(call, name);
    bool in_use = !chain_is_empty(&instance->subscriptions) || !chain_is_empty(&instance->worlds) ||
                  (instance->replayer && instance->replayer != call->session);
    CHAIN_EACH (link, &service->sessions) {
        const struct session *session = CHAIN_ITEM(link, struct session, in_all);
        in_use |= session != call->session && session->instance == instance;
    }
    if (in_use)
        return REFUSE(call, RPC_FORBIDDEN,
                      "The instance '%s' is in use. Close its clients first; 'gameflow clients' lists them.",
                      instance->name.text);
    store_delete_timeline(service->store, instance->timeline);
    enum rpc_error error = call_commit(call);
    if (error) return error;
    if (call->session->instance == instance) call->session->instance = NULL;
    table_remove(&service->instance_index, name);
    instance_free(instance);
    pack_bool(call->out, true);
    return RPC_OK;
}

enum rpc_error method_clients(struct call *call) {
    struct items clients = items_open(map_key(map_open(call->out), KEY_CLIENTS));
    CHAIN_EACH (link, &call->service->sessions) {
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
    }
    call->effort += clients.count;
    return RPC_OK;
}

enum rpc_error method_statistics(struct call *call) {
    struct service *service = call->service;
    int64_t size = store_size(service->store),
            uptime_us = service->now.steady_us - service->started.steady_us;
    if (size < 0) return call_storage_error(call);
    size_t subscriptions = 0, lagging = 0;
    CHAIN_EACH (link, &service->sessions) {
        subscriptions += CHAIN_ITEM(link, struct session, in_all)->subscription_count;
        lagging += subscriptions_lag(CHAIN_ITEM(link, struct session, in_all));
    }
    struct map result = map_open(call->out);
    map_text(result, KEY_VERSION, GAMEFLOW_VERSION);
    map_int(result, KEY_UPTIME_US, uptime_us);
    map_size(result, KEY_CLIENTS, service->session_count);
    map_size(result, KEY_INSTANCES, service->instance_index.count);
    map_size(result, KEY_SUBSCRIPTIONS, subscriptions);
    map_int(result, KEY_CONFIG_REVISION, service->revision);
    meters_pack(&service->meters, service->now.steady_us, uptime_us, result);
    struct map queues = map_open(map_key(result, KEY_QUEUES));
    map_size(queues, KEY_INPUT_BYTES, service->input_bytes);
    map_size(queues, KEY_OUTPUT_BYTES, service->output_bytes);
    map_size(queues, KEY_LAGGING_CLIENTS, lagging);
    struct map database = map_open(map_key(result, KEY_DATABASE));
    map_int(database, KEY_BYTES, size);
    map_int(database, KEY_LOG_PAGES, store_log_pages(service->store));
    map_text(database, KEY_SYNC, service->options.store.sync_full ? "full" : "normal");
    map_bool(database, KEY_FAILING, service->failing);
    return RPC_OK;
}

struct copying {
    struct job job;
    struct backup *backup;
};

static enum rpc_error copy_slice(struct job *job, struct call *call, bool *done) {
    int status = backup_step(((struct copying *)job)->backup, call->error);
    *done = status == 0;
    if (*done) map_int(map_open(call->out), KEY_BYTES, store_size(call->service->store));
    return status < 0 ? RPC_STORAGE : RPC_OK;
}

static void free_copying(struct job *job) {
    backup_free(((struct copying *)job)->backup);
    free(job);
}

enum rpc_error method_backup(struct call *call) {
    if (call->session->remote || call->session->access != ACCESS_FULL)
        return REFUSE(call, RPC_FORBIDDEN,
                      "Only a local client with full access may name a file on the daemon's machine. From "
                      "here, use 'gameflow export'.");
    slice given = object_text(call->arguments);
    char path[4096];
    if (!path_is_absolute(given) || given.len >= sizeof path || memchr(given.ptr, 0, given.len))
        return REFUSE(call, RPC_BAD_REQUEST,
                      "A backup's path must be absolute and shorter than the limit of 4096 bytes.");
    utf8_copy(path, sizeof path, given);
    struct copying *copying = malloc(sizeof *copying);
    if (!copying) return REFUSE_NO_MEMORY(call);
    *copying = (struct copying){
        {.step = copy_slice, .free = free_copying},
        backup_begin(call->service->store, path, object_bool(OPTION(call, overwrite)), call->error)};
    if (!copying->backup) {
        free(copying);
        return RPC_BAD_REQUEST;
    }
    call->session->job = &copying->job;
    return RPC_OK;
}
