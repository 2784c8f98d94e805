#include "server/config/lint.h"

#include "server/flow/policy.h"
#include <stdio.h>
#include <stdlib.h>

/* What the search knows of one tag. */
struct spot {
    const struct known_tag *via; /* the state from which it was first reached */
    size_t unreached;            /* states at or below it */
    bool is_state, reached, branch_expanded;
};

struct lint {
    const struct rules *rules;
    struct diagnostics *diagnostics;
    struct spot *spots;
    void **queue;
    size_t queued;
    int channel;
};

static const char *short_name(const struct lint *lint, const struct known_tag *tag) {
    return rules_short(lint->rules, lint->channel, tag->name).ptr;
}

/* A mere parent, such as InGame of InGame.Playing, is a branch and not a state. */
static void find_states(struct lint *lint) {
    const struct rules *rules = lint->rules;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        const struct channel_rules *own = &rules->channels[channel];
        for (size_t i = 0; i < own->rules.count && !own->strict; i++) {
            const struct list *allowed = &((const struct rule *)own->rules.items[i])->allow.tags;
            for (size_t j = 0; j < allowed->count; j++) {
                const struct known_tag *tag = allowed->items[j];
                lint->spots[tag->index].is_state = !tag->child && !tag->branch_rule && tag->channel >= 0;
            }
        }
    }
    /* Parents come before their children, so going backwards sums each branch. */
    for (size_t i = rules->tags.count; i-- > 0;) {
        const struct known_tag *tag = rules->tags.items[i];
        struct spot *spot = &lint->spots[i];
        spot->is_state |= tag->listed && tag->channel >= 0;
        spot->unreached += spot->is_state;
        if (tag->parent) lint->spots[tag->parent->index].unreached += spot->unreached;
    }
}

static void reach(struct lint *lint, const struct known_tag *state, const struct known_tag *via) {
    lint->spots[state->index].reached = true;
    lint->spots[state->index].via = via;
    lint->queue[lint->queued++] = (void *)state;
    for (const struct known_tag *tag = state; tag; tag = tag->parent) lint->spots[tag->index].unreached--;
}

static void reach_under(struct lint *lint, const struct known_tag *branch, const struct policy *policy,
                        const struct known_tag *via) {
    const struct spot *spot = &lint->spots[branch->index];
    if (!spot->unreached || policy_vetoes(policy, branch)) return;
    if (spot->is_state && !spot->reached) reach(lint, branch, via);
    for (const struct known_tag *child = branch->child; child; child = child->sibling)
        reach_under(lint, child, policy, via);
}

static void explore(struct lint *lint) {
    const struct channel_rules *own = &lint->rules->channels[lint->channel];
    lint->queued = 0;
    reach(lint, own->initial, NULL);
    for (size_t next = 0; next < lint->queued; next++) {
        const struct known_tag *state = lint->queue[next];
        struct policy policy;
        policy_of(lint->rules, state->name, &policy);
        if (policy.count && policy.rules[0]->branch) {
            bool *expanded = &lint->spots[policy.rules[0]->tag->index].branch_expanded;
            if (*expanded) continue; /* the states of one branch all lead to the same places */
            *expanded = true;
        }
        if (policy_is_terminal(&policy)) continue;
        if (!policy.allow) reach_under(lint, own->root, &policy, state);
        for (size_t i = 0; policy.allow && i < policy.allow->allow.tags.count; i++)
            reach_under(lint, policy.allow->allow.tags.items[i], &policy, state);
    }
}

static bool leads_elsewhere(const struct lint *lint, const struct known_tag *branch,
                            const struct policy *policy, const struct known_tag *state) {
    bool strict = lint->rules->channels[lint->channel].strict;
    if (policy_vetoes(policy, branch)) return false;
    if (branch != state && (!strict || lint->spots[branch->index].is_state)) return true;
    for (const struct known_tag *child = branch->child; child; child = child->sibling)
        if (leads_elsewhere(lint, child, policy, state)) return true;
    return false;
}

static bool is_dead_end(const struct lint *lint, const struct known_tag *state, const struct policy *policy) {
    if (policy_is_terminal(policy)) return false;
    if (!policy->allow)
        return !leads_elsewhere(lint, lint->rules->channels[lint->channel].root, policy, state);
    for (size_t i = 0; i < policy->allow->allow.tags.count; i++)
        if (leads_elsewhere(lint, policy->allow->allow.tags.items[i], policy, state)) return false;
    return true;
}

static struct origin origin_of(const struct rule *rule) {
    return ((const struct rule_part *)rule->parts.items[0])->origin;
}

static void check_state(struct lint *lint, const struct known_tag *state) {
    const struct known_tag *initial = lint->rules->channels[lint->channel].initial;
    const struct spot *spot = &lint->spots[state->index];
    const char *channel = channel_words[lint->channel], *name = short_name(lint, state);
    struct origin origin = state->rule ? origin_of(state->rule) : state->origin;
    struct policy policy;
    policy_of(lint->rules, state->name, &policy);
    if (initial && !spot->reached) {
        diagnose_warning(
            lint->diagnostics, origin,
            "%s is unreachable: no path of %s leads to it from %s. Add it to an 'allow' list, or remove it.",
            name, channel, short_name(lint, initial));
    } else if (!policy.count) {
        char path[LIMIT_NAME + 32] = "";
        if (spot->via) snprintf(path, sizeof path, " is reachable from %s and", short_name(lint, spot->via));
        diagnose_warning(lint->diagnostics, origin,
                         "%s%s has no rule, so %s may go from it to any state, round the other rules. Give "
                         "it a rule; {} leaves it open on purpose.",
                         name, path, channel);
    }
    if (policy.count && is_dead_end(lint, state, &policy))
        diagnose_warning(
            lint->diagnostics, origin,
            "%s is a dead end: its rules allow no other state. Allow one, or say 'terminal: true'.", name);
}

static void check_rule(struct lint *lint, const struct rule *rule) {
    char key[RULE_KEY_SIZE];
    struct policy policy;
    policy_of(lint->rules, rule_key(rule, key), &policy);
    for (size_t i = 0; i < rule->parts.count && !policy.allow && !policy_is_terminal(&policy); i++) {
        const struct rule_part *part = rule->parts.items[i];
        if (part->fields & FIELD_EMPTY_ALLOW)
            diagnose_warning(lint->diagnostics, part->origin,
                             "an empty 'allow' allows every state. To allow none, say 'terminal: true'; else "
                             "leave 'allow' out.");
    }
    for (size_t i = 0; i < rule->allow.tags.count; i++) {
        const struct known_tag *entry = rule->allow.tags.items[i];
        if (policy_vetoes(&policy, entry))
            diagnose_warning(lint->diagnostics, rule_origin_of_entry(rule, entry),
                             "%s allows %s, but a 'deny' vetoes all of it. Remove one of the two.",
                             rules_short(lint->rules, lint->channel, slice_of(key)).ptr,
                             short_name(lint, entry));
    }
}

static void check_channel(struct lint *lint) {
    const struct channel_rules *own = &lint->rules->channels[lint->channel];
    if (own->initial) explore(lint);
    for (size_t i = 0; i < lint->rules->tags.count; i++) {
        const struct known_tag *tag = lint->rules->tags.items[i];
        if (tag->channel == lint->channel && lint->spots[i].is_state) check_state(lint, tag);
    }
    for (size_t i = 0; i < own->rules.count; i++) check_rule(lint, own->rules.items[i]);
}

void lint_rules(const struct rules *rules, struct diagnostics *diagnostics) {
    struct lint lint = {.rules = rules,
                        .diagnostics = diagnostics,
                        .spots = calloc(rules->tags.count, sizeof *lint.spots),
                        .queue = calloc(rules->tags.count, sizeof *lint.queue)};
    if (lint.spots && lint.queue) {
        find_states(&lint);
        for (; lint.channel < CHANNEL_COUNT; lint.channel++)
            if (rules->channels[lint.channel].rules.count) check_channel(&lint);
        lint_typos(rules, diagnostics);
    } else {
        diagnose_error(diagnostics, (struct origin){0}, "out of memory.");
    }
    free(lint.queue);
    free(lint.spots);
}
