/* `Match.*` does not serve Match, yet an entry `Match` lets a game set it. Such a parent is a way round if it
 * may go where none of the children that could be entered instead may, or is free of the conditions of
 * `Match.*`. */
#include "server/config/lint/lint_reach.h"

#include <stdio.h>

struct family {
    struct reach *reach;
    const struct known_tag *parent;
    struct policy policy;
    struct buffer children; /* an array of pointers to known tags; NULL is any that the branch rule serves */
};

static void gather(struct family *family, const struct known_tag *branch, const struct policy *entering) {
    for (const struct known_tag *tag = branch->child; tag && reach_step(family->reach); tag = tag->sibling) {
        if (family->reach->spots[tag->index].is_state && !policy_check(entering, tag))
            buffer_add(&family->children, (const void *)&tag, sizeof(void *));
        gather(family, tag, entering);
    }
}

static void find_children(struct family *family) {
    const struct known_tag *parent = family->parent, *via = family->reach->spots[parent->index].via;
    struct policy entering;
    buffer_clear(&family->children);
    policy_of(family->reach->rules, via ? via->name : NO_SLICE, &entering);
    gather(family, parent, &entering);
    policy_of(family->reach->rules, NO_SLICE, &entering);
    if (!family->children.len) gather(family, parent, &entering);
    if (family->children.len || !parent->branch_rule) return;
    const void *any_child = NULL;
    buffer_add(&family->children, (const void *)&any_child, sizeof any_child);
}

static size_t child_count(const struct family *family) {
    return BUFFER_COUNT(&family->children, void *);
}

static void policy_of_child(const struct family *family, size_t index, struct policy *policy) {
    const struct known_tag *child = BUFFER_ITEMS(&family->children, void *)[index];
    char key[RULE_KEY_SIZE];
    if (child)
        policy_of_tag(child, policy);
    else
        policy_of(family->reach->rules, rule_key(family->parent->branch_rule, key), policy);
}

static bool no_child_may_go(const struct family *family, const struct known_tag *target) {
    struct policy policy;
    for (size_t i = 0; i < child_count(family); i++) {
        policy_of_child(family, i, &policy);
        if (!reach_step(family->reach) || !policy_check(&policy, target)) return false;
    }
    return true;
}

static bool no_child_may_revert(const struct family *family) {
    struct policy policy;
    for (size_t i = 0; i < child_count(family); i++) {
        policy_of_child(family, i, &policy);
        if (policy_may_revert(&policy)) return false;
    }
    return true;
}

/* A tag at or under `branch` that only the parent may go to, or NULL. */
static const struct known_tag *find_under(const struct family *family, const struct known_tag *branch) {
    if (branch == family->parent || !reach_step(family->reach)) return NULL;
    for (const struct known_tag *child = branch->child; child && family->reach->steps_left;
         child = child->sibling) {
        const struct known_tag *found = find_under(family, child);
        if (found) return found;
    }
    const struct channel_rules *own = &family->reach->rules->channels[family->parent->channel];
    bool can_be_set = !own->strict || (branch->declared && branch != own->root);
    if (!can_be_set || branch->redirect || rules_landing(branch) != branch) return NULL;
    if (policy_check(&family->policy, branch)) return NULL;
    return no_child_may_go(family, branch) ? branch : NULL;
}

static const struct known_tag *find_among(const struct family *family, const struct list *entries) {
    const struct known_tag *found = NULL;
    for (size_t i = 0; !found && i < entries->count && reach_step(family->reach); i++) {
        const struct known_tag *entry = entries->items[i];
        if (!tag_is_below(entry->name, family->parent->name)) found = find_under(family, entry);
    }
    return found;
}

/* Finds the policy of a child with no `allow` or `closed` but the parent's. Failing that, it is the last
 * child's. */
static bool find_open_child(const struct family *family, struct policy *policy) {
    for (size_t i = 0; i < child_count(family); i++) {
        policy_of_child(family, i, policy);
        if (policy_is_closed(policy) && !policy_is_closed(&family->policy)) continue;
        if (policy->allow == family->policy.allow && !policy_is_terminal(policy)) return true;
    }
    return false;
}

static const struct known_tag *find_way_round(const struct family *family) {
    struct policy child = {0};
    bool is_open = find_open_child(family, &child);
    const struct known_tag *found = NULL;
    /* What a `deny` names is the best example, and all that an open child refuses beyond what the parent
     * does. The child's rules end with the parent's. */
    for (size_t i = 0; !found && i + family->policy.count < child.count; i++)
        found = find_among(family, &child.rules[i]->deny.tags);
    if (found || is_open) return found;
    const struct policy *own = &family->policy;
    if (!policy_is_closed(own))
        return find_under(family, family->reach->rules->channels[family->parent->channel].root);
    if (own->allow) found = find_among(family, &own->allow->allow.tags);
    for (size_t i = 0; !found && i < own->count; i++)
        found = find_among(family, &own->rules[i]->always_allow.tags);
    return found;
}

/* The rule whose list lets the state go to the target, or NULL. */
static const struct rule *listing_rule(const struct known_tag *state, const struct known_tag *target) {
    struct policy policy;
    policy_of_tag(state, &policy);
    if (policy.allow && tag_set_covers(&policy.allow->allow, target)) return policy.allow;
    for (size_t i = 0; i < policy.count; i++)
        if (tag_set_covers(&policy.rules[i]->always_allow, target)) return policy.rules[i];
    return NULL;
}

/* `liberty` is what the parent may do, if it is not to go to a target. */
static void report(const struct family *family, const struct known_tag *target, const char *liberty,
                   struct diagnostics *diagnostics) {
    const struct rules *rules = family->reach->rules;
    const struct known_tag *parent = family->parent, *via = family->reach->spots[parent->index].via;
    const char *name = rules_short(rules, parent->channel, parent->name).ptr;
    char from[LIMIT_NAME + 8] = "", move[LIMIT_NAME + 8];
    struct origin origin = parent->origin;
    if (via) {
        const struct rule *listing = listing_rule(via, parent);
        if (listing) origin = rule_origin(listing);
        snprintf(from, sizeof from, " from %s", rules_short(rules, parent->channel, via->name).ptr);
    }
    if (!target)
        snprintf(move, sizeof move, "%s", liberty);
    else if (target->channel < 0)
        snprintf(move, sizeof move, "go to any state");
    else
        snprintf(move, sizeof move, "go to %s", rules_short(rules, parent->channel, target->name).ptr);
    diagnostics_turn_to(diagnostics, parent->channel, parent, NULL);
    diagnose_warning(
        diagnostics, origin,
        "%s itself can be set%s, and is a way round the rules of the states below it: it may %s, and "
        "they may not. Allow those states by name, or give %s a 'default' or a rule of its own; {} leaves it "
        "open on "
        "purpose.",
        name, from, move, name);
}

static void check_parent(struct family *family, struct diagnostics *diagnostics) {
    policy_of_tag(family->parent, &family->policy);
    bool is_state = family->reach->spots[family->parent->index].is_state;
    if (is_state && reach_lacks_rule(family->reach, &family->policy))
        return; /* it is reported as a state with no rule */
    if (policy_is_terminal(&family->policy)) return;
    find_children(family);
    if (!child_count(family)) return;
    const struct known_tag *target = find_way_round(family);
    bool reverts = policy_may_revert(&family->policy) && no_child_may_revert(family);
    const struct rule *below = family->parent->branch_rule;
    if (!family->reach->steps_left) return;
    if (target || reverts)
        report(family, target, "revert", diagnostics);
    else if (below && below->conditions.count)
        report(family, NULL, "ignore their conditions", diagnostics);
}

void lint_parents(struct reach *reach, struct diagnostics *diagnostics) {
    struct family family = {.reach = reach};
    for (size_t i = 0; i < reach->rules->tags.count && !family.children.failed; i++) {
        const struct known_tag *tag = reach->rules->tags.items[i];
        if (tag->channel != reach->channel || !reach->spots[i].reached || tag->rule) continue;
        family.parent = tag;
        if (tag->child || tag->branch_rule) check_parent(&family, diagnostics);
    }
    if (family.children.failed) diagnose_error(diagnostics, (struct origin){0}, "out of memory.");
    buffer_free(&family.children);
}
