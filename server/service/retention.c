#include "server/service/retention.h"

#include "server/service/methods.h"

/* A burst of so many events is pruned at once; a trickle waits a second, to share one commit. */
#define PRUNE_AT_ONCE 8192

static bool is_enabled(const struct service *service) {
    return service->options.retain_events || service->options.retain_us;
}

void retention_note_events(struct service *service, size_t count) {
    if (!count || !is_enabled(service)) return;
    service->events_since_retention += count;
    int64_t due_us =
        service->now.steady_us + (service->events_since_retention < PRUNE_AT_ONCE ? SECOND_US : 0);
    if (due_us < service->retention_due_us) service->retention_due_us = due_us;
}

int64_t retention_deadline(const struct service *service) {
    int64_t due_us = store_needs_sweep(service->store) ? 0
                     : is_enabled(service)             ? service->retention_due_us
                                                       : SERVICE_NO_DEADLINE;
    return due_us > service->retry_at_us ? due_us : service->retry_at_us;
}

/* Keeps the events from `first` on, and the whole of a parallel batch that it falls in. */
static int prune(struct service *service, struct instance *instance, int64_t first) {
    struct timeline *timeline = instance->timeline;
    if (first > timeline->head.seq) first = timeline->head.seq + 1;
    if (first > timeline->first_seq && first <= timeline->head.seq) {
        const struct record *record = store_record(service->store, timeline, first);
        if (!record) return -1;
        if (record->batch) first = record->batch;
    }
    if (first <= timeline->first_seq) return 0;
    store_prune(service->store, timeline, first);
    instance->oldest_us = 0;
    return 0;
}

static int find_oldest(struct service *service, struct instance *instance) {
    const struct timeline *timeline = instance->timeline;
    if (instance->oldest_us || timeline->first_seq > timeline->head.seq) return 0;
    const struct record *record = store_record(service->store, timeline, timeline->first_seq);
    if (record) instance->oldest_us = record->time_us;
    return record ? 0 : -1;
}

static int apply_settings(struct service *service, struct instance *instance) {
    const struct service_options *options = &service->options;
    if (options->retain_events &&
        prune(service, instance, instance->timeline->head.seq - options->retain_events + 1))
        return -1;
    if (!options->retain_us) return 0;
    int64_t cutoff_us = service->now.wall_us - options->retain_us;
    if (find_oldest(service, instance)) return -1;
    if (instance->oldest_us && instance->oldest_us <= cutoff_us) {
        int64_t last = store_seq_at_time(service->store, instance->timeline, cutoff_us);
        if (last < 0 || prune(service, instance, last + 1) || find_oldest(service, instance)) return -1;
    }
    int64_t wait_us = instance->oldest_us - cutoff_us,
            due_us = service->now.steady_us + (wait_us > SECOND_US ? wait_us : SECOND_US);
    if (instance->oldest_us && due_us < service->retention_due_us) service->retention_due_us = due_us;
    return 0;
}

void retention_work(struct service *service) {
    bool due = is_enabled(service) && service->retention_due_us <= service->now.steady_us;
    int status = 0;
    if (due) {
        service->retention_due_us = SERVICE_NO_DEADLINE;
        service->events_since_retention = 0;
        CHAIN_EACH (link, &service->instances)
            status |= apply_settings(service, CHAIN_ITEM(link, struct instance, in_all));
        status |= service_commit(service);
    }
    if (store_needs_sweep(service->store)) store_sweep(service->store);
    if (!(status | service_commit(service))) return;
    CHAIN_EACH (link, &service->instances) CHAIN_ITEM(link, struct instance, in_all)->oldest_us = 0;
    service->retention_due_us = service->retry_at_us = service->now.steady_us + SECOND_US;
}

enum rpc_error method_prune(struct call *call) {
    struct service *service = call->service;
    const struct timeline *timeline = call->instance->timeline;
    if (!!OPTION(call, before) + !!OPTION(call, before_time_us) + !!OPTION(call, keep_events) != 1)
        return REFUSE(call, RPC_BAD_REQUEST,
                      "prune takes exactly one of before, before_time_us and keep_events.");
    int64_t was_first = timeline->first_seq, first = object_int(OPTION(call, before)),
            time_us = object_int(OPTION(call, before_time_us));
    if (OPTION(call, keep_events)) first = timeline->head.seq - object_int(OPTION(call, keep_events)) + 1;
    if (time_us > 0 && (first = store_seq_at_time(service->store, timeline, time_us - 1) + 1) == 0)
        return call_storage_error(call);
    if (prune(service, call->instance, first) || service_commit(service)) return call_storage_error(call);
    struct map result = map_open(call->out);
    map_int(result, "pruned", timeline->first_seq - was_first);
    map_int(result, "first_seq", timeline->first_seq);
    return RPC_OK;
}
