#include "server/config/lint/lint_conditions.h"

static const char *word_of(const struct condition *condition) {
    return condition->excludes ? "excludes" : "requires";
}

/* Whether the tag breaks the condition and, with `whole_branch`, so does all below it. False if the steps ran
 * out. */
static bool breaks(struct reach *reach, const struct condition *condition, const struct known_tag *tag,
                   bool whole_branch) {
    bool is_covered = tag_set_covers(&condition->tags, tag);
    if (condition->excludes) return is_covered;
    if (is_covered) return false;
    const struct list *entries = &condition->tags.tags;
    for (size_t i = 0; whole_branch && i < entries->count; i++) {
        const struct known_tag *entry = entries->items[i];
        if (!reach_step(reach) || tag_is_below(entry->name, tag->name)) return false;
    }
    return true;
}

/* Whether `other` rules out all that `required` asks for. */
static bool rules_out(struct reach *reach, const struct condition *other, const struct condition *required) {
    if (required->excludes) return false;
    const struct list *entries = &required->tags.tags;
    for (size_t i = 0; i < entries->count; i++)
        if (!reach_step(reach) || !breaks(reach, other, entries->items[i], true)) return false;
    return true;
}

/* Among the conditions before it in its rule, and those of the rules above. */
static const struct condition *find_contrary(const struct rule_check *check, size_t index) {
    const struct condition *own = check->rule->conditions.items[index];
    for (size_t i = 0; i < check->policy->count; i++) {
        const struct list *conditions = &check->policy->rules[i]->conditions;
        size_t count = i ? conditions->count : index;
        for (size_t j = 0; j < count && reach_step(check->reach); j++) {
            const struct condition *other = conditions->items[j];
            if (other->channel != own->channel) continue;
            if (rules_out(check->reach, other, own) || rules_out(check->reach, own, other)) return other;
        }
    }
    return NULL;
}

/* The first of the policy's conditions that `channel` breaks by being there. */
static const struct condition *find_broken(struct reach *reach, const struct policy *policy, int channel,
                                           const struct known_tag *tag, bool whole_branch) {
    for (size_t i = 0; i < policy->count; i++) {
        const struct list *conditions = &policy->rules[i]->conditions;
        for (size_t j = 0; j < conditions->count && reach_step(reach); j++) {
            const struct condition *condition = conditions->items[j];
            if (condition->channel == channel && breaks(reach, condition, tag, whole_branch))
                return condition;
        }
    }
    return NULL;
}

static bool has_sets(const struct known_tag *state) {
    struct policy policy;
    policy_of_tag(state, &policy);
    for (size_t i = 0; i < policy.count; i++)
        if (policy.rules[i]->sets.count) return true;
    return false;
}

/* Whether some follow-up may have one of its own, so that where the move ends is not known. */
static bool may_lead_on(const struct policy *policy) {
    for (size_t i = 0; i < policy->count; i++) {
        const struct list *sets = &policy->rules[i]->sets;
        for (size_t j = 0; j < sets->count; j++)
            if (has_sets(rules_landing(((const struct follow_up *)sets->items[j])->to))) return true;
    }
    return false;
}

static void check_follow_up(const struct rule_check *check, const struct follow_up *follow_up) {
    struct reach *reach = check->reach;
    const struct known_tag *to = rules_landing(follow_up->to);
    struct policy target;
    policy_of_tag(to, &target);
    const struct condition *broken = find_broken(reach, check->policy, to->channel, to, false);
    if (!broken) broken = find_broken(reach, &target, reach->channel, check->rule->tag, check->rule->branch);
    if (broken)
        diagnose_warning(
            check->diagnostics, follow_up->origin,
            "%s sets %s to %s, which breaks the '%s' at %s:%u, so the whole move is always refused. "
            "Change one of the two.",
            check->key, channel_words[to->channel], reach_name(reach, to), word_of(broken),
            broken->origin.file, (unsigned)broken->origin.line);
}

void lint_conditions(const struct rule_check *check, const struct effects *effects) {
    const struct rule *rule = check->rule;
    for (size_t i = 0; i < rule->conditions.count; i++) {
        const struct condition *own = rule->conditions.items[i], *other = find_contrary(check, i);
        if (other)
            diagnose_warning(
                check->diagnostics, own->origin,
                "%s can never be entered: no state of %s meets both its '%s' and the '%s' at %s:%u, "
                "and all conditions count. Change one of the two.",
                check->key, channel_words[own->channel], word_of(own), word_of(other), other->origin.file,
                (unsigned)other->origin.line);
    }
    if (!rule->sets.count || effects->has_nearer_sets || may_lead_on(check->policy)) return;
    for (size_t i = 0; i < rule->sets.count; i++) check_follow_up(check, rule->sets.items[i]);
}
