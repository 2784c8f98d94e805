/* Takes a connection's will. What is wrong with it in any state is refused now, while there is someone to
 * tell. */
#include "server/service/sessions/will.h"
#include "server/flow/explain.h"
#include "server/service/methods/change_reader.h"
#include "server/service/methods/methods.h"

#define STEP_EFFORT 2
#define WILL_EFFORT 32

/* Words it in the call's text. */
static bool names_no_state(struct call *call, const struct change *change) {
    struct verdict verdict;
    struct explanation explanation;
    judge_change(&call->config->rules, &call->instance->timeline->head, change, &verdict);
    switch (verdict.reason) {
    case REASON_UNKNOWN_CHANNEL:
    case REASON_MALFORMED_TAG:
    case REASON_OUTSIDE_CHANNEL:
    case REASON_UNDECLARED: break;
    default: return false;
    }
    explain_refusal(&call->config->rules, &verdict, call->text, &explanation);
    return true;
}

static bool has_mistake(struct call *call, const struct change *change) {
    struct change without_expectation = *change;
    struct change expected = {.op = OP_SET, .channel = change->channel, .tag = change->expect};
    without_expectation.has_expect = false;
    buffer_clear(call->text);
    if (names_no_state(call, &without_expectation)) return true;
    if (change->expect.len && names_no_state(call, &expected)) return true;
    if (change->op != OP_BACK || !change->tag.len) return false;
    return explain_lacking_state(&call->config->rules, change->channel, change->tag, call->text);
}

enum rpc_error method_will(struct call *call) {
    if (call->frame.len > LIMIT_WILL)
        return REFUSE(call, RPC_LIMIT, "The will has %zu bytes, and the limit is 32 KiB. Shorten it.",
                      call->frame.len);
    struct flow_command batch = {0};
    enum rpc_error error = change_read_steps(call, call->arguments, &batch);
    if (error) return error;
    call->effort += WILL_EFFORT + batch.count * STEP_EFFORT;
    for (size_t i = 0; i < batch.count; i++)
        if (has_mistake(call, &batch.changes[i]))
            return REFUSE(call, RPC_BAD_REQUEST, "Step %zu of the will: %s", i, buffer_text(call->text));
    error = will_set(call->session, object_text(OPTION(call, id)), &batch, call->error);
    if (!error) change_warn_of_other_root(call, batch.changes, batch.count, map_open(call->out));
    return error;
}
