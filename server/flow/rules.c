#include "server/flow/rules.h"

#include <stdlib.h>

void rules_init(struct rules *rules) {
    *rules = (struct rules){.index.fold = true};
    for (int i = 0; i < CHANNEL_COUNT; i++) tag_default_root(i, &rules->roots[i]);
}

void rules_plant_roots(struct rules *rules) {
    for (int i = 0; i < CHANNEL_COUNT; i++)
        rules->channels[i].root = rules_intern(rules, name_slice(&rules->roots[i]), (struct origin){0});
}

static int channel_below(const struct rules *rules, const struct known_tag *parent) {
    if (!parent) return -1;
    for (int i = 0; i < CHANNEL_COUNT && parent->channel < 0; i++)
        if (rules->channels[i].root == parent) return i;
    return parent->channel;
}

struct known_tag *rules_intern(struct rules *rules, slice tag, struct origin origin) {
    struct known_tag *known = table_find(&rules->index, tag), *parent = NULL;
    if (known) return known;
    slice parent_name = tag_parent(tag);
    if (parent_name.len) {
        parent = rules_intern(rules, parent_name, origin);
        if (!parent) return NULL;
    }
    known = arena_alloc(&rules->arena, sizeof *known + tag.len + 1);
    if (!known) return NULL;
    char *name = (char *)(known + 1);
    memcpy(name, tag.ptr, tag.len);
    if (parent) memcpy(name, parent->name.ptr, parent->name.len);
    *known = (struct known_tag){.name = {name, tag.len},
                                .parent = parent,
                                .origin = origin,
                                .index = (uint32_t)rules->tags.count,
                                .channel = channel_below(rules, parent)};
    if (list_add(&rules->tags, &rules->arena, known) && table_put(&rules->index, known->name, known))
        return known;
    rules->arena.failed = true;
    return NULL;
}

void rules_declare(struct rules *rules, struct known_tag *tag) {
    for (; tag && !tag->declared; tag = tag->parent) {
        tag->declared = true;
        if (tag->channel >= 0 && !tag->redirect)
            list_add(&rules->channels[tag->channel].states, &rules->arena, tag);
    }
}

struct rule *rules_rule_for(struct rules *rules, int channel, struct known_tag *tag, bool branch) {
    struct rule **slot = branch ? &tag->branch_rule : &tag->rule;
    if (*slot) return *slot;
    struct rule *rule = arena_alloc(&rules->arena, sizeof *rule);
    if (!rule || !list_add(&rules->channels[channel].rules, &rules->arena, rule)) return NULL;
    rule->tag = tag;
    rule->branch = branch;
    return *slot = rule;
}

static int by_index(const void *a, const void *b) {
    const struct known_tag *x = *(void *const *)a, *y = *(void *const *)b;
    if (x->index == y->index) return 0;
    return x->index < y->index ? -1 : 1;
}

/* Drops repeats and makes the sorted copy. `seen` has a cleared flag for each known tag, before and after. */
static void seal_set(struct tag_set *set, struct arena *arena, bool *seen) {
    size_t kept = 0;
    for (size_t i = 0; i < set->tags.count; i++) {
        struct known_tag *tag = set->tags.items[i];
        if (!seen[tag->index]) set->tags.items[kept++] = tag;
        seen[tag->index] = true;
    }
    for (size_t i = 0; i < kept; i++) seen[((struct known_tag *)set->tags.items[i])->index] = false;
    set->tags.count = 0;
    if (!kept) return;
    set->sorted = arena_alloc(arena, kept * sizeof *set->sorted);
    if (!set->sorted) return;
    set->tags.count = kept;
    memcpy(set->sorted, set->tags.items, kept * sizeof *set->sorted);
    qsort(set->sorted, kept, sizeof *set->sorted, by_index);
}

static void link_children(struct rules *rules) {
    for (size_t i = rules->tags.count; i-- > 0;) {
        struct known_tag *tag = rules->tags.items[i];
        if (!tag->parent) continue;
        tag->sibling = tag->parent->child;
        tag->parent->child = tag;
    }
}

/* A short name that could be taken for a full tag is left out. */
static void index_short_names(struct rules *rules, int channel) {
    struct channel_rules *own = &rules->channels[channel];
    own->by_short_name.fold = true;
    for (size_t i = 0; i < own->states.count; i++) {
        struct known_tag *state = own->states.items[i];
        slice name = slice_from(state->name, (size_t)rules->roots[channel].len + 1);
        if (tag_is_full(name, rules->roots)) continue;
        if (!table_put(&own->by_short_name, name, state)) rules->arena.failed = true;
    }
}

static void seal_conditions(const struct list *conditions, struct arena *arena, bool *seen) {
    for (size_t i = 0; i < conditions->count; i++)
        seal_set(&((struct condition *)conditions->items[i])->tags, arena, seen);
}

static void seal_rule(struct rule *rule, struct channel_rules *own, struct arena *arena, bool *seen) {
    seal_set(&rule->allow, arena, seen);
    seal_set(&rule->deny, arena, seen);
    seal_set(&rule->always_allow, arena, seen);
    seal_conditions(&rule->conditions, arena, seen);
    for (size_t i = 0; i < rule->conditions.count; i++)
        own->watched |= 1U << ((const struct condition *)rule->conditions.items[i])->channel;
    for (size_t i = 0; i < rule->parts.count; i++)
        own->fields |= ((const struct rule_part *)rule->parts.items[i])->fields;
}

static bool has_redirects(const struct rules *rules) {
    for (size_t i = 0; i < rules->tags.count; i++)
        if (((const struct known_tag *)rules->tags.items[i])->redirect) return true;
    return false;
}

void rules_seal(struct rules *rules) {
    rules->lacks_redirects = !has_redirects(rules);
    link_children(rules);
    bool *seen = arena_alloc(&rules->arena, rules->tags.count);
    for (int channel = 0; seen && channel < CHANNEL_COUNT; channel++) {
        struct channel_rules *own = &rules->channels[channel];
        if (own->states.count) qsort(own->states.items, own->states.count, sizeof(void *), by_index);
        index_short_names(rules, channel);
        for (size_t i = 0; i < own->rules.count; i++)
            seal_rule(own->rules.items[i], own, &rules->arena, seen);
        seal_conditions(&own->holds, &rules->arena, seen);
        if (own->initial) own->initial = rules_landing(own->initial);
        if (own->holds.count) rules->has_holds = true;
        if (own->fields & FIELD_TIMEOUT) rules->timed |= 1U << channel;
        rules->fields |= own->fields;
    }
}

void rules_free(struct rules *rules) {
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        table_free(&rules->channels[channel].by_short_name);
    table_free(&rules->index);
    arena_free(&rules->arena);
}

const struct known_tag *rules_find(const struct rules *rules, slice tag) {
    return tag.len ? table_find(&rules->index, tag) : NULL;
}

const struct known_tag *rules_find_nearest(const struct rules *rules, slice tag) {
    for (; tag.len; tag = tag_parent(tag)) {
        const struct known_tag *known = rules_find(rules, tag);
        if (known) return known;
    }
    return NULL;
}

slice rules_redirect(const struct rules *rules, slice tag) {
    if (rules->lacks_redirects) return tag;
    const struct known_tag *known = rules_find(rules, tag);
    return known && known->redirect ? known->redirect->name : tag;
}

slice rules_spell(const struct rules *rules, slice tag) {
    const struct known_tag *known = rules_find(rules, tag);
    return known ? known->name : tag;
}

slice rules_short(const struct rules *rules, int channel, slice tag) {
    return tag_short(rules_spell(rules, tag), name_slice(&rules->roots[channel]));
}

slice rules_typed(const struct rules *rules, int channel, slice tag) {
    slice name = tag_short(tag, name_slice(&rules->roots[channel]));
    return tag_is_full(name, rules->roots) ? tag : name;
}

slice rule_key(const struct rule *rule, char key[RULE_KEY_SIZE]) {
    slice name = rule->tag->name;
    memcpy(key, name.ptr, name.len + 1);
    if (rule->branch) memcpy(key + name.len, ".*", sizeof ".*");
    return slice_of(key);
}

struct origin rule_origin_of_entry(const struct rule *rule, const struct known_tag *entry) {
    const struct rule_part *part = rule->parts.items[0];
    for (size_t i = 0; i < rule->parts.count && rule->parts.count > 1; i++) {
        part = rule->parts.items[i];
        for (size_t j = 0; j < part->allow.count; j++)
            if (part->allow.items[j] == entry) return part->origin;
        for (size_t j = 0; j < part->always_allow.count; j++)
            if (part->always_allow.items[j] == entry) return part->origin;
    }
    return part->origin;
}

bool tag_set_covers(const struct tag_set *set, const struct known_tag *tag) {
    for (; tag && set->tags.count; tag = tag->parent)
        if (bsearch(&tag, set->sorted, set->tags.count, sizeof *set->sorted, by_index)) return true;
    return false;
}
