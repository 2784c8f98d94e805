#include "server/store/block.h"

#include "proto/base/json.h"
#include "proto/base/limits.h"
#include "proto/base/utf8.h"
#include "server/store/json_row.h"

#define MOST_SURE_DIGITS 18 /* no number of so many overflows */

enum {
    AT_TIME,
    AT_CHANNEL,
    AT_KIND,
    AT_FROM,
    AT_TO,
    AT_SOURCE,
    AT_FRAME,
    AT_BATCH,
    AT_REPLAYED,
    AT_VIA,
    EVENT_FIELDS
};

static inline char *write_field(char *at, int64_t value) {
    *at = ',';
    return row_write_number(at + 1, value);
}

static char *write_optional(char *at, bool is_there, int64_t value) {
    if (is_there) return write_field(at, value);
    memcpy(at, ",null", sizeof ",null");
    return at + strlen(",null");
}

/* How many of its fields are written, as trailing nulls are left out. Details follow all of them. */
static int fields_of(const struct record *record) {
    if (record->via || record->has_details) return EVENT_FIELDS;
    if (record->replayed) return AT_REPLAYED + 1;
    if (record->batch) return AT_BATCH + 1;
    return record->has_frame ? AT_FRAME + 1 : AT_FRAME;
}

static void add_event(struct buffer *out, char before, const struct block *block, const struct record *record,
                      int64_t source) {
    if (!buffer_reserve(out, EVENT_FIELDS * (ROW_LONGEST_NUMBER + 1) + 2)) return;
    char *at = out->data + out->len;
    int fields = fields_of(record);
    *at++ = before;
    *at++ = '[';
    at = row_write_number(at, record->time_us - block->records[0].time_us);
    at = write_field(at, record->channel);
    at = write_field(at, record->kind);
    at = write_field(at, record->from);
    at = write_field(at, record->to);
    at = write_field(at, source);
    if (fields > AT_FRAME) at = write_optional(at, record->has_frame, record->frame);
    if (fields > AT_BATCH) at = write_optional(at, record->batch != 0, record->seq - record->batch);
    if (fields > AT_REPLAYED) at = write_field(at, record->replayed);
    if (fields > AT_VIA) at = write_field(at, record->via);
    *at++ = record->has_details ? ',' : ']';
    out->len = (size_t)(at - out->data);
    if (!record->has_details) return;
    struct event_details details;
    details_from_pool(block->pool + record->details_at, &details);
    details_add_json(out, &details);
    buffer_add_char(out, ']');
}

static inline bool is_digit(char c) {
    return (unsigned char)(c - '0') < 10;
}

/* Returns the end of the digits. */
static inline const char *read_digits(const char *at, int64_t *value) {
    uint64_t sum = 0;
    for (; is_digit(*at); at++) sum = sum * 10 + (unsigned char)(*at - '0');
    *value = (int64_t)sum;
    return at;
}

/* Up to `count` of them, without the closing bracket. Absent fields become 0. Returns the bits of those
 * present, or 0 if the text is no such array. Reading history spends more time here than anywhere, so the
 * bracket that ends the whole text stands in for a check of the length at each byte. */
static inline uint32_t take_numbers(slice *text, int64_t *fields, size_t count) {
    if (!text->len || text->ptr[0] != '[' || text->ptr[text->len - 1] != ']') return 0;
    const char *at = text->ptr, *end = text->ptr + text->len;
    uint32_t absent = 0;
    size_t taken = 0;
    memset(fields, 0, count * sizeof *fields);
    do {
        const char *start = at + 1;
        at = read_digits(start, &fields[taken]);
        if (at == start || at - start > MOST_SURE_DIGITS) {
            slice rest = {start, (size_t)(end - start)};
            if (row_take_word(&rest, "null"))
                absent |= 1U << taken;
            else if (!row_take_number(&rest, &fields[taken]))
                return 0;
            at = rest.ptr;
        }
    } while (++taken < count && *at == ',');
    *text = (slice){at, (size_t)(end - at)};
    return ((1U << taken) - 1) & ~absent;
}

struct dictionary {
    size_t count;
    slice words[BLOCK_EVENTS];
};

static int64_t index_of(struct dictionary *dictionary, slice source, struct buffer *out) {
    for (size_t i = dictionary->count; i-- > 0;)
        if (slice_equal(dictionary->words[i], source)) return (int64_t)i;
    buffer_add_char(out, dictionary->count ? ',' : '[');
    json_add_string(out, source);
    dictionary->words[dictionary->count] = source;
    return (int64_t)dictionary->count++;
}

static bool shares_source(const struct record *one, const struct record *other) {
    return one->source_at == other->source_at && one->source_len == other->source_len;
}

void block_encode(const struct block *block, struct buffer *sources, struct buffer *events) {
    struct dictionary dictionary;
    dictionary.count = 0;
    int64_t source = 0;
    for (size_t i = 0; i < block->count; i++) {
        const struct record *record = &block->records[i];
        if (!i || !shares_source(record, record - 1))
            source = index_of(&dictionary, block_source(block, record), sources);
        add_event(events, i ? ',' : '[', block, record, source);
    }
    buffer_add_char(sources, ']');
    buffer_add_char(events, ']');
}

/* Fills `ends` with where each source ends in the pool, after a leading 0. Returns how many, or 0. */
static size_t take_sources(slice *text, struct buffer *pool, uint32_t *ends) {
    size_t count = 0;
    ends[0] = 0;
    buffer_clear(pool);
    while (count < BLOCK_EVENTS && row_take(text, count ? ',' : '[')) {
        if (!row_take_string(text, pool)) return 0;
        slice source = slice_from(buffer_slice(pool), ends[count]);
        if (source.len > LIMIT_NAME || !utf8_is_text(source)) return 0;
        ends[++count] = (uint32_t)pool->len;
    }
    return row_take(text, ']') && !pool->failed ? count : 0;
}

static bool take_details(slice *text, struct block_memory *memory, struct record *record) {
    struct event_details details;
    blobs_clear(&memory->blobs);
    if (!details_take_json(text, &memory->blobs, &details) || memory->blobs.kept.failed) return false;
    record->has_details = true;
    record->details_at = (uint32_t)memory->pool.len;
    details_add_to_pool(&memory->pool, &details);
    return !memory->pool.failed;
}

static bool take_events(slice *text, const struct block_row *row, const uint32_t *ends, size_t source_count,
                        struct block *block, struct block_memory *memory) {
    block->count = 0;
    if (!row_in_range(row->seq, STORE_MAX_NUMBER) || !row_in_range(row->run, STORE_MAX_NUMBER) ||
        row->time_us >= STORE_MAX_NUMBER)
        return false;
    for (; block->count < BLOCK_EVENTS && row_take(text, block->count ? ',' : '['); block->count++) {
        int64_t fields[EVENT_FIELDS], seq = row->seq + (int64_t)block->count;
        uint32_t present = take_numbers(text, fields, EVENT_FIELDS);
        if (!present || !row_in_range(fields[AT_TIME], STORE_MAX_NUMBER) ||
            !row_in_range(fields[AT_CHANNEL], CHANNEL_COUNT) || !row_in_range(fields[AT_KIND], KIND_COUNT) ||
            !row_in_range(fields[AT_SOURCE], (int64_t)source_count) ||
            !row_in_range(fields[AT_BATCH], LIMIT_MOVE_EVENTS) || !row_in_range(fields[AT_VIA], VIA_COUNT))
            return false;
        const uint32_t *source = &ends[fields[AT_SOURCE]];
        block->records[block->count] = (struct record){
            .seq = seq,
            .run = row->run,
            .time_us = row_time(row->time_us + fields[AT_TIME]),
            .from = fields[AT_FROM],
            .to = fields[AT_TO],
            .frame = fields[AT_FRAME],
            .batch = present >> AT_BATCH & 1 ? seq - fields[AT_BATCH] : 0,
            .source_at = source[0],
            .source_len = (uint8_t)(source[1] - source[0]),
            .channel = (uint8_t)fields[AT_CHANNEL],
            .kind = (uint8_t)fields[AT_KIND],
            .via = (uint8_t)fields[AT_VIA],
            .has_frame = present >> AT_FRAME & 1,
            .replayed = fields[AT_REPLAYED] != 0,
        };
        if (row_take(text, ',') && !take_details(text, memory, &block->records[block->count])) return false;
        if (!row_take(text, ']')) return false;
    }
    block->pool = memory->pool.data;
    return block->count && row_take(text, ']');
}

bool block_decode(const struct block_row *row, struct block *block, struct block_memory *memory) {
    uint32_t ends[BLOCK_EVENTS + 1];
    slice sources = row->sources, events = row->events;
    size_t source_count = take_sources(&sources, &memory->pool, ends);
    return take_events(&events, row, ends, source_count, block, memory);
}

void block_add_to_journal(struct buffer *row, int64_t instance, const struct block *block,
                          struct buffer *scratch) {
    const struct record *first = block->records;
    if (row->len) row->data[row->len - 1] = ',';
    buffer_add_text(row, row->len ? "[" : "[[");
    const int64_t head[] = {instance, first->seq, first->run, first->time_us};
    for (size_t i = 0; i < COUNT_OF(head); i++) {
        buffer_add_char(row, i ? ',' : '[');
        row_add_number(row, head[i]);
    }
    buffer_add_text(row, "],");
    buffer_clear(scratch);
    block_encode(block, row, scratch);
    buffer_add_char(row, ',');
    buffer_add_slice(row, buffer_slice(scratch));
    buffer_add_text(row, "]]");
    row->failed |= scratch->failed;
}

bool block_take_from_journal(slice *rest, int64_t *instance, struct block *block,
                             struct block_memory *memory) {
    uint32_t ends[BLOCK_EVENTS + 1];
    int64_t head[4];
    if (!(row_take(rest, '[') || row_take(rest, ',')) || !row_take(rest, '[') ||
        !take_numbers(rest, head, 4) || !row_take_word(rest, "],"))
        return false;
    size_t source_count = take_sources(rest, &memory->pool, ends);
    *instance = head[0];
    if (!row_take(rest, ',') ||
        !take_events(rest, &(struct block_row){.seq = head[1], .run = head[2], .time_us = head[3]}, ends,
                     source_count, block, memory) ||
        !row_take(rest, ']'))
        return false;
    return row_take(rest, ']') ? rest->len == 0 : rest->len > 0;
}
