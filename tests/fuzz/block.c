/* A value that claims to be an event block. Whatever can be read of it must be written and read the same. */
#include "proto/wire/block_reader.h"
#include "proto/wire/block_writer.h"
#include "proto/wire/event_codec.h"
#include "proto/wire/frame.h"
#include "tests/support/fuzzing.h"
#include <stdlib.h>

/* Packs the events both ways, as far as they are sound and fit the writer. Returns the block's status. */
static enum block_status copy_events(const msgpack_object *block, struct block_writer *writer,
                                     struct buffer *plain) {
    struct block_reader reader = {0};
    block_reader_open(&reader, block);
    for (struct event event; block_reader_next(&reader, &event);) {
        event.raw = NULL; /* its keys may be anything, and stand twice */
        if (!block_writer_add(writer, &event)) break;
        event_pack(plain, &event);
    }
    enum block_status status = reader.status;
    block_reader_free(&reader);
    return status;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const struct frame_limits limits = {LIMIT_FRAME, LIMIT_FRAME, LIMIT_DEPTH};
    slice bytes = {(const char *)data, size};
    msgpack_zone zone;
    if (frame_scan(&(struct frame_scanner){0}, bytes, &limits) || !msgpack_zone_init(&zone, KIB)) return 0;
    struct block_writer first = {0}, second = {0};
    struct buffer written = {0}, events = {0}, events_again = {0};
    msgpack_object block;
    if (unpack_next(&bytes, &zone, &block)) copy_events(&block, &first, &events);
    block_writer_pack(&first, &written);
    bytes = buffer_slice(&written);
    if (!unpack_next(&bytes, &zone, &block) || copy_events(&block, &second, &events_again)) abort();
    if (!slice_equal(buffer_slice(&events), buffer_slice(&events_again))) abort();
    buffer_free(&events_again);
    buffer_free(&events);
    buffer_free(&written);
    block_writer_free(&second);
    block_writer_free(&first);
    msgpack_zone_destroy(&zone);
    return 0;
}
