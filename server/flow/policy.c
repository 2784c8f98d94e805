#include "server/flow/policy.h"

static inline void add_rule(struct policy *policy, const struct rule *rule) {
    if (!rule) return;
    policy->rules[policy->count++] = rule;
    if (!policy->allow && rule->allow.tags.count) policy->allow = rule;
    if (!policy->revert && rule->revert) policy->revert = rule;
    if (!policy->terminal && rule->terminal) policy->terminal = rule;
    if (!policy->closed && rule->closed) policy->closed = rule;
    if (!policy->timeout && rule->timeout) policy->timeout = rule;
    if (!policy->error_code && rule->has_error_code) policy->error_code = rule;
    if (!policy->description && rule->description.len) policy->description = rule;
}

void policy_of(const struct rules *rules, slice state, struct policy *policy) {
    memset(policy, 0, offsetof(struct policy, rules));
    const struct known_tag *tag = rules_find_nearest(rules, state);
    if (tag && tag->name.len == state.len) {
        add_rule(policy, tag->rule);
        tag = tag->parent;
    }
    for (; tag; tag = tag->parent) add_rule(policy, tag->branch_rule);
}

void policy_of_tag(const struct known_tag *tag, struct policy *policy) {
    memset(policy, 0, offsetof(struct policy, rules));
    add_rule(policy, tag->rule);
    for (tag = tag->parent; tag; tag = tag->parent) add_rule(policy, tag->branch_rule);
}

void policy_of_entered(const struct rules *rules, slice from, slice to, bool reenters, struct policy *keys) {
    policy_of(rules, to, keys);
    size_t count = 0;
    for (size_t i = 0; i < keys->count; i++) {
        const struct rule *rule = keys->rules[i];
        bool is_entered_again = reenters && !rule->branch;
        if (is_entered_again || !rule_serves(rule, from)) keys->rules[count++] = rule;
    }
    keys->count = count;
}

bool policy_is_terminal(const struct policy *policy) {
    return policy->terminal && policy->terminal->terminal == SETTING_TRUE;
}

bool policy_is_closed(const struct policy *policy) {
    return policy->allow || (policy->closed && policy->closed->closed == SETTING_TRUE);
}

bool policy_lists(const struct policy *policy, const struct known_tag *target) {
    if (policy->allow && tag_set_covers(&policy->allow->allow, target)) return true;
    for (size_t i = 0; i < policy->count; i++)
        if (tag_set_covers(&policy->rules[i]->always_allow, target)) return true;
    return false;
}

bool policy_may_revert(const struct policy *policy) {
    return !policy_is_terminal(policy) && !(policy->revert && policy->revert->revert == SETTING_FALSE);
}

bool policy_vetoes(const struct policy *policy, const struct known_tag *target) {
    for (size_t i = 0; i < policy->count; i++)
        if (tag_set_covers(&policy->rules[i]->deny, target)) return true;
    return false;
}

enum reason policy_check(const struct policy *policy, const struct known_tag *target) {
    if (policy_is_terminal(policy)) return REASON_TERMINAL;
    if (policy_is_closed(policy) && !policy_lists(policy, target)) return REASON_NOT_ALLOWED;
    return policy_vetoes(policy, target) ? REASON_VETOED : REASON_NONE;
}

enum reason policy_check_unlisted(const struct policy *policy, const struct known_tag *target) {
    if (policy_is_terminal(policy)) return REASON_TERMINAL;
    return policy_vetoes(policy, target) ? REASON_VETOED : REASON_NONE;
}

static unsigned deciding_fields(const struct policy *policy, const struct rule *rule, enum reason reason) {
    if (reason == REASON_VETOED) return FIELD_DENY;
    if (reason == REASON_NOT_ALLOWED && policy->allow) return rule == policy->allow ? FIELD_ALLOW : 0;
    if (reason == REASON_NOT_ALLOWED) return rule == policy->closed ? FIELD_CLOSED : 0;
    if (reason != REASON_TERMINAL && reason != REASON_REVERT_FORBIDDEN) return 0;
    if (policy_is_terminal(policy)) return rule == policy->terminal ? FIELD_TERMINAL : 0;
    return rule == policy->revert ? FIELD_NO_REVERT : 0;
}

void policy_each_origin(const struct policy *policy, enum reason reason,
                        void (*visit)(const struct origin *origin, void *context), void *context) {
    for (size_t i = 0; i < policy->count; i++) {
        const struct rule *rule = policy->rules[i];
        unsigned fields = deciding_fields(policy, rule, reason);
        for (size_t j = 0; j < rule->parts.count; j++) {
            const struct rule_part *part = rule->parts.items[j];
            if (part->fields & fields) visit(&part->origin, context);
        }
    }
}
