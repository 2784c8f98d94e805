#include "server/config/proof/links.h"

#include <stdlib.h>

struct link_of_tag {
    unsigned followers; /* of one that a follow-up leads to */
    bool is_in_condition;
};

void links_join(struct links *links, unsigned channels) {
    unsigned joined = 0;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        if (channels >> channel & 1) joined |= links->group[channel];
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        if (joined >> channel & 1) links->group[channel] = joined;
}

/* Returns the channels that they name. */
static unsigned note_conditions(struct links *links, const struct list *conditions) {
    unsigned named = 0;
    for (size_t i = 0; i < conditions->count; i++) {
        const struct condition *condition = conditions->items[i];
        named |= 1U << condition->channel;
        for (size_t j = 0; j < condition->tags.tags.count; j++) {
            const struct known_tag *tag = condition->tags.tags.items[j];
            links->tags[tag->index].is_in_condition = true;
        }
    }
    return named;
}

static void link_channel(struct links *links, int channel, struct buffer *follow_ups) {
    const struct channel_rules *own = &links->rules->channels[channel];
    links->held_by[channel] = note_conditions(links, &own->holds);
    unsigned linked = 1U << channel | own->watched | links->held_by[channel];
    for (size_t i = 0; i < own->rules.count; i++) {
        const struct rule *rule = own->rules.items[i];
        note_conditions(links, &rule->conditions);
        for (size_t j = 0; j < rule->sets.count; j++) {
            const struct follow_up *follow_up = rule->sets.items[j];
            linked |= 1U << follow_up->channel;
            buffer_add(follow_ups, follow_up, sizeof *follow_up);
        }
    }
    links_join(links, linked);
    links->judged_with[channel] |= own->watched;
    for (int other = 0; other < CHANNEL_COUNT; other++)
        if (own->watched >> other & 1) links->judged_with[other] |= 1U << channel;
}

/* Follow-ups may go in circles, so this repeats until no tag gains a follower. */
static void spread_followers(struct links *links, const struct follow_up *follow_ups, size_t count) {
    for (bool gained = true; gained;) {
        gained = false;
        for (size_t i = 0; i < count; i++) {
            const struct known_tag *target = rules_landing(follow_ups[i].to);
            struct policy policy;
            policy_of_tag(target, &policy);
            unsigned followers = links_followers(links, &policy);
            if (followers != links->tags[target->index].followers) gained = true;
            links->tags[target->index].followers = followers;
        }
    }
}

bool links_init(struct links *links, const struct rules *rules) {
    *links = (struct links){.rules = rules, .tags = calloc(rules->tags.count + 1, sizeof *links->tags)};
    if (!links->tags) return false;
    struct buffer follow_ups = {0};
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) links->group[channel] = 1U << channel;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) link_channel(links, channel, &follow_ups);
    spread_followers(links, BUFFER_ITEMS(&follow_ups, struct follow_up),
                     BUFFER_COUNT(&follow_ups, struct follow_up));
    bool is_whole = !follow_ups.failed;
    buffer_free(&follow_ups);
    return is_whole;
}

void links_free(struct links *links) {
    free(links->tags);
}

unsigned links_followers(const struct links *links, const struct policy *policy) {
    unsigned followers = 0;
    for (size_t i = 0; i < policy->count; i++) {
        const struct list *sets = &policy->rules[i]->sets;
        for (size_t j = 0; j < sets->count; j++) {
            const struct follow_up *follow_up = sets->items[j];
            followers |=
                1U << follow_up->channel | links->tags[rules_landing(follow_up->to)->index].followers;
        }
    }
    return followers;
}

unsigned links_judged_with(const struct links *links, unsigned moved) {
    unsigned judged = 0;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        if (moved >> channel & 1) judged |= links->judged_with[channel];
    return judged;
}

/* The nearest tag that a condition names tells all that it is under, and the nearest rule with conditions
 * tells all that serve it. */
struct tuple links_view(const struct links *links, slice state, const struct policy *policy) {
    struct tuple view = {{0}};
    const struct known_tag *tag = rules_find_nearest(links->rules, state);
    while (tag && !links->tags[tag->index].is_in_condition) tag = tag->parent;
    if (tag) view.of[0] = tag->index + 1;
    for (size_t i = 0; i < policy->count; i++) {
        const struct rule *rule = policy->rules[i];
        if (!rule->conditions.count) continue;
        view.of[rule->branch ? 1 : 2] = rule->tag->index + 1;
        break;
    }
    return view;
}
