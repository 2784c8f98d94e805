/* Begins and ends subscriptions. */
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
    if (resumes < 0) return call_storage_error(call);
    int64_t after = resumes ? object_int(OPTION(call, after)) : call->instance->stored_seq;
    struct map result = map_open(call->out);
    map_int(result, KEY_SUBSCRIPTION, session->last_subscription + 1);
    map_bool(result, KEY_GAP, OPTION(call, after) && !resumes);
    snapshot_pack_for_subscriber(call->configuration, call->instance, map_key(result, KEY_SNAPSHOT));
    if (call->out->failed || subscription_begin(session, &filter, after)) return REFUSE_NO_MEMORY(call);
    return RPC_OK;
}

enum rpc_error method_unsubscribe(struct call *call) {
    int64_t id = object_int(call->arguments);
    if (!subscription_end(call->session, id))
        return REFUSE(call, RPC_NOT_FOUND, "This connection has no subscription %" PRId64 ".", id);
    pack_bool(call->out, true);
    return RPC_OK;
}
