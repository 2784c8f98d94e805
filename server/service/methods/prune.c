/* Prunes history on request. */
#include "proto/wire/keys.h"
#include "server/service/core/retention.h"
#include "server/service/methods/methods.h"
#include <stdlib.h>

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
    int more = retention_prune_older(call->instance, pruning->mark_us);
    if (more < 0) return call_storage_error(call);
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
    size_t given = 0;
    if (OPTION(call, before)) given++;
    if (OPTION(call, before_time_us)) given++;
    if (OPTION(call, keep_events)) given++;
    if (given != 1)
        return REFUSE(call, RPC_BAD_REQUEST,
                      "prune takes exactly one of before, before_time_us and keep_events.");
    if (OPTION(call, before_time_us))
        return start_pruning_by_time(call, object_int(OPTION(call, before_time_us)));
    int64_t was_first = timeline->first_seq, first = object_int(OPTION(call, before));
    if (OPTION(call, keep_events)) first = timeline->head.seq - object_int(OPTION(call, keep_events)) + 1;
    if (retention_prune_before(call->instance, first)) return call_storage_error(call);
    pack_pruned(call, was_first);
    return RPC_OK;
}
