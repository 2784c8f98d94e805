#include "server/config/proof/tuples.h"

#include <stdlib.h>

#define FIRST_CAPACITY 64
#define TOGETHER 64

static size_t hash_of(const struct tuple *tuple) {
    uint64_t hash = 0;
    for (int i = 0; i < CHANNEL_COUNT; i += 2) {
        hash = (hash ^ tuple->of[i] ^ (uint64_t)tuple->of[i + 1] << 32) * 0x9e3779b97f4a7c15U;
        hash ^= hash >> 32;
    }
    return (size_t)hash;
}

/* The tuple's slot, or the free one where it belongs. */
static uint32_t *slot_of(const struct tuples *tuples, const struct tuple *tuple, size_t hash) {
    for (size_t at = hash;; at++) {
        uint32_t *slot = &tuples->slots[at & (tuples->capacity - 1)];
        if (!*slot || memcmp(tuples_at(tuples, *slot - 1), tuple, sizeof *tuple) == 0) return slot;
    }
}

static bool grow(struct tuples *tuples) {
    size_t capacity = tuples->capacity ? 2 * tuples->capacity : FIRST_CAPACITY;
    uint32_t *slots = calloc(capacity, sizeof *slots);
    if (!slots) return false;
    free(tuples->slots);
    tuples->slots = slots;
    tuples->capacity = capacity;
    for (uint32_t number = 0; number < tuples_count(tuples); number++) {
        size_t at = hash_of(tuples_at(tuples, number));
        while (slots[at & (capacity - 1)]) at++;
        slots[at & (capacity - 1)] = number + 1;
    }
    return true;
}

uint32_t tuples_find(const struct tuples *tuples, const struct tuple *tuple) {
    uint32_t slot = tuples->capacity ? *slot_of(tuples, tuple, hash_of(tuple)) : 0;
    return slot ? slot - 1 : NO_NUMBER;
}

static uint32_t add(struct tuples *tuples, const struct tuple *tuple, size_t hash) {
    /* A quarter full at most: each wrong slot that is looked at costs a read of its tuple. */
    if (tuples_count(tuples) >= tuples->capacity / 4 && !grow(tuples)) return NO_NUMBER;
    uint32_t *slot = slot_of(tuples, tuple, hash);
    if (*slot) return *slot - 1;
    buffer_add(&tuples->items, tuple, sizeof *tuple);
    if (tuples->items.failed) return NO_NUMBER;
    *slot = tuples_count(tuples);
    return *slot - 1;
}

uint32_t tuples_add(struct tuples *tuples, const struct tuple *tuple) {
    return add(tuples, tuple, hash_of(tuple));
}

/* In a large set each slot, and then each tuple, is a wait for memory. Asked for together, they overlap. */
static void fetch_ahead(const struct tuples *tuples, const size_t *hashes, size_t count) {
    size_t mask = tuples->capacity - 1;
    for (size_t i = 0; i < count; i++) __builtin_prefetch(&tuples->slots[hashes[i] & mask]);
    for (size_t i = 0; i < count; i++) {
        uint32_t slot = tuples->slots[hashes[i] & mask];
        if (slot) __builtin_prefetch(tuples_at(tuples, slot - 1));
    }
}

bool tuples_add_all(struct tuples *tuples, const struct tuple *many, size_t count) {
    for (size_t start = 0; start < count; start += TOGETHER) {
        size_t hashes[TOGETHER], part = count - start < TOGETHER ? count - start : TOGETHER;
        for (size_t i = 0; i < part; i++) hashes[i] = hash_of(&many[start + i]);
        if (tuples->capacity) fetch_ahead(tuples, hashes, part);
        for (size_t i = 0; i < part; i++)
            if (add(tuples, &many[start + i], hashes[i]) == NO_NUMBER) return false;
    }
    return true;
}

void tuples_free(struct tuples *tuples) {
    buffer_free(&tuples->items);
    free(tuples->slots);
    *tuples = (struct tuples){0};
}
