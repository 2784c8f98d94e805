#include "tests/support/blocks.h"

#include "proto/wire/block_reader.h"
#include "proto/wire/event_codec.h"

doc events_of_block(doc block) {
    struct block_reader reader = {0};
    struct buffer packed = {0};
    struct items items = items_open(&packed);
    block_reader_open(&reader, block);
    for (struct event event; block_reader_next(&reader, &event);) event_pack(items_next(&items), &event);
    assert_int_equal(reader.status, BLOCK_SOUND);
    doc events = decode(buffer_slice(&packed));
    buffer_free(&packed);
    block_reader_free(&reader);
    return events;
}
