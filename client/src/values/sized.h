/* Structs that cross the library's edge come with the size that the caller was compiled with. */
#ifndef CLIENT_SIZED_H
#define CLIENT_SIZED_H

#include <string.h>

/* Copies what both sides know, and zeroes the rest of `to`. Either pointer may be NULL. */
static inline void sized_copy(void *to, size_t to_size, const void *from, size_t from_size) {
    if (!to) return;
    size_t shared = from ? from_size : 0;
    if (shared > to_size) shared = to_size;
    if (shared) memcpy(to, from, shared);
    memset((char *)to + shared, 0, to_size - shared);
}

#define SIZED_READ(ours, theirs, their_size) sized_copy(&(ours), sizeof(ours), theirs, their_size)
#define SIZED_WRITE(theirs, their_size, ours) sized_copy(theirs, their_size, &(ours), sizeof(ours))

#endif
