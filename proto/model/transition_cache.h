/* Remembers what its user has worked out about states and transitions. A long history has few distinct ones,
 * and each event leaves the state that its channel's last one entered, so following one takes a single
 * search. Tags compare exactly. It forgets all when it is full. */
#ifndef PROTO_MODEL_TRANSITION_CACHE_H
#define PROTO_MODEL_TRANSITION_CACHE_H

#include "proto/base/arena.h"
#include "proto/base/table.h"
#include "proto/model/codes.h"

#define TRANSITION_CACHE_ENTRIES 16384

/* Zero-initialise one to start. */
struct transition_cache {
    struct table states[CHANNEL_COUNT];
    struct cached_state *current[CHANNEL_COUNT], *newest;
    struct arena arena;
    size_t entries;
};

/* Each gives the place for the user's value, which is NULL at first. The place lasts until the next call.
 * NULL if memory ran out. */
void **transition_cache_state(struct transition_cache *cache, int channel, slice state);
void **transition_cache_follow(struct transition_cache *cache, int channel, slice from, slice to);

/* Leaves it empty and ready for use. */
void transition_cache_free(struct transition_cache *cache);

#endif
