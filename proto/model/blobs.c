#include "proto/model/blobs.h"

slice blobs_copy(struct blobs *blobs, slice text) {
    if (!text.len) return NO_SLICE;
    blobs->bytes += text.len;
    return arena_copy(&blobs->kept, text);
}

slice blobs_take(struct blobs *blobs, struct buffer *built) {
    slice copy = NO_SLICE;
    if (built->failed)
        blobs->kept.failed = true;
    else
        copy = blobs_copy(blobs, buffer_slice(built));
    buffer_clear(built);
    return copy;
}

void blobs_clear(struct blobs *blobs) {
    if (blobs->bytes || blobs->kept.failed) arena_clear(&blobs->kept);
    buffer_clear(&blobs->data);
    buffer_clear(&blobs->stack);
    blobs->bytes = 0;
}

void blobs_free(struct blobs *blobs) {
    arena_free(&blobs->kept);
    buffer_free(&blobs->data);
    buffer_free(&blobs->stack);
    buffer_free(&blobs->texts);
    blobs->bytes = 0;
}
