#include "server/config/graph_notes.h"

#define MOST_NAMES 4 /* of one list */

static slice short_name(const struct rules *rules, const struct known_tag *tag) {
    if (tag->channel < 0) return slice_of("any state");
    return rules_short(rules, tag->channel, tag->name);
}

static void add_names(const struct rules *rules, const struct list *tags, struct buffer *out) {
    for (size_t i = 0; i < tags->count && i < MOST_NAMES; i++)
        buffer_printf(out, "%s%.*s", i ? ", " : "", SLICE_ARG(short_name(rules, tags->items[i])));
    if (tags->count > MOST_NAMES) buffer_printf(out, " and %zu more", tags->count - MOST_NAMES);
}

static void add_condition(const struct rules *rules, const char *verb, const struct condition *condition,
                          struct buffer *out) {
    buffer_printf(out, "\n%s %s: ", verb, channel_words[condition->channel]);
    add_names(rules, &condition->tags.tags, out);
}

/* A veto is otherwise a missing arrow, but the arrows of a branch's key stand for all of its states. */
static bool is_under_shared_arrows(const struct rule *rule) {
    for (const struct known_tag *tag = rule->tag->parent; tag; tag = tag->parent) {
        const struct rule *above = tag->branch_rule;
        if (above && (above->always_allow.tags.count || above->timeout)) return true;
    }
    return false;
}

static void add_rule(const struct rules *rules, const struct rule *rule, struct buffer *out) {
    if (!rule) return;
    if (rule->stack) buffer_add_text(out, rule->stack == STACK_PUSH ? "\nstack: push" : "\nstack: clear");
    for (size_t i = 0; i < rule->sets.count; i++) {
        const struct follow_up *follow_up = rule->sets.items[i];
        buffer_printf(out, "\nsets %s: %.*s", channel_words[follow_up->channel],
                      SLICE_ARG(short_name(rules, rules_landing(follow_up->to))));
    }
    for (size_t i = 0; i < rule->conditions.count; i++) {
        const struct condition *condition = rule->conditions.items[i];
        add_condition(rules, condition->excludes ? "excludes" : "requires", condition, out);
    }
    if (!rule->deny.tags.count || !is_under_shared_arrows(rule)) return;
    buffer_add_text(out, "\ndenies ");
    add_names(rules, &rule->deny.tags, out);
}

void graph_notes_of_state(const struct rules *rules, const struct known_tag *state, unsigned setters,
                          struct buffer *out) {
    for (const struct known_tag *tag = state->parent; tag; tag = tag->parent)
        if (rules_landing(tag) == state)
            buffer_printf(out, "\ndefault of %.*s", SLICE_ARG(short_name(rules, tag)));
    const char *before = "\nset by ";
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        if (!(setters >> channel & 1)) continue;
        buffer_printf(out, "%s%s", before, channel_words[channel]);
        before = ", ";
    }
    add_rule(rules, state->rule, out);
}

void graph_notes_of_branch(const struct rules *rules, int channel, const struct known_tag *branch,
                           struct buffer *out) {
    const struct channel_rules *own = &rules->channels[channel];
    add_rule(rules, branch->branch_rule, out);
    for (size_t i = 0; branch == own->root && i < own->holds.count; i++)
        add_condition(rules, "time stops while", own->holds.items[i], out);
}
