/* A queue of things by the time at which each is due: a binary heap, whose members know their place in it. */
#ifndef SERVICE_DEADLINES_H
#define SERVICE_DEADLINES_H

#include "proto/base/buffer.h"

/* A member. Zero-initialise one. */
struct deadline {
    int64_t due_us;
    size_t place; /* counted from 1; 0 while it is not queued */
};

/* Zero-initialise one. */
struct deadlines {
    struct buffer heap;
};

/* Makes room for so many members in all, so that setting one cannot fail. */
bool deadlines_reserve(struct deadlines *deadlines, size_t count);
void deadlines_free(struct deadlines *deadlines);

/* Queues or moves a member. INT64_MAX takes it out. */
void deadlines_set(struct deadlines *deadlines, struct deadline *member, int64_t due_us);

/* The earliest, or NULL. */
static inline struct deadline *deadlines_first(const struct deadlines *deadlines) {
    return deadlines->heap.len ? BUFFER_ITEMS(&deadlines->heap, void *)[0] : NULL;
}

#endif
