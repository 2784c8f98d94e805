/* A set of tuples, each of which gets the next number when it is first seen. Zero-initialise one to start. */
#ifndef PROOF_TUPLES_H
#define PROOF_TUPLES_H

#include "proto/base/buffer.h"
#include "proto/model/codes.h"

#define NO_NUMBER UINT32_MAX

struct tuple {
    uint32_t of[CHANNEL_COUNT];
};

struct tuples {
    struct buffer items;
    uint32_t *slots; /* a tuple's number plus one, or zero */
    size_t capacity;
};

static inline uint32_t tuples_count(const struct tuples *tuples) {
    return (uint32_t)BUFFER_COUNT(&tuples->items, struct tuple);
}

/* It lasts until the next is added. */
static inline const struct tuple *tuples_at(const struct tuples *tuples, uint32_t number) {
    return &BUFFER_ITEMS(&tuples->items, struct tuple)[number];
}

/* NO_NUMBER if it is not there. */
uint32_t tuples_find(const struct tuples *tuples, const struct tuple *tuple);

/* Finds or adds it. NO_NUMBER if memory ran out. */
uint32_t tuples_add(struct tuples *tuples, const struct tuple *tuple);

/* The same for each in turn, but quicker. False if memory ran out. */
bool tuples_add_all(struct tuples *tuples, const struct tuple *many, size_t count);

void tuples_free(struct tuples *tuples);

#endif
