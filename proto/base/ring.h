/* Bytes on their way from one thread to one other. Neither ever waits for the other. Zero-initialise one. */
#ifndef PROTO_BASE_RING_H
#define PROTO_BASE_RING_H

#include "proto/base/limits.h"
#include "proto/base/slice.h"
#include <stdatomic.h>

#define RING_BYTES (256 * KIB)

/* The counts only grow. They lie apart, so that each thread writes to a cache line of its own. */
struct ring {
    atomic_size_t written;
    char bytes[RING_BYTES];
    atomic_size_t read;
};

/* For the writer. It takes what there is room for, which the reader then sees all at once. */
size_t ring_write(struct ring *ring, slice bytes);
size_t ring_room(const struct ring *ring);

/* For the reader. */
size_t ring_read(struct ring *ring, char *into, size_t size);

static inline size_t ring_unread(const struct ring *ring) {
    return ring->written - ring->read;
}

#endif
