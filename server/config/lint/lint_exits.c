#include "server/config/lint/lint_exits.h"

#include <stdlib.h>

/* Two of the states that a rule leads to, which is enough to tell whether it leads elsewhere from any one. */
struct exits {
    const struct known_tag *first;
    bool several, searched;
};

bool exits_init(struct exit_search *search, struct reach *reach) {
    const struct rules *rules = reach->rules;
    *search = (struct exit_search){.reach = reach, .exits = calloc(rule_slots(rules), sizeof *search->exits)};
    if (rules->fields & FIELD_STACK) {
        if (!reach_init(&search->stacked, rules)) return false;
        reach_explore_stacked(&search->stacked, reach);
    }
    return search->exits != NULL;
}

void exits_free(struct exit_search *search) {
    reach_free(&search->stacked);
    free(search->exits);
}

static void add_exit(struct exits *exits, const struct known_tag *state) {
    if (exits->first && exits->first != state) exits->several = true;
    exits->first = state;
}

static void find_under(struct reach *reach, const struct known_tag *branch, const struct policy *policy,
                       struct exits *exits) {
    if (policy_vetoes(policy, branch)) return;
    if (!reach->rules->channels[reach->channel].strict || reach->spots[branch->index].is_state)
        add_exit(exits, branch);
    for (const struct known_tag *child = branch->child; child && !exits->several && reach_step(reach);
         child = child->sibling)
        find_under(reach, child, policy, exits);
}

static void find_among(struct reach *reach, const struct list *entries, const struct policy *policy,
                       struct exits *exits) {
    for (size_t i = 0; i < entries->count && !exits->several && reach_step(reach); i++)
        find_under(reach, entries->items[i], policy, exits);
}

static void find_exits(struct reach *reach, const struct policy *policy, struct exits *exits) {
    if (!policy_is_closed(policy))
        find_under(reach, reach->rules->channels[reach->channel].root, policy, exits);
    if (policy->allow) find_among(reach, &policy->allow->allow.tags, policy, exits);
    for (size_t i = 0; i < policy->count; i++)
        find_among(reach, &policy->rules[i]->always_allow.tags, policy, exits);
    for (const struct known_tag *to = reach->followed[reach->channel];
         to && !exits->several && reach_step(reach); to = reach->spots[to->index].next_followed)
        if (!policy_vetoes(policy, to)) add_exit(exits, to);
    exits->searched = true;
}

static bool may_go_back(struct reach *stacked, const struct known_tag *state) {
    if (!stacked->spots) return false;
    reach_turn_to(stacked, state->channel);
    return stacked->spots[state->index].reached || !stacked->steps_left;
}

bool exits_are_lacking(struct exit_search *search, const struct known_tag *state,
                       const struct policy *policy) {
    if (policy_is_terminal(policy) || reach_timeout_target(policy, state)) return false;
    if (may_go_back(&search->stacked, state)) return false;
    const struct rule *deciding = reach_deciding_rule(policy);
    struct exits *exits = &search->exits[rule_slot(deciding ? deciding : policy->rules[0])];
    if (!exits->searched) find_exits(search->reach, policy, exits);
    return search->reach->steps_left && !exits->several && (!exits->first || exits->first == state);
}
