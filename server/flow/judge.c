#include "server/flow/judge.h"

static const char *resolve(const struct rules *rules, int channel, slice input, struct name *tag,
                           const struct known_tag **known) {
    const struct known_tag *found = table_find(&rules->channels[channel].by_short_name, input);
    *known = NULL;
    if (!found) {
        const char *problem = tag_expand(input, rules->roots, channel, tag);
        if (problem) return problem;
        found = rules_find(rules, name_slice(tag));
    }
    if (!found) return NULL;
    if (found->redirect) found = found->redirect;
    name_set(tag, found->name);
    *known = found;
    return NULL;
}

const char *judge_resolve(const struct rules *rules, int channel, slice input, struct name *tag) {
    const struct known_tag *known;
    return resolve(rules, channel, input, tag, &known);
}

bool verdict_refuse(struct verdict *verdict, enum code code, enum reason reason) {
    verdict->code = code;
    verdict->reason = reason;
    return false;
}

static bool well_formed(struct verdict *verdict, slice given, const char *problem) {
    verdict->given = given;
    verdict->problem = problem;
    if (problem) return verdict_refuse(verdict, CODE_INVALID_CONTEXT, REASON_MALFORMED_TAG);
    return true;
}

static bool meets_expectation(const struct rules *rules, const struct change *change,
                              struct verdict *verdict) {
    if (!change->has_expect) return true;
    struct name expected;
    name_set(&expected, NO_SLICE);
    const char *problem = NULL;
    if (change->expect.len) problem = judge_resolve(rules, change->channel, change->expect, &expected);
    if (!well_formed(verdict, change->expect, problem)) return false;
    if (slice_equal_fold(name_slice(&expected), verdict->from)) return true;
    return verdict_refuse(verdict, CODE_CONFLICT, REASON_UNEXPECTED_STATE);
}

static bool judge_set(const struct rules *rules, const struct change *change, struct verdict *verdict) {
    const char *problem = resolve(rules, change->channel, change->tag, &verdict->to, &verdict->known);
    if (!well_formed(verdict, change->tag, problem)) return false;
    const struct known_tag *known = verdict->known;
    slice to = known ? known->name : name_slice(&verdict->to);
    bool is_inside = known ? known->channel == change->channel
                           : tag_is_below(to, name_slice(&rules->roots[change->channel]));
    if (!is_inside) return verdict_refuse(verdict, CODE_VALIDATION_ERROR, REASON_OUTSIDE_CHANNEL);
    if (rules->channels[change->channel].strict && !(known && known->declared))
        return verdict_refuse(verdict, CODE_VALIDATION_ERROR, REASON_UNDECLARED);
    if (!meets_expectation(rules, change, verdict)) return false;
    if (slice_equal_fold(to, verdict->from))
        return verdict_refuse(verdict, CODE_REDUNDANT_STATE, REASON_NONE);
    if (change->force) return true;
    struct policy policy;
    policy_of(rules, verdict->from, &policy);
    if (!known) known = rules_find_nearest(rules, to);
    enum reason reason = policy_check(&policy, known);
    if (reason) return verdict_refuse(verdict, CODE_VALIDATION_ERROR, reason);
    return true;
}

static bool judge_revert(const struct rules *rules, const struct change *change, slice previous,
                         struct verdict *verdict) {
    /* A replay can leave a retired name there. */
    const struct known_tag *known = rules_find(rules, previous);
    if (known && known->redirect) previous = known->redirect->name;
    name_set(&verdict->to, previous);
    if (!meets_expectation(rules, change, verdict)) return false;
    if (!previous.len) return verdict_refuse(verdict, CODE_INVALID_CONTEXT, REASON_NO_PREVIOUS);
    struct policy policy;
    policy_of(rules, verdict->from, &policy);
    if (!policy_may_revert(&policy))
        return verdict_refuse(verdict, CODE_VALIDATION_ERROR, REASON_REVERT_FORBIDDEN);
    /* Redirects can fold the previous state and the current one into one name. */
    return !slice_equal_fold(previous, verdict->from) ||
           verdict_refuse(verdict, CODE_REDUNDANT_STATE, REASON_NONE);
}

void verdict_begin(struct verdict *verdict, int channel, slice from) {
    verdict->code = CODE_SUCCESS;
    verdict->reason = REASON_NONE;
    verdict->channel = channel;
    verdict->from = from;
    verdict->known = NULL;
    verdict->revert = false;
    name_set(&verdict->to, NO_SLICE);
}

void judge_change(const struct rules *rules, const struct state *state, const struct change *change,
                  struct verdict *verdict) {
    const struct channel_state *channel =
        change->channel == NO_CHANNEL ? NULL : &state->channels[change->channel];
    verdict_begin(verdict, change->channel, channel ? channel->state : NO_SLICE);
    verdict->revert = change->revert;
    verdict->given = change->channel_name;
    if (!channel)
        verdict_refuse(verdict, CODE_INVALID_CONTEXT, REASON_UNKNOWN_CHANNEL);
    else if (change->revert)
        judge_revert(rules, change, channel->previous, verdict);
    else
        judge_set(rules, change, verdict);
}

slice judge_carry_over(const struct rules *rules, int channel, slice state) {
    const struct known_tag *known = rules_find(rules, state);
    if (known && known->redirect) state = known->redirect->name;
    return tag_is_below(state, name_slice(&rules->roots[channel])) ? state : NO_SLICE;
}
