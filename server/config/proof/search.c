#include "server/config/proof/search.h"

#define BETWEEN_PROGRESS 256

static enum search_status visit(struct search *search, const struct tuple *combinations, size_t count,
                                uint32_t parent) {
    uint32_t known = search_count(search);
    if (!tuples_add_all(&search->found, combinations, count)) return SEARCH_NO_MEMORY;
    for (uint32_t number = known; number < search_count(search); number++)
        buffer_add(&search->nodes, &(struct search_node){.parent = parent}, sizeof(struct search_node));
    if (search->nodes.failed) return SEARCH_NO_MEMORY;
    search->budget->spent += search_count(search) - known;
    return search->budget->spent > search->budget->limit ? SEARCH_TOO_LARGE : SEARCH_DONE;
}

static enum search_status expand(struct search *search, uint32_t number) {
    const struct tuple *combination = tuples_at(&search->found, number);
    struct buffer *next = &search->next;
    buffer_clear(next);
    for (size_t turn = 0; turn < search->width; turn++) {
        int channel = search->order[turn];
        struct successor_list list;
        if (!successors_find(&search->successors, combination, number, channel, &list))
            return SEARCH_NO_MEMORY;
        search_node(search, number)->flags |= list.changed;
        if (!buffer_reserve(next, list.count * sizeof(struct tuple))) return SEARCH_NO_MEMORY;
        struct tuple *end = BUFFER_ITEMS(next, struct tuple) + BUFFER_COUNT(next, struct tuple);
        for (size_t i = 0; i < list.count; i++) successor_make(&list, i, combination, &end[i]);
        next->len += list.count * sizeof(struct tuple);
    }
    return visit(search, BUFFER_ITEMS(next, struct tuple), BUFFER_COUNT(next, struct tuple), number);
}

static void add_to_order(struct search *search, unsigned channels) {
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        if (channels >> channel & 1) search->order[search->width++] = channel;
}

enum search_status search_run(struct search *search, const struct links *links, unsigned channels,
                              const struct state *start, const struct goal *until,
                              struct search_budget *budget) {
    *search =
        (struct search){.channels = channels, .budget = budget, .successors.attempts = &search->attempts};
    /* Of ways that are as short, this prefers one that leaves other channels alone. */
    unsigned named = until ? until->channels : 0;
    add_to_order(search, channels & named);
    add_to_order(search, channels & ~named);
    if (!positions_init(&search->positions, links) || !attempts_init(&search->attempts, &search->positions))
        return SEARCH_NO_MEMORY;
    /* And one that ends where a set aimed at the goal would. */
    for (int channel = 0; until && channel < CHANNEL_COUNT; channel++)
        if (until->tags[channel]) search->attempts.preferred[channel] = rules_landing(until->tags[channel]);
    struct tuple first = positions_read(&search->positions, start, channels);
    if (search->positions.failed) return SEARCH_NO_MEMORY;
    enum search_status status = visit(search, &first, 1, NO_NUMBER);
    for (uint32_t next = 0, judged = 0; !status && next < search_count(search); next++) {
        for (; until && judged < search_count(search); judged++)
            if (search_meets(search, judged, until)) return SEARCH_DONE;
        search_tell_progress(search, next);
        status = expand(search, next);
    }
    return status;
}

void search_free(struct search *search) {
    buffer_free(&search->next);
    buffer_free(&search->nodes);
    tuples_free(&search->found);
    successors_free(&search->successors);
    attempts_free(&search->attempts);
    positions_free(&search->positions);
}

bool search_meets(const struct search *search, uint32_t number, const struct goal *goal) {
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        if (!((goal->channels & search->channels) >> channel & 1)) continue;
        if (!goal_admits(goal, channel, search_stop(search, number, channel)->name)) return false;
    }
    return true;
}

uint32_t search_nearest(const struct search *search, const struct goal *goal) {
    for (uint32_t number = 0; number < search_count(search); number++)
        if (search_meets(search, number, goal)) return number;
    return NO_NUMBER;
}

void search_tell_progress(const struct search *search, uint32_t number) {
    const struct search_budget *budget = search->budget;
    if (number % BETWEEN_PROGRESS == 0 && budget->on_progress)
        budget->on_progress(budget->spent, budget->context);
}

static slice lasting_name(const struct search *search, uint32_t number, int channel, struct arena *arena) {
    slice name = search_stop(search, number, channel)->name;
    const struct known_tag *known = rules_find(search->attempts.rules, name);
    return known ? known->name : arena_copy(arena, name);
}

/* Only parents are kept, so the move between two is found by trying again. A timeout is taken only where
 * nothing quicker would do. */
static void find_step(struct search *search, uint32_t number, struct arena *arena, struct way_step *step) {
    uint32_t parent = search_node(search, number)->parent;
    for (size_t turn = 0; turn < search->width; turn++) {
        int channel = search->order[turn];
        size_t count;
        struct attempt *tried =
            attempts_list(&search->attempts, tuples_at(&search->found, parent), channel, &count);
        for (size_t i = 0; i < count; i++) {
            if (!attempts_make(&search->attempts, channel, &tried[i])) continue;
            if (tuples_find(&search->found, &tried[i].after) != number) continue;
            *step = (struct way_step){.kind = tried[i].kind,
                                      .channel = channel,
                                      .from = lasting_name(search, parent, channel, arena),
                                      .to = lasting_name(search, number, channel, arena)};
            if (step->kind == WAY_SET) step->to = tried[i].target->name;
            if (step->kind != WAY_TIMEOUT) return;
            step->after_us = tried[i].verdict->timeout->after_us;
        }
    }
}

bool search_way(struct search *search, uint32_t number, struct arena *arena, struct way *way) {
    way->count = 0;
    for (uint32_t at = number; at; at = search_node(search, at)->parent) way->count++;
    way->steps = arena_alloc(arena, (way->count + 1) * sizeof *way->steps);
    if (!way->steps) return false;
    for (size_t i = way->count; i-- > 0; number = search_node(search, number)->parent)
        find_step(search, number, arena, &way->steps[i]);
    return !arena->failed && !search_has_failed(search);
}

bool search_has_failed(const struct search *search) {
    return search->attempts.failed || search->positions.failed;
}
