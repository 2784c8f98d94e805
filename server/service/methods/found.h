/* The page that a search fills, from either end of what it searches. Zero-initialise one, and set its limit.
 */
#ifndef SERVICE_FOUND_H
#define SERVICE_FOUND_H

#include "proto/base/buffer.h"

struct found {
    size_t limit;
    bool backwards;       /* the last item is found first */
    bool more;            /* an item did not fit */
    size_t reserved;      /* bytes that will be added to the items later */
    struct buffer packed; /* the items in the order found; pack the next one here */
    struct buffer ends;   /* of each that was kept, as a size_t */
};

/* Keeps the item that was just packed. Once the page is full, it drops it, sets `more` and gives false. */
bool found_keep(struct found *found);

size_t found_count(const struct found *found);

/* `index` counts from the first in the answer, and the place from the first that was found. */
size_t found_place(const struct found *found, size_t index);
slice found_item(const struct found *found, size_t index);

/* All of them, as a list. */
void found_pack(const struct found *found, struct buffer *out);

void found_free(struct found *found);

#endif
