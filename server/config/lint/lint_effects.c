#include "server/config/lint/lint_effects.h"

#include "server/config/models/keys.h"

struct origin rule_origin_of_field(const struct rule *rule, unsigned fields) {
    for (size_t i = 0; i < rule->parts.count; i++) {
        const struct rule_part *part = rule->parts.items[i];
        if (part->fields & fields) return part->origin;
    }
    return rule_origin(rule);
}

void rule_check_turn_to(const struct rule_check *check, const struct known_tag *other) {
    diagnostics_turn_to(check->diagnostics, check->reach->channel, check->rule->tag, other);
}

void effects_note(struct effects *effects, const struct policy *policy, size_t index,
                  const struct known_tag *state) {
    const struct rule *rule = policy->rules[index];
    if (policy_is_closed(policy) && !policy_is_terminal(policy)) effects->always_allows = true;
    if (rule->stack && rule == reach_stack_rule(policy)) effects->stacks = true;
    if (rule == policy->timeout && reach_timeout_target(policy, state)) effects->times_out = true;
    for (size_t i = 0; i < index && rule->sets.count; i++)
        if (policy->rules[i]->sets.count) effects->has_nearer_sets = true;
}

static const struct channel_rules *channel_of(const struct rule_check *check) {
    return &check->reach->rules->channels[check->reach->channel];
}

static void check_always_allow(const struct rule_check *check, const struct effects *effects) {
    if (!check->rule->always_allow.tags.count || effects->always_allows) return;
    struct origin origin = rule_origin_of_field(check->rule, FIELD_ALWAYS_ALLOW);
    if (policy_is_terminal(check->policy))
        diagnose_warning(check->diagnostics, origin,
                         "the 'always_allow' of %s has no effect, as 'terminal: true' lets nothing follow. "
                         "Remove one of the two.",
                         check->key);
    else
        diagnose_warning(check->diagnostics, origin,
                         "the 'always_allow' of %s has no effect: it closes nothing, and each state that it "
                         "serves may go anywhere already, or is terminal. Add 'closed: true', or remove it.",
                         check->key);
}

static void check_closed(const struct rule_check *check) {
    if (check->rule->closed != SETTING_FALSE || !check->policy->allow) return;
    struct origin allow = rule_origin_of_field(check->policy->allow, FIELD_ALLOW);
    diagnose_warning(
        check->diagnostics, rule_origin_of_field(check->rule, FIELD_NOT_CLOSED),
        "'closed: false' does not open %s, as the 'allow' at %s:%u serves it. Remove one of the two.",
        check->key, allow.file, (unsigned)allow.line);
}

static void check_timeout(const struct rule_check *check, const struct effects *effects) {
    const struct timeout *timeout = check->rule->timeout;
    if (!timeout || effects->times_out) return;
    const struct known_tag *to = rules_landing(timeout->go);
    const char *name = reach_name(check->reach, to);
    if (policy_is_terminal(check->policy))
        diagnose_warning(
            check->diagnostics, timeout->origin,
            "the timeout of %s is always refused, as 'terminal: true' lets nothing follow. Remove "
            "one of the two; 'closed: true' stops only the game's own sets.",
            check->key);
    else if (policy_vetoes(check->policy, to))
        diagnose_warning(check->diagnostics, timeout->origin,
                         "the timeout of %s is always refused, as a 'deny' vetoes %s. Remove one of the two.",
                         check->key, name);
    else if (!check->rule->branch)
        diagnose_warning(
            check->diagnostics, timeout->origin,
            "the timeout of %s never fires, as it leads to that same state. Name another in 'go'.",
            check->key);
    else
        diagnose_warning(check->diagnostics, timeout->origin,
                         "the timeout of %s never fires: each state that it serves has a nearer one, is "
                         "terminal, or is or denies %s. Remove it.",
                         check->key, name);
}

/* Whether the channel starts under a branch's key, and has no state outside it to come from. */
static bool is_never_left(const struct rule_check *check) {
    const struct channel_rules *own = channel_of(check);
    const struct rule *rule = check->rule;
    if (!rule->branch || !own->initial || !rule_serves(rule, own->initial->name)) return false;
    if (rule->tag == own->root) return true;
    for (size_t i = 0; i < own->states.count && own->strict; i++)
        if (!rule_serves(rule, rules_landing(own->states.items[i])->name)) return false;
    return own->strict;
}

static void report_never_left(const struct rule_check *check, unsigned field, const char *word) {
    diagnose_warning(
        check->diagnostics, rule_origin_of_field(check->rule, field),
        "the '%s' of %s can never fire: %s starts under that key and never leaves it, so it never "
        "comes under it. Put it on the keys of single states.",
        word, check->key, channel_words[check->reach->channel]);
}

static void check_stack(const struct rule_check *check, const struct effects *effects) {
    const struct rule *rule = check->rule;
    if (!rule->stack) return;
    if (is_never_left(check))
        report_never_left(check, FIELD_STACK, "stack");
    else if (!effects->stacks)
        diagnose_warning(check->diagnostics, rule_origin_of_field(rule, FIELD_STACK),
                         "the 'stack' of %s can never fire, as each state that it serves has a nearer one. "
                         "Remove it.",
                         check->key);
    else if (rule->stack == STACK_PUSH && !rule->branch && policy_is_terminal(check->policy))
        diagnose_warning(
            check->diagnostics, rule_origin_of_field(rule, FIELD_STACK),
            "%s pushes, but 'terminal: true' refuses 'back' too. For a state that only goes back, "
            "say 'closed: true' instead.",
            check->key);
}

/* Whether the channel's "*" keeps every state from going there. */
static bool is_vetoed_everywhere(const struct rules *rules, const struct known_tag *to) {
    const struct channel_rules *own = &rules->channels[to->channel];
    const struct rule *whole = own->root->branch_rule;
    return whole && own->initial && own->initial != to && tag_set_covers(&whole->deny, to);
}

static void check_follow_up(const struct rule_check *check, const struct follow_up *follow_up) {
    const struct reach *reach = check->reach;
    const struct known_tag *to = rules_landing(follow_up->to), *own = check->rule->tag;
    const char *channel = channel_words[to->channel], *name = reach_name(reach, to);
    bool is_start_only = !check->rule->branch && own == channel_of(check)->initial && reach->steps_left &&
                         !reach->returns_to_initial[reach->channel];
    if (is_vetoed_everywhere(reach->rules, to))
        diagnose_warning(check->diagnostics, follow_up->origin,
                         "%s sets %s to %s, which a 'deny' on that channel's * vetoes, so the whole move is "
                         "always refused. Remove one of the two.",
                         check->key, channel, name);
    else if (is_start_only && reach->rules->channels[to->channel].initial != to)
        /* A revert or a re-entry may still fire it. */
        diagnose_note(
            check->diagnostics, follow_up->origin,
            "'sets' does not fire at the start of a run, and no rule leads back to %s. To start %s in "
            "%s, make that its 'initial'.",
            check->key, channel, name);
}

static void check_sets(const struct rule_check *check) {
    const struct list *sets = &check->rule->sets;
    if (sets->count && is_never_left(check)) {
        report_never_left(check, FIELD_SETS, "sets");
        return;
    }
    for (size_t i = 0; i < sets->count; i++) check_follow_up(check, sets->items[i]);
}

void lint_effects(const struct rule_check *check, const struct effects *effects) {
    check_always_allow(check, effects);
    check_closed(check);
    check_timeout(check, effects);
    check_stack(check, effects);
    check_sets(check);
}

void lint_default(const struct rule_check *check) {
    static const struct {
        unsigned field;
        int key;
    } idle[] = {{FIELD_ALLOW, RULE_ALLOW},      {FIELD_DENY, RULE_DENY},
                {FIELD_NO_REVERT, RULE_REVERT}, {FIELD_TERMINAL, RULE_TERMINAL},
                {FIELD_CLOSED, RULE_CLOSED},    {FIELD_ALWAYS_ALLOW, RULE_ALWAYS_ALLOW},
                {FIELD_SETS, RULE_SETS},        {FIELD_STACK, RULE_STACK},
                {FIELD_TIMEOUT, RULE_TIMEOUT},  {FIELD_CONDITIONS, RULE_REQUIRES}};
    const struct rule *rule = check->rule;
    const struct condition *condition = rule->conditions.count ? rule->conditions.items[0] : NULL;
    unsigned fields = 0;
    for (size_t i = 0; i < rule->parts.count; i++)
        fields |= ((const struct rule_part *)rule->parts.items[i])->fields;
    for (size_t i = 0; i < COUNT_OF(idle); i++) {
        if (!(fields & idle[i].field)) continue;
        int key = idle[i].key;
        if (key == RULE_REQUIRES && condition && condition->excludes) key = RULE_EXCLUDES;
        diagnose_warning(check->diagnostics, rule_origin_of_field(rule, idle[i].field),
                         "the '%s' of %s %s: its 'default' sends every set on to %s, which this key does not "
                         "serve. Put it under '%s.*'.",
                         rule_keys[key], check->key,
                         idle[i].field & (FIELD_SETS | FIELD_STACK) ? "can never fire" : "has no effect",
                         reach_name(check->reach, rules_landing(rule->tag)), check->key);
    }
}
