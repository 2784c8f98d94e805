/* Memory for data and stacks while they are built, and for as long as an event or a state borrows them.
 * Zero-initialise one to start. After a clear, building the like again allocates nothing. */
#ifndef PROTO_MODEL_BLOBS_H
#define PROTO_MODEL_BLOBS_H

#include "proto/base/arena.h"
#include "proto/model/stack.h"

struct blobs {
    struct arena kept;                /* kept.failed tells of any failed allocation */
    struct buffer data, stack, texts; /* under construction */
    size_t bytes;                     /* kept so far */
};

/* A copy that ends in NUL, and lasts until the next clear. Empty if memory ran out. */
slice blobs_copy(struct blobs *blobs, slice text);

/* The same of one of its buffers, which is then empty. */
slice blobs_take(struct blobs *blobs, struct buffer *built);

void blobs_clear(struct blobs *blobs);
void blobs_free(struct blobs *blobs);

#endif
