#include "server/service/core/outcome.h"

#include "proto/wire/keys.h"
#include "server/flow/explain.h"

static size_t pack_explanation(struct instance_context *context, struct map outcome) {
    const struct verdict *verdict = &context->step.verdict;
    struct explanation explanation;
    explain_refusal(context->rules, verdict, &context->message, &explanation);
    if (verdict->reason) map_text(outcome, KEY_REASON, reason_words[verdict->reason]);
    map_slice(outcome, KEY_MESSAGE, explanation.message);
    if (explanation.has_error_code) map_int(outcome, KEY_ERROR_CODE, explanation.error_code);
    if (!explanation.is_ruling) return explanation.steps;
    pack_array(map_key(outcome, KEY_RULE), explanation.origin_count);
    for (size_t i = 0; i < explanation.origin_count; i++)
        pack_text(outcome.out, explain_place(&explanation.origins[i]).text);
    return explanation.steps;
}

size_t outcome_pack(const struct instance *instance, struct map outcome) {
    enum code code = instance->context->step.verdict.code;
    map_text(outcome, KEY_CODE, code_words[code]);
    size_t steps = code ? pack_explanation(instance->context, outcome) : 0;
    map_int(outcome, KEY_SEQ, instance->timeline->head.seq);
    return steps;
}

static void pack_asker(const struct instance *instance, const struct flow_command *command,
                       struct map refusal) {
    const struct verdict *verdict = &instance->context->step.verdict;
    map_int(refusal, KEY_NUMBER, instance->refusals.count);
    map_int(refusal, KEY_RUN, instance->timeline->head.run);
    map_int(refusal, KEY_TIME_US, instance_time(instance));
    map_optional(refusal, KEY_CHANNEL,
                 verdict->channel < 0 ? NO_SLICE : slice_of(channel_words[verdict->channel]));
    map_optional(refusal, KEY_FROM, rules_spell(instance->context->rules, verdict->from));
    map_optional(refusal, KEY_TO, name_slice(&verdict->to));
    map_optional(refusal, KEY_SOURCE, command->source);
    if (command->has_frame) map_int(refusal, KEY_FRAME, command->frame);
}

void outcome_keep_refusal(struct instance *instance, const struct flow_command *command, struct map outcome) {
    if (outcome.out->failed) return;
    struct buffer *slot = instance_add_refusal(instance);
    if (!slot) return;
    buffer_add_slice(slot, slice_from(buffer_slice(outcome.out), outcome.at));
    pack_asker(instance, command, (struct map){slot, 0});
}

void outcome_note_refusal(struct instance *instance, const struct flow_command *command) {
    struct buffer *slot = instance_add_refusal(instance);
    if (!slot) return;
    struct map refusal = map_open(slot);
    outcome_pack(instance, refusal);
    pack_asker(instance, command, refusal);
}
