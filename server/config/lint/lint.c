#include "server/config/lint/lint.h"

#include "proto/base/fault.h"
#include "server/config/lint/lint_conditions.h"
#include "server/config/lint/lint_exits.h"
#include <stdio.h>
#include <stdlib.h>

/* What is known of a rule. */
struct use {
    const struct known_tag *overrider; /* a state that it serves, with a nearer `allow` */
    bool serves, allows;               /* some state; some state by its `allow` */
    struct effects effects;
};

struct lint {
    const struct rules *rules;
    struct diagnostics *diagnostics;
    struct reach reach;
    struct exit_search exits;
    struct use *uses; /* by rule_slot */
    int channel;
};

static const char *short_name(const struct lint *lint, const struct known_tag *tag) {
    return reach_name(&lint->reach, tag);
}

static struct use *use_of(const struct lint *lint, const struct rule *rule) {
    return &lint->uses[rule_slot(rule)];
}

static void check_state(struct lint *lint, const struct known_tag *state, const struct policy *policy,
                        bool explored) {
    const struct known_tag *initial = lint->rules->channels[lint->channel].initial;
    const struct spot *spot = &lint->reach.spots[state->index];
    const char *channel = channel_words[lint->channel], *name = short_name(lint, state);
    struct origin origin = state->rule ? rule_origin(state->rule) : state->origin;
    diagnostics_turn_to(lint->diagnostics, lint->channel, state, NULL);
    if (initial && explored && !spot->reached) {
        diagnose_warning(
            lint->diagnostics, origin,
            "%s is unreachable: no path of %s leads to it from %s. Add it to an 'allow' list, or remove it.",
            name, channel, short_name(lint, initial));
    } else if (reach_lacks_rule(&lint->reach, policy)) {
        char path[LIMIT_NAME + 32] = "";
        if (spot->via) snprintf(path, sizeof path, " is reachable from %s and", short_name(lint, spot->via));
        diagnose_warning(lint->diagnostics, origin,
                         "%s%s has no rule%s, so %s may go from it to any state, round the other rules. Give "
                         "it a rule; {} leaves it open on purpose.",
                         name, path, policy->count ? " that says where it may go" : "", channel);
    }
    if (policy->count && exits_are_lacking(&lint->exits, state, policy))
        diagnose_warning(
            lint->diagnostics, origin,
            "%s is a dead end: its rules allow no other state. Allow one, or say 'terminal: true'.", name);
}

static void note_uses(struct lint *lint, const struct known_tag *tag, const struct policy *policy) {
    for (size_t i = 0; i < policy->count; i++) {
        struct use *use = use_of(lint, policy->rules[i]);
        use->serves = true;
        effects_note(&use->effects, policy, i, tag);
        if (policy->rules[i] == policy->allow && !policy_is_terminal(policy))
            use->allows = true;
        else if (!use->overrider)
            use->overrider = tag;
    }
}

static void check_use(struct lint *lint, const struct rule *rule, const char *key,
                      const struct policy *policy) {
    const struct channel_rules *own = &lint->rules->channels[lint->channel];
    const struct use *use = use_of(lint, rule);
    bool has_allow = rule->allow.tags.count > 0;
    if (has_allow && policy_is_terminal(policy)) {
        diagnose_warning(
            lint->diagnostics, rule_origin(rule),
            "the 'allow' of %s has no effect, as a 'terminal: true' from another file or a branch "
            "above lets nothing follow. Remove one of the two.",
            key);
    } else if (rule->branch && !use->serves && own->strict) {
        diagnose_warning(
            lint->diagnostics, rule_origin(rule),
            "%s serves no state, as none is declared below it. Declare one; for the state itself, "
            "leave '.*' out.",
            key);
    } else if (rule->branch && has_allow && use->serves && !use->allows) {
        /* On an open channel, "*" is the one way to give a rule to the states that are not named. */
        bool is_fallback = !own->strict && rule->tag == own->root;
        struct fault text;
        fault_format(
            &text,
            "the 'allow' of %s serves no %sstate: each, such as %s, has a nearer 'allow' or is terminal, and "
            "lists do not add up. Repeat its entries in the nearer lists, and remove it.",
            key, own->strict ? "" : "named ", short_name(lint, use->overrider));
        if (is_fallback)
            diagnose_note(lint->diagnostics, rule_origin(rule), "%s", text.message);
        else
            diagnose_warning(lint->diagnostics, rule_origin(rule), "%s", text.message);
    }
}

static bool has_entry(const struct list *entries, const struct known_tag *entry) {
    for (size_t i = 0; i < entries->count; i++)
        if (entries->items[i] == entry) return true;
    return false;
}

static struct origin origin_of_entry(const struct rule *rule, const struct known_tag *entry, bool always) {
    if (!always) return rule_origin_of_entry(rule, entry);
    for (size_t i = 0; i < rule->parts.count; i++) {
        const struct rule_part *part = rule->parts.items[i];
        if (has_entry(&part->always_allow, entry)) return part->origin;
    }
    return rule_origin(rule);
}

static void check_vetoes(const struct rule_check *check, bool always) {
    const struct rule *rule = check->rule;
    const struct list *entries = always ? &rule->always_allow.tags : &rule->allow.tags;
    for (size_t i = 0; i < entries->count; i++) {
        const struct known_tag *entry = entries->items[i];
        if (!policy_vetoes(check->policy, entry)) continue;
        /* Finding the entry takes a search, which only a warning that is kept repays. */
        struct origin origin = rule_origin(rule);
        if (check->diagnostics->warnings < DIAGNOSTICS_KEPT) origin = origin_of_entry(rule, entry, always);
        rule_check_turn_to(check, entry);
        diagnose_warning(check->diagnostics, origin,
                         "%s %s %s, but a 'deny' vetoes all of it. Remove one of the two.", check->key,
                         always ? "always allows" : "allows", reach_name(check->reach, entry));
        rule_check_turn_to(check, NULL);
    }
}

static void check_empty_allow(const struct rule_check *check) {
    if (policy_is_closed(check->policy) || policy_is_terminal(check->policy)) return;
    for (size_t i = 0; i < check->rule->parts.count; i++) {
        const struct rule_part *part = check->rule->parts.items[i];
        if (part->fields & FIELD_EMPTY_ALLOW)
            diagnose_warning(
                check->diagnostics, part->origin,
                "an empty 'allow' allows every state. To allow none, say 'terminal: true', or "
                "'closed: true' if back, timeouts and 'sets' may still leave; else leave 'allow' out.");
    }
}

static void check_rule(struct lint *lint, const struct rule *rule) {
    char full_key[RULE_KEY_SIZE];
    struct policy policy;
    policy_of(lint->rules, rule_key(rule, full_key), &policy);
    const char *key = rules_short(lint->rules, lint->channel, slice_of(full_key)).ptr;
    struct rule_check check = {&lint->reach, lint->diagnostics, rule, &policy, key};
    rule_check_turn_to(&check, NULL);
    if (rule->default_state) {
        lint_default(&check);
        return;
    }
    check_empty_allow(&check);
    check_vetoes(&check, false);
    check_vetoes(&check, true);
    check_use(lint, rule, key, &policy);
    struct use *use = use_of(lint, rule);
    bool serves_unnamed = rule->branch && !lint->rules->channels[lint->channel].strict;
    if (serves_unnamed) effects_note(&use->effects, &policy, 0, NULL);
    if (!use->serves && !serves_unnamed) return;
    lint_effects(&check, &use->effects);
    lint_conditions(&check, &use->effects);
}

static void check_channel(struct lint *lint) {
    const struct channel_rules *own = &lint->rules->channels[lint->channel];
    reach_turn_to(&lint->reach, lint->channel);
    bool explored = lint->reach.steps_left > 0;
    for (size_t i = 0; i < lint->rules->tags.count; i++) {
        const struct known_tag *tag = lint->rules->tags.items[i];
        const struct spot *spot = &lint->reach.spots[i];
        if (tag->channel != lint->channel || !(spot->is_state || spot->reached)) continue;
        struct policy policy;
        policy_of_tag(tag, &policy);
        note_uses(lint, tag, &policy);
        if (spot->is_state) check_state(lint, tag, &policy, explored);
    }
    for (size_t i = 0; i < own->rules.count; i++) check_rule(lint, own->rules.items[i]);
    lint_parents(&lint->reach, lint->diagnostics);
    diagnostics_turn_to(lint->diagnostics, lint->channel, NULL, NULL);
    if (!lint->reach.steps_left)
        diagnose_note(lint->diagnostics, rule_origin(own->rules.items[0]),
                      "%s has too many paths to follow them all, so unreachable states, dead ends and ways "
                      "round may go unreported. Lists that name branches and not single states are quicker.",
                      channel_words[lint->channel]);
    diagnostics_turn_away(lint->diagnostics);
}

/* False if memory ran out. */
static bool check_channels(struct lint *lint) {
    if (!reach_init(&lint->reach, lint->rules) || !lint->uses) return false;
    reach_explore(&lint->reach);
    if (!exits_init(&lint->exits, &lint->reach)) return false;
    for (; lint->channel < CHANNEL_COUNT; lint->channel++)
        if (lint->rules->channels[lint->channel].rules.count) check_channel(lint);
    return true;
}

void lint_rules(const struct rules *rules, struct diagnostics *diagnostics) {
    struct lint lint = {
        .rules = rules, .diagnostics = diagnostics, .uses = calloc(rule_slots(rules), sizeof *lint.uses)};
    if (check_channels(&lint))
        lint_typos(rules, diagnostics);
    else
        diagnose_error(diagnostics, (struct origin){0}, "out of memory.");
    exits_free(&lint.exits);
    reach_free(&lint.reach);
    free(lint.uses);
}
