/* A saved game: the channels as a JSON text. server/flow/README.md has its format, which every later release
 * must read. */
#ifndef STORE_SAVES_H
#define STORE_SAVES_H

#include "proto/model/blobs.h"
#include "server/store/store.h"

/* With its times in state as of that time. */
void save_write(const struct state *state, int64_t time_us, struct buffer *out);

struct save {
    struct state state; /* its times in state are as of its `time_us` */
    unsigned channels;  /* a bit for each that it covers */
};

enum save_status { SAVE_READ, SAVE_UNREADABLE, SAVE_NO_MEMORY };

/* It borrows from the blobs. The store only lends its JSON parser, and is left as it was. */
enum save_status save_read(struct store *store, slice text, struct blobs *blobs, struct save *save,
                           struct fault *fault);

#endif
