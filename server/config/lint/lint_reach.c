#include "server/config/lint/lint_reach.h"

#include <stdlib.h>

#define LEAST_STEPS 1000000
#define STEPS_FOR_EACH_NAME 32

/* On a channel that is not strict, an `allow` entry with nothing below it is taken for a state. */
static void find_allowed_states(struct reach *reach, const struct channel_rules *own) {
    for (size_t i = 0; i < own->rules.count; i++) {
        const struct list *allowed = &((const struct rule *)own->rules.items[i])->allow.tags;
        reach->steps_left += STEPS_FOR_EACH_NAME * allowed->count;
        for (size_t j = 0; j < allowed->count && !own->strict; j++) {
            const struct known_tag *tag = allowed->items[j];
            reach->spots[tag->index].is_state = !tag->child && !tag->branch_rule && tag->channel >= 0;
        }
    }
}

bool reach_init(struct reach *reach, const struct rules *rules) {
    *reach = (struct reach){.rules = rules,
                            .spots = calloc(rules->tags.count, sizeof *reach->spots),
                            .queue = calloc(rules->tags.count, sizeof(void *)),
                            .steps_left = LEAST_STEPS + STEPS_FOR_EACH_NAME * rules->tags.count};
    if (!reach->spots || !reach->queue) return false;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        find_allowed_states(reach, &rules->channels[channel]);
    /* Parents come before their children, so going backwards sums each branch. */
    for (size_t i = rules->tags.count; i-- > 0;) {
        const struct known_tag *tag = rules->tags.items[i];
        struct spot *spot = &reach->spots[i];
        if (tag->channel >= 0) {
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
    free(reach->spots);
}

const struct rule *reach_deciding_rule(const struct policy *policy) {
    for (size_t i = 0; i < policy->count; i++) {
        const struct rule *rule = policy->rules[i];
        if (rule->allow.tags.count || rule->deny.tags.count || rule->terminal) return rule;
    }
    return NULL;
}

/* The search does not go on from a parent: a state that only a parent leads to is as good as unreachable. */
static void mark(struct reach *reach, const struct known_tag *tag, const struct known_tag *via) {
    struct spot *spot = &reach->spots[tag->index];
    spot->reached = true;
    spot->via = via;
    if (spot->is_state) reach->queue[reach->queued++] = tag;
    for (; tag; tag = tag->parent) reach->spots[tag->index].unreached--;
}

static void mark_under(struct reach *reach, const struct known_tag *branch, const struct policy *policy,
                       const struct known_tag *via) {
    struct spot *spot = &reach->spots[branch->index];
    if (!spot->unreached || policy_vetoes(policy, branch)) return;
    if ((spot->is_state || spot->is_parent) && !spot->reached) mark(reach, branch, via);
    for (const struct known_tag **link = &spot->open_child; *link && reach_step(reach);) {
        struct spot *child = &reach->spots[(*link)->index];
        mark_under(reach, *link, policy, via);
        if (child->unreached)
            link = &child->open_sibling;
        else
            *link = child->open_sibling;
    }
}

static void expand(struct reach *reach, const struct channel_rules *own, const struct known_tag *state) {
    struct policy policy;
    policy_of_tag(state, &policy);
    const struct rule *deciding = reach_deciding_rule(&policy);
    if (deciding) {
        bool *expanded = &reach->spots[deciding->tag->index].expanded[deciding->branch];
        if (*expanded) return;
        *expanded = true;
    }
    if (policy_is_terminal(&policy)) return;
    if (!policy.allow) mark_under(reach, own->root, &policy, state);
    for (size_t i = 0; policy.allow && i < policy.allow->allow.tags.count && reach_step(reach); i++)
        mark_under(reach, policy.allow->allow.tags.items[i], &policy, state);
}

void reach_explore(struct reach *reach, int channel) {
    const struct channel_rules *own = &reach->rules->channels[channel];
    reach->queued = 0;
    if (own->initial && reach->spots[own->initial->index].is_state) mark(reach, own->initial, NULL);
    for (size_t i = 0; !own->initial && i < reach->rules->tags.count; i++) {
        const struct known_tag *tag = reach->rules->tags.items[i];
        if (tag->channel == channel && reach->spots[i].is_state) mark(reach, tag, NULL);
    }
    for (size_t next = 0; next < reach->queued; next++) expand(reach, own, reach->queue[next]);
}
