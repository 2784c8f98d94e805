#include "server/service/core/retention.h"

#include "proto/wire/keys.h"
#include "server/service/methods/methods.h"
#include <stdlib.h>

/* A burst of so many events is pruned at once; a trickle waits a second, to share one commit. */
#define PRUNE_AT_ONCE 8192
#define BLOCKS_IN_A_SLICE 32
/* Enough to get past a parallel batch, which is kept whole. */
#define FEWEST_BLOCKS 8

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

/* Prunes the events before the first that is not older than the mark, whatever times follow that one. Returns
 * 1 if the blocks ran out first, 0 once it is done, or -1. */
static int prune_older(struct service *service, struct instance *instance, int64_t mark_us,
                       int64_t *blocks_left) {
    const struct timeline *timeline = instance->timeline;
    instance_check_clock(service, instance);
    const struct {
        int64_t last, mark_us;
    } stretches[] = {{instance->misdated_first - 1, mark_us},
                     {instance->misdated_last, mark_us - instance->misdated_by_us},
                     {timeline->head.seq, mark_us}};
    int64_t seq = timeline->first_seq;
    int found = 0;
    for (size_t i = 0; i < COUNT_OF(stretches) && !found; i++) {
        int64_t last = stretches[i].last < timeline->head.seq ? stretches[i].last : timeline->head.seq;
        found = store_pass_older(service->store, timeline, stretches[i].mark_us, last, &seq, blocks_left);
    }
    if (found < 0 || prune(service, instance, seq)) return -1;
    return !found && seq <= timeline->head.seq;
}

static int find_oldest(struct service *service, struct instance *instance) {
    const struct timeline *timeline = instance->timeline;
    if (instance->oldest_us || timeline->first_seq > timeline->head.seq) return 0;
    const struct record *record = store_record(service->store, timeline, timeline->first_seq);
    if (!record) return -1;
    bool is_misdated = record->seq >= instance->misdated_first && record->seq <= instance->misdated_last;
    instance->oldest_us = record->time_us + (is_misdated ? instance->misdated_by_us : 0);
    return 0;
}

static void come_back_in(struct service *service, int64_t wait_us) {
    int64_t due_us = service->now.steady_us + wait_us;
    if (due_us < service->retention_due_us) service->retention_due_us = due_us;
}

static int apply_age(struct service *service, struct instance *instance, int64_t *blocks_left) {
    /* A run whose clock is a little behind the system's must not lose its events the sooner for it. */
    int64_t now_us = instance_time(service, instance);
    if (now_us > service->now.wall_us) now_us = service->now.wall_us;
    int64_t cutoff_us = now_us - service->options.retain_us;
    if (find_oldest(service, instance)) return -1;
    if (instance->oldest_us && instance->oldest_us <= cutoff_us) {
        int more =
            *blocks_left >= FEWEST_BLOCKS ? prune_older(service, instance, cutoff_us + 1, blocks_left) : 1;
        if (more < 0 || find_oldest(service, instance)) return -1;
        if (more) come_back_in(service, 0);
        if (!instance->oldest_us &&
            instance->timeline->head.time_us < service->started.wall_us - service->options.retain_us)
            service_log(
                service, LOG_INFO,
                "By the system's clock, all events of the instance '%s' were too old to keep at this start.",
                instance->name.text);
    }
    int64_t wait_us = instance->oldest_us - cutoff_us;
    if (instance->oldest_us) come_back_in(service, wait_us > SECOND_US ? wait_us : SECOND_US);
    return 0;
}

static int apply_settings(struct service *service) {
    const struct service_options *options = &service->options;
    /* A block may be as short as a new run, and pruning must outrun the writers. */
    int64_t blocks_left = BLOCKS_IN_A_SLICE + (int64_t)service->events_since_retention / (CHANNEL_COUNT / 2);
    int status = 0;
    service->retention_due_us = SERVICE_NO_DEADLINE;
    service->events_since_retention = 0;
    CHAIN_EACH (link, &service->instances) {
        struct instance *instance = CHAIN_ITEM(link, struct instance, in_all);
        if (options->retain_events)
            status |= prune(service, instance, instance->timeline->head.seq - options->retain_events + 1);
        if (options->retain_us) status |= apply_age(service, instance, &blocks_left);
    }
    return status | service_commit(service);
}

void retention_work(struct service *service) {
    bool due = is_enabled(service) && service->retention_due_us <= service->now.steady_us;
    int status = due ? apply_settings(service) : 0;
    if (store_needs_sweep(service->store)) store_sweep(service->store);
    if (!(status | service_commit(service))) return;
    CHAIN_EACH (link, &service->instances) CHAIN_ITEM(link, struct instance, in_all)->oldest_us = 0;
    service->retention_due_us = service->retry_at_us = service->now.steady_us + SECOND_US;
}

struct pruning {
    struct job job;
    int64_t was_first, mark_us;
};

static void pack_pruned(struct call *call, int64_t was_first) {
    struct map result = map_open(call->out);
    map_int(result, KEY_PRUNED, call->instance->timeline->first_seq - was_first);
    map_int(result, KEY_FIRST_SEQ, call->instance->timeline->first_seq);
}

static enum rpc_error prune_a_slice(struct job *job, struct call *call, bool *done) {
    const struct pruning *pruning = (struct pruning *)job;
    int64_t blocks_left = BLOCKS_IN_A_SLICE;
    int more = prune_older(call->service, call->instance, pruning->mark_us, &blocks_left);
    if (service_commit(call->service) || more < 0) return call_storage_error(call);
    *done = !more;
    if (*done) pack_pruned(call, pruning->was_first);
    return RPC_OK;
}

static void free_pruning(struct job *job) {
    free(job);
}

static enum rpc_error start_pruning_by_time(struct call *call, int64_t mark_us) {
    struct pruning *pruning = malloc(sizeof *pruning);
    if (!pruning) return REFUSE_NO_MEMORY(call);
    *pruning = (struct pruning){.job = {.step = prune_a_slice, .free = free_pruning},
                                .was_first = call->instance->timeline->first_seq,
                                .mark_us = mark_us > 0 ? mark_us : 0};
    call->session->job = &pruning->job;
    return RPC_OK;
}

enum rpc_error method_prune(struct call *call) {
    const struct timeline *timeline = call->instance->timeline;
    if (!!OPTION(call, before) + !!OPTION(call, before_time_us) + !!OPTION(call, keep_events) != 1)
        return REFUSE(call, RPC_BAD_REQUEST,
                      "prune takes exactly one of before, before_time_us and keep_events.");
    if (OPTION(call, before_time_us))
        return start_pruning_by_time(call, object_int(OPTION(call, before_time_us)));
    int64_t was_first = timeline->first_seq, first = object_int(OPTION(call, before));
    if (OPTION(call, keep_events)) first = timeline->head.seq - object_int(OPTION(call, keep_events)) + 1;
    if (prune(call->service, call->instance, first) || service_commit(call->service))
        return call_storage_error(call);
    pack_pruned(call, was_first);
    return RPC_OK;
}
