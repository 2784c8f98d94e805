/* The methods that change states, their `can_` twins, and the memory of refusals. */
#include "proto/wire/keys.h"
#include "server/flow/explain.h"
#include "server/service/methods/methods.h"
#include "server/service/sessions/sessions.h"
#include "server/service/sessions/snapshot.h"
#include "server/service/sessions/tag_warnings.h"

#define REFUSAL_EFFORT 4

static bool is_query(const struct call *call) {
    return call->method->traits & QUERY;
}

static struct change change_of(const struct call *call, const msgpack_object *channel,
                               const msgpack_object *tag) {
    return (struct change){.channel = object_channel(channel),
                           .channel_name = object_text(channel),
                           .tag = object_text(tag),
                           .expect = object_text(OPTION(call, expect)),
                           .has_expect = OPTION(call, expect) != NULL,
                           .force = object_bool(OPTION(call, force)),
                           .revert = !tag};
}

/* Keeps the outcome packed so far, with who asked for what. */
static void remember_refusal(struct call *call, const struct verdict *verdict, struct map outcome) {
    struct instance *instance = call->instance;
    if (outcome.out->failed) return;
    struct buffer *slot = instance_add_refusal(instance);
    if (!slot) return;
    buffer_add_slice(slot, slice_from(buffer_slice(outcome.out), outcome.at));
    struct map refusal = {slot, 0};
    map_int(refusal, KEY_NUMBER, instance->refusals.count);
    map_int(refusal, KEY_RUN, instance->timeline->head.run);
    map_int(refusal, KEY_TIME_US, instance_time(instance));
    map_optional(refusal, KEY_CHANNEL,
                 verdict->channel < 0 ? NO_SLICE : slice_of(channel_words[verdict->channel]));
    map_optional(refusal, KEY_FROM, rules_spell(&call->config->rules, verdict->from));
    map_optional(refusal, KEY_TO, name_slice(&verdict->to));
    map_optional(refusal, KEY_SOURCE, call_source(call));
    if (OPTION(call, frame)) map_int(refusal, KEY_FRAME, object_int(OPTION(call, frame)));
}

static void pack_refusal(struct call *call, const struct verdict *verdict, struct map outcome) {
    struct explanation explanation;
    explain_refusal(&call->config->rules, verdict, call->text, &explanation);
    call->effort += REFUSAL_EFFORT + explanation.steps / 4;
    if (verdict->reason) map_text(outcome, KEY_REASON, reason_words[verdict->reason]);
    map_slice(outcome, KEY_MESSAGE, explanation.message);
    if (explanation.has_error_code) map_int(outcome, KEY_ERROR_CODE, explanation.error_code);
    if (!explanation.is_ruling) return;
    pack_array(map_key(outcome, KEY_RULE), explanation.origin_count);
    for (size_t i = 0; i < explanation.origin_count; i++)
        pack_text(outcome.out, explain_place(&explanation.origins[i]).text);
}

/* Adds and logs a warning for the first change whose short tag looks meant as a full one. */
static void warn_of_other_root(struct call *call, const struct change *changes, size_t count,
                               struct map outcome) {
    for (size_t i = 0; i < count; i++) {
        buffer_clear(call->text);
        if (!explain_other_root(&call->config->rules, &changes[i], call->text)) continue;
        map_slice(outcome, KEY_WARNING, buffer_slice(call->text));
        tag_warnings_log(call->sessions->tag_warnings, session_label(call->session),
                         buffer_slice(call->text));
        return;
    }
}

static enum rpc_error run_changes(struct call *call, struct flow_command *command, bool is_batch) {
    command->source = call_source(call);
    command->frame = object_int(OPTION(call, frame));
    command->has_frame = OPTION(call, frame) != NULL;
    const struct step *step = instance_step(call->instance, command);
    if (!step) return REFUSE_NO_MEMORY(call);
    const struct verdict *verdict = &step->verdict;
    if (!is_query(call)) instance_take_step(call->instance);

    struct map outcome = map_open(call->out);
    map_text(outcome, KEY_CODE, code_words[verdict->code]);
    if (verdict->code) pack_refusal(call, verdict, outcome);
    map_int(outcome, KEY_SEQ, call->instance->timeline->head.seq);
    if (verdict->code && !is_query(call)) remember_refusal(call, verdict, outcome);
    if (is_batch) map_size(outcome, KEY_APPLIED, step_event_count(step));
    if (is_batch && verdict->code && step->judged) map_size(outcome, KEY_FAILED_AT, step->judged - 1);
    if (step->has_undeclared) warn_of_other_root(call, command->changes, step->judged, outcome);
    snapshot_offer(call, outcome);
    return RPC_OK;
}

static enum rpc_error check_channel_type(struct call *call, const msgpack_object *channel) {
    bool fits =
        object_is_text(channel) || channel->type == MSGPACK_OBJECT_POSITIVE_INTEGER || object_is_int(channel);
    return fits ? RPC_OK : REFUSE(call, RPC_BAD_REQUEST, "A channel is its name or its number.");
}

static enum rpc_error change_one(struct call *call, const msgpack_object *tag) {
    struct change change = change_of(call, call->arguments, tag);
    if (change.channel == NO_CHANNEL && check_channel_type(call, call->arguments)) return RPC_BAD_REQUEST;
    return run_changes(call, &(struct flow_command){.changes = &change, .count = 1}, false);
}

enum rpc_error method_set(struct call *call) {
    return change_one(call, &call->arguments[1]);
}

enum rpc_error method_revert(struct call *call) {
    return change_one(call, NULL);
}

static enum rpc_error read_batch(struct call *call, struct flow_command *batch) {
    slice mode = object_text(&call->arguments[0]);
    const msgpack_object *steps = &call->arguments[1];
    batch->parallel = slice_is(mode, "parallel");
    batch->skip_redundant = object_bool(OPTION(call, skip_redundant));
    batch->count = object_count(steps);
    if (!batch->parallel && !slice_is(mode, "sequential"))
        return REFUSE(call, RPC_BAD_REQUEST, "A batch's mode is \"sequential\" or \"parallel\".");
    if (batch->count > LIMIT_BATCH)
        return REFUSE(call, RPC_LIMIT, "The batch has %zu steps, and the limit is %d. Split it.",
                      batch->count, LIMIT_BATCH);
    for (size_t i = 0; i < batch->count; i++) {
        const msgpack_object *step = object_at(steps, i);
        if (object_count(step) != 2 || check_channel_type(call, object_at(step, 0)) ||
            !object_is_text(object_at(step, 1)))
            return REFUSE(call, RPC_BAD_REQUEST, "Step %zu of the batch must be [channel, tag].", i);
        call->changes[i] = change_of(call, object_at(step, 0), object_at(step, 1));
    }
    return RPC_OK;
}

enum rpc_error method_batch(struct call *call) {
    struct flow_command batch = {.changes = call->changes};
    enum rpc_error error = read_batch(call, &batch);
    if (error) return error;
    call->effort += batch.count / 2;
    return run_changes(call, &batch, true);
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

enum rpc_error method_refusals(struct call *call) {
    const struct instance *instance = call->instance;
    int64_t after = object_int(OPTION(call, after));
    if (after < instance->refusals.count - LIMIT_REFUSALS) after = instance->refusals.count - LIMIT_REFUSALS;
    struct map result = map_open(call->out);
    map_int(result, KEY_TOTAL, instance->refusals.count);
    struct items refusals = items_open(map_key(result, KEY_REFUSALS));
    for (; after < instance->refusals.count; after++) {
        slice refusal = refusals_get(&instance->refusals, after);
        if (refusal.len) buffer_add_slice(items_next(&refusals), refusal);
    }
    return RPC_OK;
}
