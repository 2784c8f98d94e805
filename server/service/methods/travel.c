#include "server/service/methods/travel.h"

#include "server/service/sessions/sessions.h"
#include "server/store/revisions.h"
#include <inttypes.h>

#define TRAVEL_EFFORT 16

static int travel_to_seq(struct call *call, int64_t seq, struct state *state) {
    call->effort += TRAVEL_EFFORT;
    seq = instance_batch_end(call->instance, seq);
    if (seq < 0) return -1;
    return store_state_at(call->store, call->instance->timeline, seq, state);
}

int travel_to_time(struct call *call, int64_t time_us, struct state *state) {
    const struct timeline *timeline = call->instance->timeline;
    int64_t seq = store_seq_at_time(call->store, timeline, time_us);
    if (seq < 0 || travel_to_seq(call, seq, state)) return -1;
    return seq && seq < timeline->first_seq && time_us < state->time_us;
}

static enum rpc_error find_state(struct call *call, struct state *state) {
    const struct timeline *timeline = call->instance->timeline;
    if (OPTION(call, at)) {
        int64_t seq = object_int(OPTION(call, at));
        if (seq > timeline->head.seq || seq < timeline->first_seq - 1)
            return REFUSE(call, RPC_NOT_FOUND,
                          "There is no seq %" PRId64 ": the kept history runs from %" PRId64 " to %" PRId64
                          ".",
                          seq, timeline->first_seq - 1, timeline->head.seq);
        return travel_to_seq(call, seq, state) ? call_storage_error(call) : RPC_OK;
    }
    int status = travel_to_time(call, object_int(OPTION(call, at_time_us)), state);
    if (status < 0) return call_storage_error(call);
    if (status > 0)
        return REFUSE(call, RPC_NOT_FOUND,
                      "That time is before the kept history, which starts at seq %" PRId64 ".",
                      timeline->first_seq);
    return RPC_OK;
}

/* -1 on failure. */
static int64_t find_revision(struct call *call, int64_t seq) {
    const struct timeline *timeline = call->instance->timeline;
    int64_t revision = call->configuration->revision;
    if (seq != timeline->head.seq) revision = revisions_at(call->store, timeline, seq);
    if (revision < 0 || !OPTION(call, at_time_us)) return revision;
    return revisions_at_time(call->store, timeline, seq, object_int(OPTION(call, at_time_us)), revision);
}

/* A file's clock stands at its last event, though a marker or a refusal may have come later. */
static bool may_pass_present(const struct call *call) {
    return OPTION(call, at) && call->sessions->options->store.mode == STORE_READ_ONLY;
}

enum rpc_error travel(struct call *call, struct destination *destination) {
    struct view *view = &destination->view;
    struct state *past = &destination->past;
    *view = snapshot_live_view(call->instance);
    destination->revision = call->configuration->revision;
    if (!OPTION(call, at) && !OPTION(call, at_time_us)) return RPC_OK;
    past->seq = past->time_us = 0;
    enum rpc_error error = find_state(call, past);
    if (error) return error;
    int64_t time_us = OPTION(call, at_time_us) ? object_int(OPTION(call, at_time_us)) : past->time_us;
    bool is_live = past->seq == view->state->seq;
    if (is_live && time_us > view->time_us && !may_pass_present(call)) time_us = view->time_us;
    if (!is_live) view->state = past;
    view->time_us = time_us > past->time_us && event_time_fits(time_us) ? time_us : past->time_us;
    destination->revision = find_revision(call, past->seq);
    return destination->revision < 0 ? call_storage_error(call) : RPC_OK;
}
