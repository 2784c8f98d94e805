#include "proto/base/arena.h"

#include "proto/base/limits.h"
#include <stdlib.h>

#define BLOCK_SIZE (32 * KIB)

struct arena_block {
    struct arena_block *next;
    size_t used, size;
    uint64_t data[];
};

void *arena_alloc(struct arena *arena, size_t size) {
    size = (size + 7) & ~(size_t)7;
    struct arena_block *block = arena->blocks;
    if (!block || block->size - block->used < size) {
        bool own_block = size > BLOCK_SIZE / 4;
        size_t room = own_block ? size : BLOCK_SIZE;
        block = calloc(1, sizeof *block + room);
        if (!block) {
            arena->failed = true;
            return NULL;
        }
        block->size = room;
        /* A block for one large thing goes second, so that the first keeps filling. */
        struct arena_block **link = &arena->blocks;
        if (own_block && arena->blocks) link = &arena->blocks->next;
        block->next = *link;
        *link = block;
    }
    void *memory = (char *)block->data + block->used;
    block->used += size;
    return memory;
}

slice arena_copy(struct arena *arena, slice text) {
    char *copy = arena_alloc(arena, text.len + 1);
    if (!copy) return (slice){"", 0};
    if (text.len) memcpy(copy, text.ptr, text.len);
    return (slice){copy, text.len};
}

void arena_free(struct arena *arena) {
    for (struct arena_block *block = arena->blocks, *next; block; block = next) {
        next = block->next;
        free(block);
    }
    *arena = (struct arena){0};
}

void arena_clear(struct arena *arena) {
    struct arena_block *kept = arena->blocks;
    arena->failed = false;
    if (!kept || (!kept->used && !kept->next)) return;
    arena->blocks = kept->next;
    arena_free(arena);
    memset(kept->data, 0, kept->used);
    kept->used = 0;
    kept->next = NULL;
    arena->blocks = kept;
}

bool list_add(struct list *list, struct arena *arena, void *item) {
    /* The capacity is the next power of two, so it needs no field. */
    if ((list->count & (list->count - 1)) == 0) {
        size_t capacity = list->count ? list->count * 2 : 1;
        void **items = arena_alloc(arena, capacity * sizeof *items);
        if (!items) return false;
        if (list->count) memcpy(items, list->items, list->count * sizeof *items);
        list->items = items;
    }
    list->items[list->count++] = item;
    return true;
}
