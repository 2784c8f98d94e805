#include "proto/base/ring.h"

static size_t least(size_t one, size_t other) {
    return one < other ? one : other;
}

size_t ring_room(const struct ring *ring) {
    return RING_BYTES - ring_unread(ring);
}

size_t ring_write(struct ring *ring, slice bytes) {
    size_t count = least(bytes.len, ring_room(ring)), at = ring->written % RING_BYTES;
    size_t before_end = least(count, RING_BYTES - at);
    if (!count) return 0;
    memcpy(ring->bytes + at, bytes.ptr, before_end);
    memcpy(ring->bytes, bytes.ptr + before_end, count - before_end);
    ring->written += count;
    return count;
}

size_t ring_read(struct ring *ring, char *into, size_t size) {
    size_t count = least(size, ring_unread(ring)), at = ring->read % RING_BYTES;
    size_t before_end = least(count, RING_BYTES - at);
    if (!count) return 0;
    memcpy(into, ring->bytes + at, before_end);
    memcpy(into + before_end, ring->bytes, count - before_end);
    ring->read += count;
    return count;
}
