/* Memory for many small things that are freed together. Zero-initialise one to start. */
#ifndef PROTO_BASE_ARENA_H
#define PROTO_BASE_ARENA_H

#include "proto/base/slice.h"

struct arena {
    struct arena_block *blocks;
    bool failed; /* some allocation returned NULL */
};

/* Zeroed memory, aligned for pointers and 64-bit numbers, or NULL. */
void *arena_alloc(struct arena *arena, size_t size);

/* A copy followed by a NUL. Empty if memory ran out. */
slice arena_copy(struct arena *arena, slice text);

/* Frees all that was allocated, and forgets a failure, but keeps one block for what comes next. */
void arena_clear(struct arena *arena);
void arena_free(struct arena *arena);

/* A growable list of pointers that lives in an arena. */
struct list {
    void **items;
    size_t count;
};

bool list_add(struct list *list, struct arena *arena, void *item);

#endif
