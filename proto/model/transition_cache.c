#include "proto/model/transition_cache.h"

struct cached_state {
    slice name;
    void *value;
    struct table leaving; /* struct cached_transition, by where it goes */
    struct cached_state *older;
};

struct cached_transition {
    struct cached_state *to;
    void *value;
};

static struct cached_state *find_or_add(struct transition_cache *cache, int channel, slice name) {
    struct cached_state *state = table_find(&cache->states[channel], name);
    if (state) return state;
    name = arena_copy(&cache->arena, name);
    state = arena_alloc(&cache->arena, sizeof *state);
    if (cache->arena.failed || !table_put(&cache->states[channel], name, state)) return NULL;
    *state = (struct cached_state){.name = name, .older = cache->newest};
    cache->newest = state;
    cache->entries++;
    return state;
}

static inline struct cached_state *start_from(struct transition_cache *cache, int channel, slice name) {
    if (cache->entries >= TRANSITION_CACHE_ENTRIES) transition_cache_free(cache);
    struct cached_state **current = &cache->current[channel];
    if (!*current || !slice_equal((*current)->name, name)) *current = find_or_add(cache, channel, name);
    return *current;
}

void **transition_cache_state(struct transition_cache *cache, int channel, slice state) {
    struct cached_state *found = start_from(cache, channel, state);
    return found ? &found->value : NULL;
}

static struct cached_transition *add_transition(struct transition_cache *cache, int channel,
                                                struct cached_state *from, slice to) {
    struct cached_state *target = find_or_add(cache, channel, to);
    struct cached_transition *transition = arena_alloc(&cache->arena, sizeof *transition);
    if (!target || !transition || !table_put(&from->leaving, target->name, transition)) return NULL;
    transition->to = target;
    cache->entries++;
    return transition;
}

void **transition_cache_follow(struct transition_cache *cache, int channel, slice from, slice to) {
    struct cached_state *start = start_from(cache, channel, from);
    if (!start) return NULL;
    struct cached_transition *transition = table_find(&start->leaving, to);
    if (!transition) transition = add_transition(cache, channel, start, to);
    if (!transition) return NULL;
    cache->current[channel] = transition->to;
    return &transition->value;
}

void transition_cache_free(struct transition_cache *cache) {
    for (struct cached_state *state = cache->newest; state; state = state->older) table_free(&state->leaving);
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) table_free(&cache->states[channel]);
    arena_free(&cache->arena);
    *cache = (struct transition_cache){0};
}
