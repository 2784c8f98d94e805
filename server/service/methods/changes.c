/* The methods that change states, and their `can_` twins. */
#include "proto/wire/keys.h"
#include "server/service/core/outcome.h"
#include "server/service/methods/change_reader.h"
#include "server/service/methods/methods.h"
#include "server/service/sessions/snapshot.h"
#include "server/store/saves.h"

#define REFUSAL_EFFORT 4
#define NEW_REFUSAL_EFFORT 16
#define SAVE_BYTES_IN_AN_EFFORT 32

static bool is_query(const struct call *call) {
    return call->method->traits & QUERY;
}

static enum rpc_error run_changes(struct call *call, struct flow_command *command, bool is_batch) {
    command->source = call_source(call);
    command->frame = object_int(OPTION(call, frame));
    command->has_frame = OPTION(call, frame) != NULL;
    const struct step *step;
    enum step_status status = instance_step(call->instance, command, &step);
    if (status == STEP_TOO_LARGE)
        return REFUSE(call, RPC_LIMIT,
                      "The stacks and data in this request's events pass the limit of 4 MiB. Split it.");
    if (status) return REFUSE_NO_MEMORY(call);
    bool is_refused = step->verdict.code != CODE_SUCCESS;
    if (!is_query(call)) instance_take_step(call->instance);

    struct map outcome = map_open(call->out);
    size_t weighed = outcome_pack(call->instance, outcome);
    call->effort += step_event_count(step) / 2;
    if (is_refused) call->effort += REFUSAL_EFFORT + weighed / 4;
    bool is_new_refusal =
        is_refused && !is_query(call) && outcome_keep_refusal(call->instance, command, is_batch);
    if (is_new_refusal) call->effort += NEW_REFUSAL_EFFORT;
    if (is_batch) map_size(outcome, KEY_APPLIED, step_event_count(step));
    if (is_batch && is_refused && step->judged) map_size(outcome, KEY_FAILED_AT, step->failed_at);
    if (step->has_undeclared) change_warn_of_other_root(call, command->changes, step->judged, outcome);
    snapshot_offer(call, outcome);
    return RPC_OK;
}

static enum rpc_error change_one(struct call *call, enum operation op) {
    struct change change;
    enum rpc_error error = change_read_call(call, op, &change);
    if (error) return error;
    return run_changes(call, &(struct flow_command){.changes = &change, .count = 1}, false);
}

enum rpc_error method_set(struct call *call) {
    return change_one(call, OP_SET);
}

enum rpc_error method_revert(struct call *call) {
    return change_one(call, OP_REVERT);
}

enum rpc_error method_back(struct call *call) {
    return change_one(call, OP_BACK);
}

static enum rpc_error read_batch(struct call *call, struct flow_command *batch) {
    slice mode = object_text(&call->arguments[0]);
    batch->parallel = slice_is(mode, "parallel");
    batch->skip_redundant = object_bool(OPTION(call, skip_redundant));
    if (!batch->parallel && !slice_is(mode, "sequential"))
        return REFUSE(call, RPC_BAD_REQUEST, "A batch's mode is \"sequential\" or \"parallel\".");
    return change_read_steps(call, &call->arguments[1], batch);
}

enum rpc_error method_batch(struct call *call) {
    struct flow_command batch = {0};
    enum rpc_error error = read_batch(call, &batch);
    if (error) return error;
    call->effort += batch.count / 4;
    return run_changes(call, &batch, true);
}

static enum rpc_error choose_channels(struct call *call, unsigned saved, unsigned *channels) {
    *channels = saved;
    if (!OPTION(call, channels)) return RPC_OK;
    if (call_channels(call, channels)) return RPC_BAD_REQUEST;
    if (!*channels)
        return REFUSE(call, RPC_BAD_REQUEST, "'channels' is empty. Name some, or leave it out for all.");
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        if ((*channels & ~saved) >> channel & 1)
            return REFUSE(call, RPC_BAD_REQUEST, "The save has nothing for %s. Leave that channel out.",
                          channel_words[channel]);
    return RPC_OK;
}

enum rpc_error method_restore(struct call *call) {
    slice text = object_text(call->arguments);
    if (text.len > LIMIT_SAVE)
        return REFUSE(call, RPC_BAD_REQUEST,
                      "This is no save: it has %zu bytes, and none has more than 2 MiB. Pass the text that "
                      "'save' gave.",
                      text.len);
    struct save save;
    call->effort += text.len / SAVE_BYTES_IN_AN_EFFORT;
    switch (save_read(call->store, text, call->blobs, &save, call->error)) {
    case SAVE_READ: break;
    case SAVE_UNREADABLE: return RPC_BAD_REQUEST;
    case SAVE_NO_MEMORY: return REFUSE_NO_MEMORY(call);
    }
    struct flow_command restore = {
        .kind = COMMAND_RESTORE, .saved = &save.state, .force = object_bool(OPTION(call, force))};
    enum rpc_error error = choose_channels(call, save.channels, &restore.channels);
    return error ? error : run_changes(call, &restore, false);
}

enum rpc_error method_reset(struct call *call) {
    struct flow_command command = {.kind = COMMAND_NEW_RUN, .source = call_source(call)};
    if (instance_start_run(call->instance, &command, object_text(OPTION(call, label))))
        return REFUSE_NO_MEMORY(call);
    struct map result = map_open(call->out);
    map_int(result, KEY_RUN, call->instance->timeline->head.run);
    map_int(result, KEY_SEQ, call->instance->timeline->head.seq);
    call->effort += CHANNEL_COUNT;
    snapshot_offer(call, result);
    return RPC_OK;
}
