#include "proto/base/table.h"

#include <stdlib.h>

struct table_slot {
    const char *key;
    uint32_t len, hash;
    void *value;
};

/* Setting bit 5 of each byte makes capitals hash as small letters. It joins a few other pairs too, which is
 * harmless. */
static inline uint32_t hash_of(slice key, bool fold) {
    uint64_t lowering = fold ? 0x2020202020202020U : 0;
    uint64_t hash = key.len;
    uint64_t word = 0;
    if (key.len >= 8) {
        const char *last = key.ptr + key.len - 8;
        for (const char *at = key.ptr; at < last; at += 8) {
            memcpy(&word, at, 8);
            hash = (hash ^ (word | lowering)) * 0x9e3779b97f4a7c15U;
            hash ^= hash >> 32;
        }
        memcpy(&word, last, 8);
    } else {
        for (size_t i = 0; i < key.len; i++) word = word << 8 | (unsigned char)key.ptr[i];
    }
    hash = (hash ^ (word | lowering)) * 0x9e3779b97f4a7c15U;
    hash ^= hash >> 32;
    return (uint32_t)(hash * 0x9e3779b97f4a7c15U >> 32);
}

static inline struct table_slot *slot_for(const struct table *table, slice key, uint32_t hash) {
    for (size_t at = hash;; at++) {
        struct table_slot *slot = &table->slots[at & (table->capacity - 1)];
        if (!slot->value) return slot;
        if (slot->hash != hash) continue;
        slice held = {slot->key, slot->len};
        if (table->fold ? slice_equal_fold(held, key) : slice_equal(held, key)) return slot;
    }
}

void *table_find(const struct table *table, slice key) {
    return table->count ? slot_for(table, key, hash_of(key, table->fold))->value : NULL;
}

static bool grow(struct table *table) {
    struct table larger = *table;
    larger.capacity = table->capacity ? table->capacity * 2 : 16;
    larger.slots = calloc(larger.capacity, sizeof *larger.slots);
    if (!larger.slots) return false;
    for (size_t i = 0; i < table->capacity; i++) {
        const struct table_slot *slot = &table->slots[i];
        if (slot->value) *slot_for(&larger, (slice){slot->key, slot->len}, slot->hash) = *slot;
    }
    free(table->slots);
    *table = larger;
    return true;
}

bool table_put(struct table *table, slice key, void *value) {
    if (table->count * 2 >= table->capacity && !grow(table)) return false;
    uint32_t hash = hash_of(key, table->fold);
    struct table_slot *slot = slot_for(table, key, hash);
    table->count += !slot->value;
    *slot = (struct table_slot){key.ptr, (uint32_t)key.len, hash, value};
    return true;
}

void table_remove(struct table *table, slice key) {
    if (!table_find(table, key)) return;
    struct table_slot *slot = slot_for(table, key, hash_of(key, table->fold));
    slot->value = NULL;
    table->count--;
    /* Those after it may have probed past its place, so they are put in again. */
    for (size_t at = (size_t)(slot - table->slots) + 1;
         (slot = &table->slots[at & (table->capacity - 1)])->value; at++) {
        struct table_slot moved = *slot;
        slot->value = NULL;
        *slot_for(table, (slice){moved.key, moved.len}, moved.hash) = moved;
    }
}

void table_free(struct table *table) {
    free(table->slots);
    *table = (struct table){.fold = table->fold};
}
