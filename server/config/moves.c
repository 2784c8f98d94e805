/* The targets are numbered depth first, so a branch is a range of numbers, and a deny list a few ranges. */
#include "server/config/moves.h"

#include <stdlib.h>

struct range {
    size_t start, end;
};

struct ranges {
    struct range *items; /* NULL until they are worked out */
    size_t count;
};

struct place {
    struct range branch;
    /* Of the tag's own rule and of its branch rule. `allowed` is less what that rule and those above deny. */
    struct ranges denied[2], allowed[2];
};

static void number_branch(struct moves *moves, const struct known_tag *tag,
                          bool (*is_target)(const struct known_tag *, void *), void *context) {
    struct range *branch = &moves->places[tag->index].branch;
    branch->start = moves->targets.count;
    if (is_target(tag, context)) list_add(&moves->targets, &moves->arena, (void *)tag);
    for (const struct known_tag *child = tag->child; child; child = child->sibling)
        number_branch(moves, child, is_target, context);
    branch->end = moves->targets.count;
}

bool moves_init(struct moves *moves, const struct rules *rules,
                bool (*is_target)(const struct known_tag *tag, void *context), void *context) {
    *moves = (struct moves){.rules = rules};
    moves->places = arena_alloc(&moves->arena, (rules->tags.count + 1) * sizeof *moves->places);
    for (size_t i = 0; moves->places && i < rules->tags.count; i++) {
        const struct known_tag *tag = rules->tags.items[i];
        if (!tag->parent) number_branch(moves, tag, is_target, context);
    }
    return !moves->arena.failed;
}

static int by_start(const void *left, const void *right) {
    const struct range *a = left, *b = right;
    if (a->start == b->start) return 0;
    return a->start < b->start ? -1 : 1;
}

/* Sorted, and joined where they touch. */
static struct ranges denied_by(struct moves *moves, const struct rule *rule) {
    struct ranges *denied = &moves->places[rule->tag->index].denied[rule->branch];
    const struct list *tags = &rule->deny.tags;
    if (denied->items || !tags->count) return *denied;
    struct range *items = denied->items = arena_alloc(&moves->arena, tags->count * sizeof *items);
    if (!items) return *denied;
    for (size_t i = 0; i < tags->count; i++)
        items[i] = moves->places[((const struct known_tag *)tags->items[i])->index].branch;
    qsort(items, tags->count, sizeof *items, by_start);
    for (size_t i = 0; i < tags->count; i++) {
        struct range *last = denied->count ? &items[denied->count - 1] : NULL;
        if (!last || items[i].start > last->end)
            items[denied->count++] = items[i];
        else if (items[i].end > last->end)
            last->end = items[i].end;
    }
    return *denied;
}

static const struct range *first_ending_after(struct ranges ranges, size_t number) {
    size_t low = 0, high = ranges.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (ranges.items[middle].end > number)
            high = middle;
        else
            low = middle + 1;
    }
    return low < ranges.count ? &ranges.items[low] : NULL;
}

static void keep(struct moves *moves, struct range range) {
    size_t count = BUFFER_COUNT(&moves->remaining, struct range);
    struct range *last = count ? &BUFFER_ITEMS(&moves->remaining, struct range)[count - 1] : NULL;
    if (last && last->end == range.start)
        last->end = range.end;
    else
        buffer_add(&moves->remaining, &range, sizeof range);
    moves->steps += sizeof range;
}

/* Adds to `remaining` the parts of the range that none of the rules denies. */
static void sift(struct moves *moves, struct range range, const struct rule *const *rules, size_t count) {
    while (range.start < range.end) {
        struct range clear = range;
        for (size_t i = 0; i < count && clear.start == range.start; i++) {
            const struct range *denied = first_ending_after(denied_by(moves, rules[i]), range.start);
            if (denied && denied->start <= range.start)
                clear.start = clear.end = denied->end;
            else if (denied && denied->start < clear.end)
                clear.end = denied->start;
            moves->steps++;
        }
        if (clear.start < clear.end) keep(moves, clear);
        range.start = clear.end;
    }
}

static void sift_entries(struct moves *moves, const struct tag_set *entries, const struct rule *const *rules,
                         size_t count) {
    moves->remaining.len = 0;
    for (size_t i = 0; i < entries->tags.count; i++) {
        const struct known_tag *entry = entries->tags.items[i];
        if (!tag_set_covers(entries, entry->parent))
            sift(moves, moves->places[entry->index].branch, rules, count);
    }
}

/* `rules` are the one with the allow list, and those above it. */
static struct ranges allowed_by(struct moves *moves, const struct rule *const *rules, size_t count) {
    struct ranges *allowed = &moves->places[rules[0]->tag->index].allowed[rules[0]->branch];
    if (allowed->items) return *allowed;
    sift_entries(moves, &rules[0]->allow, rules, count);
    allowed->items = arena_alloc(&moves->arena, moves->remaining.len + sizeof(struct range));
    if (!allowed->items || !moves->remaining.len) return *allowed;
    memcpy(allowed->items, moves->remaining.data, moves->remaining.len);
    allowed->count = BUFFER_COUNT(&moves->remaining, struct range);
    return *allowed;
}

static bool visit_remaining(struct moves *moves, move_visitor *visit, void *context) {
    const struct range *ranges = BUFFER_ITEMS(&moves->remaining, struct range);
    for (size_t i = 0; i < BUFFER_COUNT(&moves->remaining, struct range); i++)
        for (size_t number = ranges[i].start; number < ranges[i].end; number++)
            visit(moves->targets.items[number], context);
    return !moves->arena.failed && !moves->remaining.failed;
}

bool moves_each(struct moves *moves, const struct policy *policy, move_visitor *visit, void *context) {
    if (!policy->allow || policy_is_terminal(policy)) return true;
    size_t nearer = 0;
    while (policy->rules[nearer] != policy->allow) nearer++;
    struct ranges allowed = allowed_by(moves, policy->rules + nearer, policy->count - nearer);
    moves->remaining.len = 0;
    for (size_t i = 0; i < allowed.count; i++) sift(moves, allowed.items[i], policy->rules, nearer);
    return visit_remaining(moves, visit, context);
}

bool moves_each_always(struct moves *moves, const struct policy *policy, move_visitor *visit, void *context) {
    if (!policy->count || policy_is_terminal(policy)) return true;
    sift_entries(moves, &policy->rules[0]->always_allow, policy->rules, policy->count);
    return visit_remaining(moves, visit, context);
}

void moves_free(struct moves *moves) {
    arena_free(&moves->arena);
    buffer_free(&moves->remaining);
}
