/* Output that must wait its turn, in flat memory: what passes a small size goes to a temporary file, which
 * has no name and so outlasts nothing. Zero-initialise one to start. A failure exits. */
#ifndef CLI_SPOOL_H
#define CLI_SPOOL_H

#include "proto/base/buffer.h"

struct spool {
    struct buffer newest;
    int file;      /* open if anything is filed */
    int64_t filed; /* bytes */
};

/* Where to add the next item. Ask again for each. */
struct buffer *spool_end(struct spool *spool);

/* Hands all over in order, in pieces of any size, and leaves the spool as new. */
void spool_drain(struct spool *spool, void (*take)(slice piece));

#endif
