/* Takes the events out of an event block, which may come from anywhere. */
#ifndef PROTO_WIRE_BLOCK_READER_H
#define PROTO_WIRE_BLOCK_READER_H

#include "proto/model/blobs.h"
#include "proto/model/event.h"
#include "proto/wire/unpack.h"

enum block_status { BLOCK_SOUND, BLOCK_MALFORMED, BLOCK_TOO_NEW, BLOCK_NO_MEMORY };

/* Zero-initialise one to start. It may read block after block. */
struct block_reader {
    enum block_status status;
    size_t left; /* events; 0 unless the block is sound so far */

    int64_t last_seq;
    slice numbers;
    struct buffer texts, details;
    struct blobs blobs;
    /* What the next event need not say again. */
    slice instance, source, other_kind, states[CHANNEL_COUNT];
    enum kind kind;
    int64_t seq, run, time_us, frame;
};

/* The reader borrows the block. Returns its status. */
enum block_status block_reader_open(struct block_reader *reader, const msgpack_object *block);

/* False at the end, and where the block proves to be malformed, which the status then says. The event has its
 * details and amends, and in `raw` the map that gave them. It lasts as long as the block, or until the reader
 * opens another. Its texts end in NUL if the block's do. */
bool block_reader_next(struct block_reader *reader, struct event *event);

void block_reader_free(struct block_reader *reader);

#endif
