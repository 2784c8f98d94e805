/* The methods that change states, their `can_` twins, and the memory of refusals. */
#include "server/flow/explain.h"
#include "server/service/advice.h"
#include "server/service/methods.h"
#include <stdlib.h>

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

static void apply(struct call *call, const struct verdict *verdict, int64_t batch) {
    enum kind kind = verdict->revert ? KIND_REVERT : object_bool(OPTION(call, force)) ? KIND_FORCE : KIND_SET;
    struct event event = {.channel = verdict->channel,
                          .to = name_slice(&verdict->to),
                          .kind = kind,
                          .source = call_source(call),
                          .frame = object_int(OPTION(call, frame)),
                          .has_frame = OPTION(call, frame) != NULL,
                          .batch = batch};
    instance_append(call->service, call->instance, &event);
}

/* Keeps the outcome packed so far, with who asked for what. */
static void remember_refusal(struct call *call, const struct verdict *verdict, struct map outcome) {
    struct instance *instance = call->instance;
    if (!instance->refusals) instance->refusals = calloc(LIMIT_REFUSALS, sizeof *instance->refusals);
    if (!instance->refusals || outcome.out->failed) return;
    struct buffer *slot = &instance->refusals[instance->refusal_count++ % LIMIT_REFUSALS];
    instance->uncommitted_refusals += instance->in_changed.next != NULL;
    buffer_clear(slot);
    buffer_add_slice(slot, slice_from(buffer_slice(outcome.out), outcome.at));
    struct map refusal = {slot, 0};
    map_int(refusal, "number", instance->refusal_count);
    map_int(refusal, "run", instance->timeline->head.run);
    map_int(refusal, "time_us", instance_time(call->service, instance));
    map_optional(refusal, "channel",
                 verdict->channel < 0 ? NO_SLICE : slice_of(channel_words[verdict->channel]));
    map_optional(refusal, "from", rules_spell(&call->service->config->rules, verdict->from));
    map_optional(refusal, "to", name_slice(&verdict->to));
    map_optional(refusal, "source", call_source(call));
    if (OPTION(call, frame)) map_int(refusal, "frame", object_int(OPTION(call, frame)));
    call->service->meters.totals[METER_REFUSALS]++;
}

void instance_settle_refusals(struct instance *instance, bool committed) {
    for (int64_t back = 1; !committed && back <= instance->uncommitted_refusals; back++)
        instance->refusals[(instance->refusal_count - back) % LIMIT_REFUSALS].failed = true;
    instance->uncommitted_refusals = 0;
}

/* `refusal` is NULL for a success. */
static struct map pack_outcome(struct call *call, const struct verdict *refusal) {
    const struct rules *rules = &call->service->config->rules;
    struct map outcome = map_open(call->out);
    if (refusal)
        call->effort += REFUSAL_EFFORT + explain_verdict(rules, refusal, outcome, &call->service->text) / 4;
    else
        map_text(outcome, "code", "success");
    map_int(outcome, "seq", call->instance->timeline->head.seq);
    if (refusal && !is_query(call)) remember_refusal(call, refusal, outcome);
    return outcome;
}

static enum rpc_error check_channel_type(struct call *call, const msgpack_object *channel) {
    bool fits =
        object_is_text(channel) || channel->type == MSGPACK_OBJECT_POSITIVE_INTEGER || object_is_int(channel);
    return fits ? RPC_OK : REFUSE(call, RPC_BAD_REQUEST, "A channel is its name or its number.");
}

static enum rpc_error change_one(struct call *call, const msgpack_object *tag) {
    struct service *service = call->service;
    struct change change = change_of(call, call->arguments, tag);
    slice current = NO_SLICE, previous = NO_SLICE;
    if (change.channel >= 0) {
        const struct position *head = &call->instance->timeline->head;
        if (store_tag_text(service->store, head->channels[change.channel].state, &current) ||
            (change.revert &&
             store_tag_text(service->store, head->channels[change.channel].previous, &previous)))
            return call_storage_error(call);
    } else if (check_channel_type(call, call->arguments)) {
        return RPC_BAD_REQUEST;
    }
    struct verdict verdict;
    judge_change(&service->config->rules, &change, current, previous, &verdict);
    if (!verdict.code && !is_query(call)) apply(call, &verdict, 0);
    struct map outcome = pack_outcome(call, verdict.code ? &verdict : NULL);
    advice_on_change(call->session, &change, &verdict, outcome);
    return instance_offer_snapshot(call, outcome);
}

enum rpc_error method_set(struct call *call) {
    return change_one(call, &call->arguments[1]);
}

enum rpc_error method_revert(struct call *call) {
    return change_one(call, NULL);
}

static enum rpc_error read_batch(struct call *call, struct batch *batch) {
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
        batch->changes[i] = change_of(call, object_at(step, 0), object_at(step, 1));
    }
    return RPC_OK;
}

enum rpc_error method_batch(struct call *call) {
    struct service *service = call->service;
    struct batch *batch = &service->batch;
    const struct position *head = &call->instance->timeline->head;
    enum rpc_error error = read_batch(call, batch);
    if (error) return error;
    slice states[CHANNEL_COUNT];
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        if (store_tag_text(service->store, head->channels[channel].state, &states[channel]))
            return call_storage_error(call);
    judge_batch(&service->config->rules, states, batch);
    int64_t first_seq = batch->parallel ? head->seq + 1 : 0;
    for (size_t i = 0; i < batch->passed && !is_query(call); i++)
        if (batch->verdicts[i].code == CODE_SUCCESS) apply(call, &batch->verdicts[i], first_seq);
    call->effort += batch->count / 2;
    struct map outcome = pack_outcome(call, batch->refusal);
    map_size(outcome, "applied", batch->applied);
    if (batch->refusal && batch->count) map_size(outcome, "failed_at", batch->refusal - batch->verdicts);
    for (size_t i = 0; i < batch->count; i++) {
        const struct verdict *verdict = &batch->verdicts[i];
        if (advice_on_change(call->session, &batch->changes[i], verdict, outcome)) break;
        if (verdict == batch->refusal) break;
    }
    return instance_offer_snapshot(call, outcome);
}

enum rpc_error method_reset(struct call *call) {
    instance_start_run(call->service, call->instance, object_text(OPTION(call, label)), call_source(call),
                       false);
    struct map result = map_open(call->out);
    map_int(result, "run", call->instance->timeline->head.run);
    map_int(result, "seq", call->instance->timeline->head.seq);
    call->effort += CHANNEL_COUNT;
    return instance_offer_snapshot(call, result);
}

enum rpc_error method_refusals(struct call *call) {
    const struct instance *instance = call->instance;
    int64_t after = object_int(OPTION(call, after));
    if (after < instance->refusal_count - LIMIT_REFUSALS) after = instance->refusal_count - LIMIT_REFUSALS;
    struct map result = map_open(call->out);
    map_int(result, "total", instance->refusal_count);
    struct items refusals = items_open(map_key(result, "refusals"));
    for (; after < instance->refusal_count; after++) {
        const struct buffer *slot = &instance->refusals[after % LIMIT_REFUSALS];
        if (!slot->failed) buffer_add_slice(items_next(&refusals), buffer_slice(slot));
    }
    return RPC_OK;
}
