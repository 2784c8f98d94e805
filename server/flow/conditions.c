#include "server/flow/conditions.h"

#include "server/flow/policy.h"

struct states states_of(const struct state *state) {
    struct states states;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        states.of[channel] = state->channels[channel].state;
    return states;
}

static bool is_under(const struct rules *rules, const struct condition *condition,
                     const struct states *states) {
    return tag_set_covers(&condition->tags, rules_find_nearest(rules, states->of[condition->channel]));
}

static bool fails(const struct rules *rules, const struct condition *condition, const struct states *states) {
    return is_under(rules, condition, states) == condition->excludes;
}

static const struct condition *find_in_channel(const struct rules *rules, const struct states *before,
                                               const struct states *after, int channel) {
    struct policy policy;
    policy_of(rules, after->of[channel], &policy);
    for (size_t i = 0; i < policy.count; i++) {
        const struct rule *rule = policy.rules[i];
        for (size_t j = 0; j < rule->conditions.count; j++) {
            const struct condition *condition = rule->conditions.items[j];
            if (!fails(rules, condition, after)) continue;
            bool was_broken =
                before && rule_serves(rule, before->of[channel]) && fails(rules, condition, before);
            if (!was_broken) return condition;
        }
    }
    return NULL;
}

const struct condition *conditions_find_broken(const struct rules *rules, const struct states *before,
                                               const struct states *after, int *holder) {
    unsigned changed = 0;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        if (!before || !slice_equal(before->of[channel], after->of[channel])) changed |= 1U << channel;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        unsigned watched = rules->channels[channel].watched;
        if (!watched || !(changed & (watched | 1U << channel))) continue;
        const struct condition *broken = find_in_channel(rules, before, after, channel);
        *holder = channel;
        if (broken) return broken;
    }
    return NULL;
}

unsigned conditions_held(const struct rules *rules, const struct states *states) {
    unsigned held = 0;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        const struct list *holds = &rules->channels[channel].holds;
        for (size_t i = 0; i < holds->count; i++)
            if (is_under(rules, holds->items[i], states)) held |= 1U << channel;
    }
    return held;
}
