#include "server/config/lint/lint.h"

#include "proto/base/fault.h"
#include "server/config/lint/lint_reach.h"
#include <stdio.h>
#include <stdlib.h>

/* Two of the states that a rule leads to, which is enough to tell whether it leads elsewhere from any one. */
struct exits {
    const struct known_tag *first;
    bool several, searched;
};

/* What is known of a rule. */
struct use {
    struct exits exits;
    const struct known_tag *overrider; /* a state that it serves, with a nearer `allow` */
    bool serves, allows;               /* some state; some state by its `allow` */
};

struct lint {
    const struct rules *rules;
    struct diagnostics *diagnostics;
    struct reach reach;
    struct use *uses; /* two for each tag */
    int channel;
};

static const char *short_name(const struct lint *lint, const struct known_tag *tag) {
    return tag_short(tag->name, name_slice(&lint->rules->roots[lint->channel])).ptr;
}

static struct use *use_of(const struct lint *lint, const struct rule *rule) {
    return &lint->uses[2 * (size_t)rule->tag->index + rule->branch];
}

static void find_exits(struct lint *lint, const struct known_tag *branch, const struct policy *policy,
                       struct exits *exits) {
    if (policy_vetoes(policy, branch)) return;
    if (!lint->rules->channels[lint->channel].strict || lint->reach.spots[branch->index].is_state) {
        if (exits->first && exits->first != branch) exits->several = true;
        exits->first = branch;
    }
    for (const struct known_tag *child = branch->child; child && !exits->several && reach_step(&lint->reach);
         child = child->sibling)
        find_exits(lint, child, policy, exits);
}

static bool is_dead_end(struct lint *lint, const struct known_tag *state, const struct policy *policy) {
    if (policy_is_terminal(policy)) return false;
    const struct rule *deciding = reach_deciding_rule(policy);
    struct exits *exits = &use_of(lint, deciding ? deciding : policy->rules[0])->exits;
    if (!exits->searched) {
        const struct list *allowed = policy->allow ? &policy->allow->allow.tags : NULL;
        if (!allowed) find_exits(lint, lint->rules->channels[lint->channel].root, policy, exits);
        for (size_t i = 0; allowed && i < allowed->count && !exits->several && reach_step(&lint->reach); i++)
            find_exits(lint, allowed->items[i], policy, exits);
        exits->searched = true;
    }
    return lint->reach.steps_left && !exits->several && (!exits->first || exits->first == state);
}

static void check_state(struct lint *lint, const struct known_tag *state, const struct policy *policy,
                        bool explored) {
    const struct known_tag *initial = lint->rules->channels[lint->channel].initial;
    const struct spot *spot = &lint->reach.spots[state->index];
    const char *channel = channel_words[lint->channel], *name = short_name(lint, state);
    struct origin origin = state->rule ? rule_origin(state->rule) : state->origin;
    if (initial && explored && !spot->reached) {
        diagnose_warning(
            lint->diagnostics, origin,
            "%s is unreachable: no path of %s leads to it from %s. Add it to an 'allow' list, or remove it.",
            name, channel, short_name(lint, initial));
    } else if (!policy->count) {
        char path[LIMIT_NAME + 32] = "";
        if (spot->via) snprintf(path, sizeof path, " is reachable from %s and", short_name(lint, spot->via));
        diagnose_warning(lint->diagnostics, origin,
                         "%s%s has no rule, so %s may go from it to any state, round the other rules. Give "
                         "it a rule; {} leaves it open on purpose.",
                         name, path, channel);
    }
    if (policy->count && is_dead_end(lint, state, policy))
        diagnose_warning(
            lint->diagnostics, origin,
            "%s is a dead end: its rules allow no other state. Allow one, or say 'terminal: true'.", name);
}

static void note_uses(struct lint *lint, const struct known_tag *tag, const struct policy *policy) {
    for (size_t i = 0; i < policy->count; i++) {
        struct use *use = use_of(lint, policy->rules[i]);
        use->serves = true;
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

static void check_rule(struct lint *lint, const struct rule *rule) {
    char full_key[RULE_KEY_SIZE];
    struct policy policy;
    policy_of(lint->rules, rule_key(rule, full_key), &policy);
    const char *key = rules_short(lint->rules, lint->channel, slice_of(full_key)).ptr;
    for (size_t i = 0; i < rule->parts.count && !policy.allow && !policy_is_terminal(&policy); i++) {
        const struct rule_part *part = rule->parts.items[i];
        if (part->fields & FIELD_EMPTY_ALLOW)
            diagnose_warning(lint->diagnostics, part->origin,
                             "an empty 'allow' allows every state. To allow none, say 'terminal: true'; else "
                             "leave 'allow' out.");
    }
    for (size_t i = 0; i < rule->allow.tags.count; i++) {
        const struct known_tag *entry = rule->allow.tags.items[i];
        if (!policy_vetoes(&policy, entry)) continue;
        /* Finding the entry takes a search, which only a warning that is kept repays. */
        struct origin origin = rule_origin(rule);
        if (lint->diagnostics->warnings < DIAGNOSTICS_KEPT) origin = rule_origin_of_entry(rule, entry);
        diagnose_warning(lint->diagnostics, origin,
                         "%s allows %s, but a 'deny' vetoes all of it. Remove one of the two.", key,
                         short_name(lint, entry));
    }
    check_use(lint, rule, key, &policy);
}

static void check_channel(struct lint *lint) {
    const struct channel_rules *own = &lint->rules->channels[lint->channel];
    reach_explore(&lint->reach, lint->channel);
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
    lint_parents(&lint->reach, lint->channel, lint->diagnostics);
    if (!lint->reach.steps_left)
        diagnose_note(lint->diagnostics, rule_origin(own->rules.items[0]),
                      "%s has too many paths to follow them all, so unreachable states, dead ends and ways "
                      "round may go unreported. Lists that name branches and not single states are quicker.",
                      channel_words[lint->channel]);
}

void lint_rules(const struct rules *rules, struct diagnostics *diagnostics) {
    struct lint lint = {
        .rules = rules, .diagnostics = diagnostics, .uses = calloc(2 * rules->tags.count, sizeof *lint.uses)};
    if (reach_init(&lint.reach, rules) && lint.uses) {
        size_t steps = lint.reach.steps_left;
        for (; lint.channel < CHANNEL_COUNT; lint.channel++) {
            lint.reach.steps_left = steps;
            if (rules->channels[lint.channel].rules.count) check_channel(&lint);
        }
        lint_typos(rules, diagnostics);
    } else {
        diagnose_error(diagnostics, (struct origin){0}, "out of memory.");
    }
    reach_free(&lint.reach);
    free(lint.uses);
}
