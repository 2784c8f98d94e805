#include "server/flow/judge.h"

const char *const operation_words[] = {"set", "revert", "back", NULL};

/* A state that the rules know by this very name, short or full, needs no checking or expanding. */
static const struct known_tag *find_as_given(const struct rules *rules, int channel, slice input) {
    const struct known_tag *found = table_find(&rules->channels[channel].by_short_name, input);
    if (found) return found;
    found = rules_find(rules, input);
    return found && found->channel >= 0 ? found : NULL;
}

static const char *resolve(const struct rules *rules, int channel, slice input, struct name *tag,
                           const struct known_tag **known) {
    const struct known_tag *found = find_as_given(rules, channel, input);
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

bool judge_place(const struct rules *rules, struct verdict *verdict) {
    const struct known_tag *known = verdict->known;
    int channel = verdict->channel;
    bool is_inside = known ? known->channel == channel
                           : tag_is_below(name_slice(&verdict->to), name_slice(&rules->roots[channel]));
    if (!is_inside) return verdict_refuse(verdict, CODE_VALIDATION_ERROR, REASON_OUTSIDE_CHANNEL);
    if (rules->channels[channel].strict && !(known && known->declared))
        return verdict_refuse(verdict, CODE_VALIDATION_ERROR, REASON_UNDECLARED);
    return true;
}

static bool judge_set(const struct rules *rules, const struct change *change, struct verdict *verdict) {
    const char *problem = resolve(rules, change->channel, change->tag, &verdict->to, &verdict->known);
    if (!well_formed(verdict, change->tag, problem)) return false;
    const struct known_tag *known = verdict->known;
    if (known && known->channel == change->channel && rules_landing(known) != known) {
        known = verdict->known = rules_landing(known);
        name_set(&verdict->to, known->name);
    }
    slice to = known ? known->name : name_slice(&verdict->to);
    if (!judge_place(rules, verdict) || !meets_expectation(rules, change, verdict)) return false;
    verdict->reenters = slice_equal_fold(to, verdict->from);
    if (verdict->reenters && !change->reenter)
        return verdict_refuse(verdict, CODE_REDUNDANT_STATE, REASON_NONE);
    if (change->force) return true;
    struct policy policy;
    policy_of(rules, verdict->from, &policy);
    if (!known) known = rules_find_nearest(rules, to);
    enum reason reason =
        verdict->reenters ? policy_check_unlisted(&policy, known) : policy_check(&policy, known);
    if (reason) return verdict_refuse(verdict, CODE_VALIDATION_ERROR, reason);
    return true;
}

/* A replay can leave a retired name as a previous state, or on a stack. */
static void aim_at_stored(const struct rules *rules, slice stored, struct verdict *verdict) {
    slice to = rules_redirect(rules, stored);
    name_set(&verdict->to, to);
    verdict->known = rules_find(rules, to);
}

/* Redirects can fold two states into one name. */
static bool goes_elsewhere(struct verdict *verdict) {
    if (!slice_equal_fold(name_slice(&verdict->to), verdict->from)) return true;
    return verdict_refuse(verdict, CODE_REDUNDANT_STATE, REASON_NONE);
}

static bool judge_revert(const struct rules *rules, const struct change *change, slice previous,
                         struct verdict *verdict) {
    aim_at_stored(rules, previous, verdict);
    if (!meets_expectation(rules, change, verdict)) return false;
    if (!previous.len) return verdict_refuse(verdict, CODE_INVALID_CONTEXT, REASON_NO_PREVIOUS);
    struct policy policy;
    policy_of(rules, verdict->from, &policy);
    if (!policy_may_revert(&policy))
        return verdict_refuse(verdict, CODE_VALIDATION_ERROR, REASON_REVERT_FORBIDDEN);
    return goes_elsewhere(verdict);
}

/* The top entry, or the nearest under a full tag. */
static bool find_entry(const struct rules *rules, slice stack, slice under, struct stack_entry *entry,
                       slice *below) {
    bool found = false;
    for (slice rest = stack;;) {
        size_t depth_bytes = stack.len - rest.len;
        struct stack_entry next;
        if (!stack_next(&rest, &next)) return found;
        if (under.len && !tag_is_under(rules_redirect(rules, next.state), under)) continue;
        found = true;
        *entry = next;
        *below = (slice){stack.ptr, depth_bytes};
    }
}

static bool judge_back(const struct rules *rules, const struct change *change, slice stack,
                       struct verdict *verdict) {
    const char *problem = NULL;
    if (change->tag.len) problem = judge_resolve(rules, change->channel, change->tag, &verdict->to);
    if (!well_formed(verdict, change->tag, problem) || !meets_expectation(rules, change, verdict))
        return false;
    if (!find_entry(rules, stack, name_slice(&verdict->to), &verdict->entry, &verdict->below))
        return verdict_refuse(verdict, CODE_INVALID_CONTEXT, REASON_EMPTY_STACK);
    aim_at_stored(rules, verdict->entry.state, verdict);
    struct policy policy;
    policy_of(rules, verdict->from, &policy);
    if (policy_is_terminal(&policy)) return verdict_refuse(verdict, CODE_VALIDATION_ERROR, REASON_TERMINAL);
    return true;
}

void verdict_begin(struct verdict *verdict, int channel, slice from) {
    verdict->code = CODE_SUCCESS;
    verdict->reason = REASON_NONE;
    verdict->op = OP_SET;
    verdict->channel = channel;
    verdict->from = from;
    verdict->known = NULL;
    verdict->reenters = false;
    verdict->timeout = NULL;
    verdict->follow_up = NULL;
    verdict->condition = NULL;
    name_set(&verdict->to, NO_SLICE);
}

void judge_change(const struct rules *rules, const struct state *state, const struct change *change,
                  struct verdict *verdict) {
    const struct channel_state *channel =
        change->channel == NO_CHANNEL ? NULL : &state->channels[change->channel];
    verdict_begin(verdict, change->channel, channel ? channel->state : NO_SLICE);
    verdict->op = change->op;
    verdict->given = change->channel_name;
    if (!channel)
        verdict_refuse(verdict, CODE_INVALID_CONTEXT, REASON_UNKNOWN_CHANNEL);
    else if (change->op == OP_REVERT)
        judge_revert(rules, change, channel->previous, verdict);
    else if (change->op == OP_BACK)
        judge_back(rules, change, channel->stack, verdict);
    else
        judge_set(rules, change, verdict);
}

slice judge_carry_over(const struct rules *rules, int channel, slice state) {
    state = rules_redirect(rules, state);
    return tag_is_below(state, name_slice(&rules->roots[channel])) ? state : NO_SLICE;
}
