#include "proto/wire/block_reader.h"

#include "proto/base/utf8.h"
#include "proto/model/tag.h"
#include "proto/wire/event_block.h"
#include "proto/wire/event_codec.h"
#include "proto/wire/keys.h"

/* A block may also list those of one event that it had no room for. */
#define TEXTS_OF_AN_EVENT 5

/* The items of the two lists are checked and decoded once, however many events name them. Item 0 is none. */
struct text {
    slice text;
    bool can_be_state;
};

struct details {
    const msgpack_object *raw;
    const struct amends *amends;
    enum via via;
    struct event_details details;
};

static const struct text no_text = {{"", 0}, true};

static bool read_texts(struct block_reader *reader, const msgpack_object *list) {
    buffer_add(&reader->texts, &no_text, sizeof no_text);
    for (size_t i = 0; i < object_count(list); i++) {
        slice text = object_text(object_at(list, i));
        if (!text.len || text.len > LIMIT_NAME || !utf8_is_text(text)) return false;
        struct text item = {text, tag_is_normal(text)};
        buffer_add(&reader->texts, &item, sizeof item);
    }
    return true;
}

static bool read_details(struct block_reader *reader, const msgpack_object *list) {
    buffer_add(&reader->details, &(struct details){0}, sizeof(struct details));
    for (size_t i = 0; i < object_count(list); i++) {
        const msgpack_object *map = object_at(list, i);
        struct event event = {.raw = map};
        if (!object_is_map(map) || !event_unpack_rare_keys(&event, &reader->blobs)) return false;
        struct details item = {map, event.amends, event.via, event.details};
        buffer_add(&reader->details, &item, sizeof item);
    }
    return true;
}

static bool is_list_of_at_most(const msgpack_object *list, size_t count) {
    return object_is_array(list) && object_count(list) <= count;
}

static enum block_status read_head(struct block_reader *reader, const msgpack_object *block) {
    int64_t version = object_int(object_get(block, KEY_VERSION));
    if (version > EVENT_BLOCK_VERSION) return BLOCK_TOO_NEW;
    const msgpack_object *stated = object_get(block, KEY_COUNT), *numbers = object_get(block, KEY_NUMBERS),
                         *texts = object_get(block, KEY_TEXTS), *details = object_get(block, KEY_DETAILS);
    if (version < 1 || !object_is_int(stated) || !object_is_text(numbers)) return BLOCK_MALFORMED;
    if (object_int(stated) < 0 || object_int(stated) > LIMIT_PAGE_EVENTS) return BLOCK_MALFORMED;
    size_t count = (size_t)object_int(stated);
    if (!is_list_of_at_most(texts, TEXTS_OF_AN_EVENT * (count + 1)) || !is_list_of_at_most(details, count))
        return BLOCK_MALFORMED;
    reader->numbers = object_text(numbers);
    reader->last_seq = object_int(object_get(block, KEY_LAST_SEQ));
    if (!count && reader->numbers.len) return BLOCK_MALFORMED;
    bool is_sound = read_texts(reader, texts) && read_details(reader, details);
    if (reader->texts.failed || reader->details.failed || reader->blobs.kept.failed) return BLOCK_NO_MEMORY;
    if (!is_sound) return BLOCK_MALFORMED;
    reader->left = count;
    return BLOCK_SOUND;
}

enum block_status block_reader_open(struct block_reader *reader, const msgpack_object *block) {
    *reader =
        (struct block_reader){.texts = reader->texts, .details = reader->details, .blobs = reader->blobs};
    buffer_clear(&reader->texts);
    buffer_clear(&reader->details);
    blobs_clear(&reader->blobs);
    reader->instance = reader->source = no_text.text;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) reader->states[channel] = no_text.text;
    reader->status = read_head(reader, block);
    return reader->status;
}

/* Where the block is malformed, each `take` notes that in the status, and gives something harmless. */
static uint64_t take_long_number(struct block_reader *reader) {
    uint64_t number = 0;
    for (unsigned shift = 0; shift < 64 && reader->numbers.len; shift += 7) {
        uint64_t byte = (unsigned char)reader->numbers.ptr[0];
        reader->numbers = slice_from(reader->numbers, 1);
        if (shift == 63 && byte > 1) break;
        number |= (byte & ~BLOCK_MORE_BYTES) << shift;
        if (byte < BLOCK_MORE_BYTES) return number;
    }
    reader->status = BLOCK_MALFORMED;
    return 0;
}

static inline uint64_t take_number(struct block_reader *reader) {
    slice rest = reader->numbers;
    if (!rest.len || (unsigned char)rest.ptr[0] >= BLOCK_MORE_BYTES) return take_long_number(reader);
    reader->numbers = slice_from(rest, 1);
    return (unsigned char)rest.ptr[0];
}

static inline size_t take_below(struct block_reader *reader, size_t end) {
    uint64_t number = take_number(reader);
    if (number < end) return (size_t)number;
    reader->status = BLOCK_MALFORMED;
    return 0;
}

/* Adds a difference to `from`. */
static inline int64_t take_difference(struct block_reader *reader, int64_t from) {
    uint64_t number = take_number(reader);
    uint64_t difference = number & 1 ? ~(number >> 1) : number >> 1;
    return (int64_t)((uint64_t)from + difference);
}

static inline const struct text *take_text(struct block_reader *reader) {
    size_t index = take_below(reader, BUFFER_COUNT(&reader->texts, struct text));
    return &BUFFER_ITEMS(&reader->texts, struct text)[index];
}

static inline slice take_state(struct block_reader *reader) {
    const struct text *item = take_text(reader);
    if (!item->can_be_state) reader->status = BLOCK_MALFORMED;
    return item->text;
}

static void take_kind(struct block_reader *reader) {
    slice word = take_text(reader)->text;
    int kind = word_index(kind_words, word);
    reader->kind = kind < 0 ? KIND_OTHER : (enum kind)kind;
    reader->other_kind = kind < 0 ? word : NO_SLICE;
}

static void take_event(struct block_reader *reader, struct event *event) {
    size_t fields = take_below(reader, BLOCK_ALL_FIELDS + 1), channel = take_below(reader, CHANNEL_COUNT);
    const struct details *details = BUFFER_ITEMS(&reader->details, struct details);
    slice from = reader->states[channel];
    int64_t to_batch = 0;
    reader->states[channel] = take_state(reader);
    reader->time_us = take_difference(reader, reader->time_us);
    if (fields & BLOCK_FRAME) reader->frame = take_difference(reader, reader->frame);
    if (fields & BLOCK_BATCH) to_batch = take_difference(reader, 0);
    if (fields & BLOCK_DETAILS) details += take_below(reader, BUFFER_COUNT(&reader->details, struct details));
    if (fields & BLOCK_SOURCE) reader->source = take_text(reader)->text;
    if (fields & BLOCK_KIND) take_kind(reader);
    if (fields & BLOCK_FROM) from = take_state(reader);
    reader->seq = fields & BLOCK_SEQ ? take_difference(reader, reader->seq) : reader->seq + 1;
    if (fields & BLOCK_RUN) reader->run = take_difference(reader, reader->run);
    if (fields & BLOCK_INSTANCE) reader->instance = take_text(reader)->text;
    *event = (struct event){
        .instance = reader->instance,
        .from = from,
        .to = reader->states[channel],
        .source = reader->source,
        .other_kind = reader->other_kind,
        .raw = details->raw,
        .seq = reader->seq,
        .run = reader->run,
        .time_us = reader->time_us,
        .frame = fields & BLOCK_FRAME ? reader->frame : 0,
        .batch = fields & BLOCK_BATCH ? (int64_t)((uint64_t)reader->seq + (uint64_t)to_batch) : 0,
        .amends = details->amends,
        .channel = (int)channel,
        .kind = reader->kind,
        .via = details->via,
        .has_frame = fields & BLOCK_FRAME,
        .replayed = fields & BLOCK_REPLAYED,
        .details = details->details,
    };
}

bool block_reader_next(struct block_reader *reader, struct event *event) {
    if (!reader->left) return false;
    take_event(reader, event);
    reader->left--;
    bool is_in_range = reader->seq >= 0 && reader->seq < INT64_MAX && event_time_fits(reader->time_us);
    bool ends_wrongly = !reader->left && (reader->numbers.len || reader->seq != reader->last_seq);
    if (!is_in_range || ends_wrongly) reader->status = BLOCK_MALFORMED;
    if (reader->status == BLOCK_SOUND) return true;
    reader->left = 0;
    return false;
}

void block_reader_free(struct block_reader *reader) {
    buffer_free(&reader->texts);
    buffer_free(&reader->details);
    blobs_free(&reader->blobs);
    *reader = (struct block_reader){0};
}
