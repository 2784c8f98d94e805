#include "server/config/lint/lint_reach.h"

#include <stdlib.h>

#define LEAST_STEPS 1000000
#define STEPS_FOR_EACH_NAME 32
#define LIMITING_FIELDS (FIELD_ALLOW | FIELD_DENY | FIELD_NO_REVERT | FIELD_TERMINAL | FIELD_CLOSED)
#define EFFECT_FIELDS                                                                                        \
    (FIELD_ALWAYS_ALLOW | FIELD_DEFAULT | FIELD_CONDITIONS | FIELD_SETS | FIELD_STACK | FIELD_TIMEOUT)

/* On a channel that is not strict, an entry with nothing below it is taken for a state. */
static void note_entries(struct reach *reach, const struct channel_rules *own, const struct list *entries) {
    reach->steps_left += STEPS_FOR_EACH_NAME * entries->count;
    for (size_t i = 0; i < entries->count && !own->strict; i++) {
        const struct known_tag *tag = entries->items[i];
        reach->spots[tag->index].is_state = !tag->child && !tag->branch_rule && tag->channel >= 0;
    }
}

static void note_rules(struct reach *reach, const struct channel_rules *own) {
    for (size_t i = 0; i < own->rules.count; i++) {
        const struct rule *rule = own->rules.items[i];
        note_entries(reach, own, &rule->allow.tags);
        note_entries(reach, own, &rule->always_allow.tags);
        reach->steps_left += STEPS_FOR_EACH_NAME * (rule->conditions.count + rule->sets.count);
    }
}

bool reach_init(struct reach *reach, const struct rules *rules) {
    *reach = (struct reach){.rules = rules,
                            .spots = calloc(rules->tags.count, sizeof *reach->spots),
                            .progress = calloc(rule_slots(rules), sizeof *reach->progress),
                            .queue = calloc(rules->tags.count, sizeof(void *)),
                            .steps_left = LEAST_STEPS + STEPS_FOR_EACH_NAME * rules->tags.count};
    if (!reach->spots || !reach->progress || !reach->queue) return false;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) note_rules(reach, &rules->channels[channel]);
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) reach->allowances[channel] = reach->steps_left;
    /* Parents come before their children, so going backwards sums each branch. */
    for (size_t i = rules->tags.count; i-- > 0;) {
        const struct known_tag *tag = rules->tags.items[i];
        struct spot *spot = &reach->spots[i];
        if (tag->channel >= 0 && rules_landing(tag) == tag) {
            if (tag->listed) spot->is_state = true;
            spot->is_parent = !spot->is_state && !tag->redirect && (spot->unreached || tag->branch_rule);
        }
        if (spot->is_state || spot->is_parent) spot->unreached++;
        spot->open_child = tag->child;
        spot->open_sibling = tag->sibling;
        if (tag->parent) reach->spots[tag->parent->index].unreached += spot->unreached;
    }
    return true;
}

void reach_free(struct reach *reach) {
    free(reach->queue);
    free(reach->progress);
    free(reach->spots);
}

void reach_turn_to(struct reach *reach, int channel) {
    reach->allowances[reach->channel] = reach->steps_left;
    reach->channel = channel;
    reach->steps_left = reach->allowances[channel];
}

const struct rule *reach_deciding_rule(const struct policy *policy) {
    for (size_t i = 0; i < policy->count; i++) {
        const struct rule *rule = policy->rules[i];
        if (rule->allow.tags.count || rule->deny.tags.count || rule->terminal) return rule;
        if (rule->always_allow.tags.count || rule->closed) return rule;
        if (rule->branch && rule->stack == STACK_CLEAR) return rule; /* only moves within it keep the stack */
    }
    return NULL;
}

const struct rule *reach_stack_rule(const struct policy *policy) {
    for (size_t i = 0; i < policy->count; i++)
        if (policy->rules[i]->stack) return policy->rules[i];
    return NULL;
}

const struct known_tag *reach_timeout_target(const struct policy *policy, const struct known_tag *state) {
    if (!policy->timeout) return NULL;
    const struct known_tag *to = rules_landing(policy->timeout->timeout->go);
    return to == state || policy_check_unlisted(policy, to) ? NULL : to;
}

/* Such a key is written for its effects, and does not show that anyone has thought of each state's ways out.
 */
static bool is_branch_of_effects(const struct rule *rule) {
    if (!rule->branch || rule->allow.tags.count || rule->deny.tags.count) return false;
    if (rule->revert || rule->terminal || rule->closed) return false;
    if (rule->has_error_code || rule->description.len) return false;
    return rule->always_allow.tags.count || rule->conditions.count || rule->sets.count || rule->stack ||
           rule->timeout;
}

bool reach_lacks_rule(const struct reach *reach, const struct policy *policy) {
    unsigned fields = reach->rules->channels[reach->channel].fields;
    if ((fields & EFFECT_FIELDS) && !(fields & LIMITING_FIELDS)) return false; /* nothing to go round */
    for (size_t i = 0; i < policy->count; i++)
        if (!is_branch_of_effects(policy->rules[i])) return false;
    return true;
}

/* Whether the stack is sure to be empty after the move. With no `via`, it may come from any state. */
static bool clears_stack(const struct known_tag *to, const struct known_tag *via) {
    struct policy policy;
    policy_of_tag(to, &policy);
    const struct rule *rule = reach_stack_rule(&policy);
    if (!rule || rule->stack != STACK_CLEAR) return false;
    return !rule->branch || (via && !rule_serves(rule, via->name));
}

/* The search does not go on from a parent: a state that only a parent leads to is as good as unreachable. */
static void mark(struct reach *reach, const struct known_tag *tag, const struct known_tag *via) {
    struct spot *spot = &reach->spots[tag->index];
    if (spot->reached || (reach->keeps_stack && clears_stack(tag, via))) return;
    spot->reached = true;
    spot->via = via;
    if (spot->is_state) reach->queue[reach->queued++] = tag;
    for (; tag; tag = tag->parent) reach->spots[tag->index].unreached--;
}

static void mark_under(struct reach *reach, const struct known_tag *branch, const struct policy *policy,
                       const struct known_tag *via) {
    struct spot *spot = &reach->spots[branch->index];
    if (!spot->unreached || policy_vetoes(policy, branch)) return;
    if (spot->is_state || spot->is_parent) mark(reach, branch, via);
    for (const struct known_tag **link = &spot->open_child; *link && reach_step(reach);) {
        struct spot *child = &reach->spots[(*link)->index];
        mark_under(reach, *link, policy, via);
        if (child->unreached)
            link = &child->open_sibling;
        else
            *link = child->open_sibling;
    }
}

/* Every state under the rule comes here, so the entries that are done with are not gone through again. */
static void mark_always_allowed(struct reach *reach, const struct rule *rule, const struct policy *policy,
                                const struct known_tag *via) {
    const struct list *entries = &rule->always_allow.tags;
    if (!entries->count) return;
    size_t *done = &reach->progress[rule_slot(rule)].always_reached;
    for (size_t i = *done; i < entries->count && reach_step(reach); i++) {
        const struct known_tag *entry = entries->items[i];
        mark_under(reach, entry, policy, via);
        if (i == *done && !reach->spots[entry->index].unreached) ++*done;
    }
}

static void mark_allowed(struct reach *reach, const struct policy *policy, const struct known_tag *state) {
    const struct rule *deciding = reach_deciding_rule(policy);
    if (deciding) {
        bool *expanded = &reach->progress[rule_slot(deciding)].expanded;
        if (*expanded) return;
        *expanded = true;
    }
    if (!policy_is_closed(policy))
        mark_under(reach, reach->rules->channels[reach->channel].root, policy, state);
    for (size_t i = 0; policy->allow && i < policy->allow->allow.tags.count && reach_step(reach); i++)
        mark_under(reach, policy->allow->allow.tags.items[i], policy, state);
    for (size_t i = 0; i < policy->count; i++) mark_always_allowed(reach, policy->rules[i], policy, state);
}

static void fire(struct reach *reach, const struct rule *rule) {
    for (size_t i = 0; i < rule->sets.count; i++) {
        const struct known_tag *to = rules_landing(((const struct follow_up *)rule->sets.items[i])->to);
        struct spot *spot = &reach->spots[to->index];
        if (spot->is_followed) continue;
        spot->is_followed = true;
        spot->next_followed = reach->followed[to->channel];
        reach->followed[to->channel] = to;
        if (to == reach->rules->channels[to->channel].initial) reach->returns_to_initial[to->channel] = true;
        mark(reach, to, NULL);
    }
}

static void expand(struct reach *reach, const struct known_tag *state) {
    const struct channel_rules *own = &reach->rules->channels[state->channel];
    struct policy policy;
    policy_of_tag(state, &policy);
    reach_turn_to(reach, state->channel);
    if (state->rule && !reach->keeps_stack) fire(reach, state->rule);
    if (policy_is_terminal(&policy)) return;
    const struct known_tag *timed = reach_timeout_target(&policy, state);
    if (timed) mark(reach, timed, state);
    if ((own->fields & FIELD_SETS) && own->initial && state != own->initial &&
        (timed == own->initial || !policy_check(&policy, own->initial)))
        reach->returns_to_initial[state->channel] = true;
    bool had_steps = reach->steps_left > 0;
    mark_allowed(reach, &policy, state);
    /* What is not known to be out of reach must not make another channel's states seem so. */
    if (had_steps && !reach->steps_left && !reach->keeps_stack)
        for (size_t i = 0; i < own->rules.count; i++) fire(reach, own->rules.items[i]);
}

static void expand_all(struct reach *reach) {
    for (size_t next = 0; next < reach->queued; next++) expand(reach, reach->queue[next]);
}

void reach_explore(struct reach *reach) {
    const struct rules *rules = reach->rules;
    for (size_t i = 0; i < rules->tags.count; i++) {
        const struct known_tag *tag = rules->tags.items[i];
        if (!reach->spots[i].is_state) continue;
        const struct channel_rules *own = &rules->channels[tag->channel];
        if (own->rules.count && (!own->initial || own->initial == tag)) mark(reach, tag, NULL);
    }
    /* A branch's key also serves states that are not named, so it is taken to fire. */
    for (size_t i = 0; (rules->fields & FIELD_SETS) && i < rules->tags.count; i++) {
        const struct known_tag *tag = rules->tags.items[i];
        if (tag->branch_rule) fire(reach, tag->branch_rule);
    }
    expand_all(reach);
}

void reach_explore_stacked(struct reach *reach, const struct reach *all) {
    bool pushes[CHANNEL_COUNT] = {0};
    reach->keeps_stack = true;
    for (size_t i = 0; i < reach->rules->tags.count; i++) {
        const struct known_tag *tag = reach->rules->tags.items[i];
        if (!reach->spots[i].is_state && !reach->spots[i].is_parent) continue;
        struct policy policy;
        policy_of_tag(tag, &policy);
        const struct rule *rule = reach_stack_rule(&policy);
        if (rule && rule->stack == STACK_PUSH) {
            pushes[tag->channel] = true;
            mark(reach, tag, NULL);
        }
    }
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        for (const struct known_tag *to = all->followed[channel]; to && pushes[channel];
             to = all->spots[to->index].next_followed)
            mark(reach, to, NULL);
    expand_all(reach);
}
