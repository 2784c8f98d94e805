/* Begins, changes and ends subscriptions. */
#include "proto/wire/keys.h"
#include "server/service/methods/methods.h"
#include "server/service/sessions/snapshot.h"
#include "server/service/sessions/subscription.h"
#include <inttypes.h>

/* 1 if the events after `after` are all here and are the ones that the client means, 0 if not, or -1. */
static int can_resume(struct call *call) {
    const struct timeline *timeline = call->instance->timeline;
    int64_t after = object_int(OPTION(call, after)), time_us = object_int(OPTION(call, after_time_us));
    if (after > timeline->head.seq || after + 1 < timeline->first_seq) return 0;
    if (!OPTION(call, after_time_us) || (!after && !time_us)) return 1;
    struct state state;
    if (store_state_at(call->store, timeline, after, &state)) return -1;
    return state.time_us == time_us;
}

/* From the options, and starting at the present. Fails if the store cannot be read. */
static int read_note_choice(struct call *call, struct note_choice *notes) {
    *notes = (struct note_choice){.refusals = object_bool(OPTION(call, refusals)),
                                  .markers = object_bool(OPTION(call, markers)),
                                  .skip_redundant = object_bool(OPTION(call, skip_redundant))};
    if (!notes->refusals && !notes->markers) return 0;
    struct refusal_totals totals;
    instance_store_refusals(call->instance);
    if (refusals_read_totals(call->store, call->instance->timeline, &totals)) return -1;
    notes->after_refusal = totals.total;
    notes->after_marker = markers_last_id(call->store, call->instance->timeline);
    return notes->after_marker < 0 ? -1 : 0;
}

static enum rpc_error refuse_unknown(struct call *call, int64_t id) {
    return REFUSE(call, RPC_NOT_FOUND, "This connection has no subscription %" PRId64 ".", id);
}

enum rpc_error method_subscribe(struct call *call) {
    struct session *session = call->session;
    if (session->subscription_count == LIMIT_SUBSCRIPTIONS)
        return REFUSE(call, RPC_LIMIT,
                      "This connection has its limit of %d subscriptions. Unsubscribe from one.",
                      LIMIT_SUBSCRIPTIONS);
    struct filter filter;
    enum rpc_error error = filter_read(call, &filter);
    if (error) return error;
    int resumes = OPTION(call, after) ? can_resume(call) : 0;
    struct note_choice notes;
    if (resumes < 0 || read_note_choice(call, &notes)) return call_storage_error(call);
    if (resumes) notes.after_refusal = notes.after_marker = 0;
    int64_t after = resumes ? object_int(OPTION(call, after)) : call->instance->stored_seq;
    struct map result = map_open(call->out);
    map_int(result, KEY_SUBSCRIPTION, session->last_subscription + 1);
    map_bool(result, KEY_GAP, OPTION(call, after) && !resumes);
    snapshot_pack_for_subscriber(call->configuration, call->instance, map_key(result, KEY_SNAPSHOT));
    if (call->out->failed || subscription_begin(session, &filter, &notes, after))
        return REFUSE_NO_MEMORY(call);
    return RPC_OK;
}

enum rpc_error method_subscription_change(struct call *call) {
    int64_t id = object_int(call->arguments);
    struct note_choice notes;
    if (read_note_choice(call, &notes)) return call_storage_error(call);
    if (!subscription_change(call->session, id, &notes)) return refuse_unknown(call, id);
    struct map result = map_open(call->out);
    map_int(result, KEY_TOTAL, notes.after_refusal);
    map_int(result, KEY_LAST_MARKER, notes.after_marker);
    return RPC_OK;
}

enum rpc_error method_unsubscribe(struct call *call) {
    int64_t id = object_int(call->arguments);
    if (!subscription_end(call->session, id)) return refuse_unknown(call, id);
    pack_bool(call->out, true);
    return RPC_OK;
}
