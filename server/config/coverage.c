#include "server/config/coverage.h"

#include "server/flow/policy.h"

struct pair {
    const struct tag_set *list;
    const struct known_tag *entry;
};

static slice key_of(const struct pair *pair) {
    return (slice){(const char *)pair, sizeof *pair};
}

static void note_in_list(struct coverage *coverage, const struct tag_set *list,
                         const struct known_tag *target) {
    for (struct pair pair = {list, target}; list->tags.count && pair.entry; pair.entry = pair.entry->parent) {
        if (table_find(&coverage->exercised, key_of(&pair))) return; /* and so are its parents */
        slice key = arena_copy(&coverage->arena, key_of(&pair));
        if (!table_put(&coverage->exercised, key, coverage)) coverage->arena.failed = true;
    }
}

void coverage_note(struct coverage *coverage, slice from, slice to) {
    struct policy policy;
    policy_of(coverage->rules, from, &policy);
    const struct known_tag *target = rules_find_nearest(coverage->rules, to);
    if (policy.allow) note_in_list(coverage, &policy.allow->allow, target);
    for (size_t i = 0; i < policy.count; i++) note_in_list(coverage, &policy.rules[i]->always_allow, target);
}

struct walk {
    const struct coverage *coverage;
    int channel;
    coverage_visitor *visit;
    void *context;
};

static void visit_list(const struct walk *walk, const struct rule *rule, const struct tag_set *list) {
    const struct rules *rules = walk->coverage->rules;
    if (!list->tags.count) return;
    char key[RULE_KEY_SIZE];
    struct policy policy;
    policy_of(rules, rule_key(rule, key), &policy);
    for (size_t i = 0; i < list->tags.count; i++) {
        struct pair pair = {list, list->tags.items[i]};
        if (policy_check(&policy, pair.entry)) continue;
        struct coverage_entry entry = {walk->channel, rules_short(rules, walk->channel, slice_of(key)).ptr,
                                       rules_short(rules, walk->channel, pair.entry->name).ptr,
                                       rule_origin_of_entry(rule, pair.entry),
                                       table_find(&walk->coverage->exercised, key_of(&pair)) != NULL};
        walk->visit(&entry, walk->context);
    }
}

void coverage_each(const struct coverage *coverage, coverage_visitor *visit, void *context) {
    for (struct walk walk = {coverage, 0, visit, context}; walk.channel < CHANNEL_COUNT; walk.channel++) {
        const struct list *rules = &coverage->rules->channels[walk.channel].rules;
        for (size_t i = 0; i < rules->count; i++) {
            const struct rule *rule = rules->items[i];
            visit_list(&walk, rule, &rule->allow);
            visit_list(&walk, rule, &rule->always_allow);
        }
    }
}

void coverage_free(struct coverage *coverage) {
    table_free(&coverage->exercised);
    arena_free(&coverage->arena);
}
