#include "proto/wire/block_writer.h"

#include "proto/wire/event_block.h"
#include "proto/wire/event_codec.h"
#include "proto/wire/keys.h"
#include <assert.h>

/* Bounds on what an event adds beside its details, and on what else a frame holds: the keys, and the texts
 * of an event that found no room. */
#define MOST_NUMBER_BYTES ((size_t)13 * 10)
#define MOST_TEXT_BYTES ((size_t)5 * (LIMIT_NAME + 2))
#define ENVELOPE_BYTES (MOST_TEXT_BYTES + 256)

struct item {
    slice bytes;
    size_t number; /* counted from 1 */
};

static const struct item no_item;

static const struct item *remember(struct block_writer *writer, struct block_list *list, slice bytes) {
    struct item *item = arena_alloc(&writer->arena, sizeof *item);
    if (item) *item = (struct item){arena_copy(&writer->arena, bytes), list->index.count + 1};
    if (item && item->bytes.len && table_put(&list->index, item->bytes, item)) return item;
    writer->failed = true;
    return &no_item;
}

static const struct item *text_item(struct block_writer *writer, slice text) {
    assert(text.len <= LIMIT_NAME);
    if (!text.len) return &no_item;
    const struct item *item = table_find(&writer->texts.index, text);
    if (item) return item;
    pack_slice(&writer->texts.packed, text);
    return remember(writer, &writer->texts, text);
}

static const struct item *details_item(struct block_writer *writer, slice packed) {
    const struct item *item = table_find(&writer->details.index, packed);
    if (item) return item;
    buffer_add_slice(&writer->details.packed, packed);
    return remember(writer, &writer->details, packed);
}

/* Each returns the end of what it wrote. */
static inline char *put_number(char *at, uint64_t number) {
    for (; number >= BLOCK_MORE_BYTES; number >>= 7) *at++ = (char)(number | BLOCK_MORE_BYTES);
    *at = (char)number;
    return at + 1;
}

/* Differences of 0, -1, 1, -2 and so on are written as 0, 1, 2, 3. */
static inline char *put_difference(char *at, int64_t from, int64_t to) {
    uint64_t difference = (uint64_t)to - (uint64_t)from;
    bool is_negative = difference > INT64_MAX;
    return put_number(at, is_negative ? ~(difference << 1) : difference << 1);
}

static char *put_kind(struct block_writer *writer, char *at, const struct event *event) {
    const struct item *word = text_item(writer, event_kind_word(event));
    writer->other_kind = word->bytes;
    return put_number(at, word->number);
}

static bool has_same_kind(const struct block_writer *writer, const struct event *event) {
    if (event->kind != writer->kind) return false;
    return event->kind != KIND_OTHER || slice_equal(event->other_kind, writer->other_kind);
}

static unsigned fields_to_give(const struct block_writer *writer, const struct event *event,
                               const struct text_numbers *texts) {
    unsigned fields = 0;
    if (event->has_frame) fields |= BLOCK_FRAME;
    if (event->batch) fields |= BLOCK_BATCH;
    if (texts->source != writer->source) fields |= BLOCK_SOURCE;
    if (!has_same_kind(writer, event)) fields |= BLOCK_KIND;
    if (texts->from != writer->states[event->channel]) fields |= BLOCK_FROM;
    if (event->replayed) fields |= BLOCK_REPLAYED;
    if ((uint64_t)event->seq != (uint64_t)writer->seq + 1) fields |= BLOCK_SEQ;
    if (event->run != writer->run) fields |= BLOCK_RUN;
    if (texts->instance != writer->instance) fields |= BLOCK_INSTANCE;
    return fields;
}

static char *put_event(struct block_writer *writer, char *at, const struct event *event,
                       const struct text_numbers *texts, slice details) {
    unsigned fields = fields_to_give(writer, event, texts);
    if (details.len) fields |= BLOCK_DETAILS;
    at = put_number(at, fields);
    at = put_number(at, (uint64_t)event->channel);
    at = put_number(at, texts->to);
    at = put_difference(at, writer->time_us, event->time_us);
    if (fields & BLOCK_FRAME) at = put_difference(at, writer->frame, event->frame);
    if (fields & BLOCK_BATCH) at = put_difference(at, event->seq, event->batch);
    if (fields & BLOCK_DETAILS) at = put_number(at, details_item(writer, details)->number);
    if (fields & BLOCK_SOURCE) at = put_number(at, texts->source);
    if (fields & BLOCK_KIND) at = put_kind(writer, at, event);
    if (fields & BLOCK_FROM) at = put_number(at, texts->from);
    if (fields & BLOCK_SEQ) at = put_difference(at, writer->seq, event->seq);
    if (fields & BLOCK_RUN) at = put_difference(at, writer->run, event->run);
    if (fields & BLOCK_INSTANCE) at = put_number(at, texts->instance);
    return at;
}

/* Empty if the event has none. */
static slice pack_details(struct block_writer *writer, const struct event *event) {
    if (!event_has_rare_keys(event)) return NO_SLICE;
    buffer_clear(&writer->scratch);
    event_pack_rare_keys(map_open(&writer->scratch), event);
    if (writer->scratch.failed) writer->failed = true;
    return buffer_slice(&writer->scratch);
}

/* Details count each time, so that what a reader makes of a block is bounded too. */
static bool has_room(const struct block_writer *writer, slice details) {
    if (!writer->count) return true;
    size_t bytes = writer->numbers.len + writer->texts.packed.len + writer->details_bytes;
    size_t more = MOST_NUMBER_BYTES + MOST_TEXT_BYTES + details.len;
    return writer->count < LIMIT_PAGE_EVENTS && bytes + more + ENVELOPE_BYTES <= LIMIT_PAGE_BYTES;
}

size_t block_writer_number(struct block_writer *writer, slice text) {
    return text_item(writer, text)->number;
}

bool block_writer_add(struct block_writer *writer, const struct event *event) {
    struct text_numbers texts;
    texts.from = block_writer_number(writer, event->from);
    texts.to = block_writer_number(writer, event->to);
    texts.source = block_writer_number(writer, event->source);
    texts.instance = block_writer_number(writer, event->instance);
    return block_writer_add_numbered(writer, event, &texts);
}

bool block_writer_add_numbered(struct block_writer *writer, const struct event *event,
                               const struct text_numbers *texts) {
    assert(event->channel >= 0 && event->channel < CHANNEL_COUNT);
    struct buffer *numbers = &writer->numbers;
    slice details = pack_details(writer, event);
    if (!has_room(writer, details)) return false;
    if (buffer_reserve(numbers, MOST_NUMBER_BYTES)) {
        const char *end = put_event(writer, numbers->data + numbers->len, event, texts, details);
        numbers->len = (size_t)(end - numbers->data);
    }
    writer->count++;
    writer->details_bytes += details.len;
    writer->instance = texts->instance;
    writer->source = texts->source;
    writer->states[event->channel] = texts->to;
    writer->kind = event->kind;
    writer->seq = event->seq;
    writer->run = event->run;
    writer->time_us = event->time_us;
    if (event->has_frame) writer->frame = event->frame;
    return true;
}

static void pack_list(struct buffer *out, const struct block_list *list) {
    pack_array(out, list->index.count);
    buffer_add_slice(out, buffer_slice(&list->packed));
    if (list->packed.failed) out->failed = true;
}

void block_writer_pack(const struct block_writer *writer, struct buffer *out) {
    struct map block = map_open(out);
    map_int(block, KEY_VERSION, EVENT_BLOCK_VERSION);
    map_size(block, KEY_COUNT, writer->count);
    map_int(block, KEY_LAST_SEQ, writer->seq);
    pack_list(map_key(block, KEY_TEXTS), &writer->texts);
    pack_list(map_key(block, KEY_DETAILS), &writer->details);
    pack_binary(map_key(block, KEY_NUMBERS), buffer_slice(&writer->numbers));
    if (writer->failed || writer->numbers.failed) out->failed = true;
}

static void free_list(struct block_list *list) {
    table_free(&list->index);
    buffer_free(&list->packed);
}

void block_writer_free(struct block_writer *writer) {
    free_list(&writer->texts);
    free_list(&writer->details);
    buffer_free(&writer->numbers);
    buffer_free(&writer->scratch);
    arena_free(&writer->arena);
    *writer = (struct block_writer){0};
}
