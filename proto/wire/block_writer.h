/* Gathers events into an event block. They may be of any instances and in any order, but those that follow on
 * from each other take the least room. */
#ifndef PROTO_WIRE_BLOCK_WRITER_H
#define PROTO_WIRE_BLOCK_WRITER_H

#include "proto/base/arena.h"
#include "proto/base/buffer.h"
#include "proto/base/table.h"
#include "proto/model/event.h"

/* One of the block's two lists, in which nothing stands twice. */
struct block_list {
    struct table index;
    struct buffer packed;
};

/* Zero-initialise one to start. */
struct block_writer {
    size_t count; /* of its events */

    struct block_list texts, details;
    struct buffer numbers, scratch;
    struct arena arena;
    size_t details_bytes; /* as if no two events shared theirs */
    bool failed;
    /* What the next event need not say again. */
    size_t instance, source, states[CHANNEL_COUNT];
    slice other_kind;
    enum kind kind;
    int64_t seq, run, time_us, frame;
};

/* Borrows nothing. False, with nothing added, if the block is full: it fits in a frame of LIMIT_PAGE_BYTES,
 * and has at most LIMIT_PAGE_EVENTS. An empty block takes any event. */
bool block_writer_add(struct block_writer *writer, const struct event *event);

/* The same for a caller that meets the same texts again and again, and can keep their numbers. Ask only for
 * those of the event that comes next. They hold until the writer is freed. */
struct text_numbers {
    size_t instance, source, from, to;
};

size_t block_writer_number(struct block_writer *writer, slice text);
bool block_writer_add_numbered(struct block_writer *writer, const struct event *event,
                               const struct text_numbers *texts);

/* If memory ever ran out, this sets the `failed` of `out`. */
void block_writer_pack(const struct block_writer *writer, struct buffer *out);

/* Leaves it ready for another block. */
void block_writer_free(struct block_writer *writer);

#endif
