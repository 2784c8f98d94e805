#include "server/service/core/outcome.h"

#include "proto/base/printable.h"
#include "proto/base/utf8.h"
#include "proto/wire/keys.h"
#include "server/service/core/note_codec.h"

static const struct explanation *explain(struct instance_context *context) {
    explain_refusal(context->rules, &context->step.verdict, &context->message, &context->explanation);
    return &context->explanation;
}

static size_t pack_explanation(struct instance_context *context, struct map outcome) {
    const struct verdict *verdict = &context->step.verdict;
    const struct explanation *explanation = explain(context);
    if (verdict->reason) map_text(outcome, KEY_REASON, reason_words[verdict->reason]);
    map_slice(outcome, KEY_MESSAGE, explanation->message);
    if (explanation->has_error_code) map_int(outcome, KEY_ERROR_CODE, explanation->error_code);
    if (!explanation->is_ruling) return explanation->steps;
    pack_array(map_key(outcome, KEY_RULE), explanation->origin_count);
    for (size_t i = 0; i < explanation->origin_count; i++)
        pack_text(outcome.out, explain_place(&explanation->origins[i]).text);
    return explanation->steps;
}

size_t outcome_pack(const struct instance *instance, struct map outcome) {
    enum code code = instance->context->step.verdict.code;
    size_t steps = 0;
    if (code == CODE_SUCCESS) {
        pack_literal(map_key(outcome, KEY_CODE), SUCCESS_WORD);
    } else {
        map_text(outcome, KEY_CODE, code_words[code]);
        steps = pack_explanation(instance->context, outcome);
    }
    map_int(outcome, KEY_SEQ, instance->timeline->head.seq);
    return steps;
}

static void add_step(struct buffer *lines, const struct change *change) {
    if (change->op != OP_SET) buffer_printf(lines, "%s ", operation_words[change->op]);
    if (change->channel == NO_CHANNEL)
        printable_add(lines, utf8_cut(change->channel_name, LIMIT_NAME));
    else
        buffer_add_text(lines, channel_words[change->channel]);
    if (change->op == OP_SET)
        buffer_add_char(lines, '=');
    else if (change->tag.len)
        buffer_add_text(lines, " to ");
    note_add_line(lines, utf8_cut(change->tag, LIMIT_NAME));
}

void outcome_add_steps(struct buffer *lines, const struct flow_command *batch) {
    size_t start = lines->len, listed = 0;
    while (listed < batch->count && lines->len - start < LIMIT_NOTE)
        add_step(lines, &batch->changes[listed++]);
    if (listed < batch->count) buffer_printf(lines, "and %zu more\n", batch->count - listed);
}

static void describe_verdict(const struct instance_context *context, struct refusal *refusal) {
    const struct verdict *verdict = &context->step.verdict;
    const struct explanation *explanation = &context->explanation;
    slice *texts = refusal->texts;
    refusal->is_redundant = verdict->code == CODE_REDUNDANT_STATE;
    refusal->has_error_code = explanation->has_error_code;
    if (explanation->has_error_code) refusal->error_code = explanation->error_code;
    texts[REFUSAL_CODE] = slice_of(code_words[verdict->code]);
    texts[REFUSAL_REASON] = slice_of(reason_words[verdict->reason]);
    texts[REFUSAL_MESSAGE] = explanation->message;
    texts[REFUSAL_OP] = slice_of(verdict->op == OP_RESTORE ? METHOD_RESTORE : operation_words[verdict->op]);
    if (verdict->channel != NO_CHANNEL) texts[REFUSAL_CHANNEL] = slice_of(channel_words[verdict->channel]);
    texts[REFUSAL_FROM] = rules_spell(context->rules, verdict->from);
    texts[REFUSAL_TO] = name_slice(&verdict->to);
}

static void describe_lists(struct instance_context *context, const struct flow_command *batch,
                           struct refusal *refusal) {
    struct buffer *lines = &context->lines;
    buffer_clear(lines);
    for (size_t i = 0; i < context->explanation.origin_count; i++)
        note_add_line(lines, slice_of(explain_place(&context->explanation.origins[i]).text));
    size_t rule_size = lines->len;
    if (batch) {
        outcome_add_steps(lines, batch);
        refusal->texts[REFUSAL_MODE] = slice_of(batch->parallel ? "parallel" : "sequential");
        refusal->has_failed_at = context->step.judged > 0;
        if (refusal->has_failed_at) refusal->failed_at = (int64_t)context->step.failed_at;
    }
    if (lines->failed) return;
    refusal->texts[REFUSAL_RULE] = (slice){lines->data, rule_size};
    refusal->texts[REFUSAL_STEPS] = slice_from(buffer_slice(lines), rule_size);
}

bool outcome_keep_refusal(struct instance *instance, const struct flow_command *command, bool is_batch) {
    const struct state *head = &instance->timeline->head;
    struct refusal refusal = {.run = head->run,
                              .latest = {.seq = head->seq,
                                         .time_us = instance_time(instance),
                                         .frame = command->frame,
                                         .has_frame = command->has_frame},
                              .texts[REFUSAL_SOURCE] = command->source};
    describe_verdict(instance->context, &refusal);
    describe_lists(instance->context, is_batch ? command : NULL, &refusal);
    return instance_add_refusal(instance, &refusal, instance->context->step.verdict.channel);
}

void outcome_note_refusal(struct instance *instance, const struct flow_command *command) {
    explain(instance->context);
    outcome_keep_refusal(instance, command, command->parallel);
}
