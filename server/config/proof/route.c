/* Groups that are not linked cannot help or hinder each other, so their ways are found apart and joined. */
#include "server/config/proof/route.h"

#include "server/config/proof/search.h"

static bool append(struct route *route, const struct way *more) {
    struct way *way = &route->way;
    struct way_step *steps = arena_alloc(&route->arena, (way->count + more->count + 1) * sizeof *steps);
    if (!steps) return false;
    for (size_t i = 0; i < way->count; i++) steps[i] = way->steps[i];
    for (size_t i = 0; i < more->count; i++) steps[way->count + i] = more->steps[i];
    *way = (struct way){steps, way->count + more->count};
    return true;
}

static bool take_way(struct route *route, struct search *search, const struct goal *goal) {
    uint32_t nearest = search_nearest(search, goal);
    if (nearest == NO_NUMBER) {
        route->hopeless |= goal->channels & search->channels;
        return true;
    }
    struct way way;
    return search_way(search, nearest, &route->arena, &way) && append(route, &way);
}

enum search_status route_find(struct route *route, const struct rules *rules, const struct state *start,
                              const struct goal *goal, struct search_budget *budget) {
    struct links links;
    enum search_status status = links_init(&links, rules) ? SEARCH_DONE : SEARCH_NO_MEMORY;
    unsigned left = goal->channels;
    for (int channel = 0; channel < CHANNEL_COUNT && !status; channel++) {
        if (!(left >> channel & 1)) continue;
        left &= ~links.group[channel];
        struct search search;
        status = search_run(&search, &links, links.group[channel], start, goal, budget);
        if (!status && !take_way(route, &search, goal)) status = SEARCH_NO_MEMORY;
        search_free(&search);
    }
    links_free(&links);
    return status;
}

void route_free(struct route *route) {
    arena_free(&route->arena);
    *route = (struct route){0};
}
