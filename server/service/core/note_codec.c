#include "server/service/core/note_codec.h"

#include "proto/base/printable.h"
#include "proto/wire/keys.h"
#include "proto/wire/pack.h"

/* By enum refusal_text. */
static const char *const text_keys[REFUSAL_TEXT_COUNT] = {KEY_CODE,    KEY_REASON, KEY_MESSAGE, KEY_OP,
                                                          KEY_CHANNEL, KEY_FROM,   KEY_TO,      KEY_SOURCE,
                                                          KEY_MODE,    KEY_RULE,   KEY_STEPS};

static const struct occurrence_keys {
    const char *number, *seq, *time_us, *frame;
} latest_keys = {KEY_NUMBER, KEY_SEQ, KEY_TIME_US, KEY_FRAME},
  first_keys = {KEY_ID, KEY_FIRST_SEQ, KEY_FIRST_TIME_US, KEY_FIRST_FRAME};

void note_pack_marker(struct buffer *out, const struct marker *marker) {
    struct map map = map_open(out);
    map_int(map, KEY_ID, marker->id);
    map_int(map, KEY_SEQ, marker->seq);
    map_int(map, KEY_RUN, marker->run);
    map_int(map, KEY_TIME_US, marker->time_us);
    map_slice(map, KEY_TEXT, marker->text);
    map_optional(map, KEY_SOURCE, marker->source);
}

void note_add_line(struct buffer *lines, slice item) {
    printable_add(lines, item);
    buffer_add_char(lines, '\n');
}

void note_pack_lines(struct buffer *out, slice lines) {
    struct items items = items_open(out);
    for (const char *end; lines.len && (end = memchr(lines.ptr, '\n', lines.len));) {
        size_t length = (size_t)(end - lines.ptr);
        pack_slice(items_next(&items), (slice){lines.ptr, length});
        lines = slice_from(lines, length + 1);
    }
}

static void pack_occurrence(struct map map, const struct occurrence_keys *keys,
                            const struct occurrence *occurrence) {
    map_int(map, keys->number, occurrence->number);
    map_int(map, keys->seq, occurrence->seq);
    map_int(map, keys->time_us, occurrence->time_us);
    if (occurrence->has_frame) map_int(map, keys->frame, occurrence->frame);
}

void note_pack_refusal(struct buffer *out, const struct refusal *refusal) {
    const slice *texts = refusal->texts;
    struct map map = map_open(out);
    map_slice(map, KEY_CODE, texts[REFUSAL_CODE]);
    if (texts[REFUSAL_REASON].len) map_slice(map, KEY_REASON, texts[REFUSAL_REASON]);
    map_slice(map, KEY_MESSAGE, texts[REFUSAL_MESSAGE]);
    if (refusal->has_error_code) map_int(map, KEY_ERROR_CODE, refusal->error_code);
    if (texts[REFUSAL_RULE].len) note_pack_lines(map_key(map, KEY_RULE), texts[REFUSAL_RULE]);
    map_int(map, KEY_RUN, refusal->run);
    for (size_t i = REFUSAL_OP; i <= REFUSAL_SOURCE; i++) map_optional(map, text_keys[i], texts[i]);
    pack_occurrence(map, &latest_keys, &refusal->latest);
    map_int(map, KEY_COUNT, refusal->count);
    pack_occurrence(map, &first_keys, &refusal->first);
    if (!texts[REFUSAL_MODE].len) return;
    map_slice(map, KEY_MODE, texts[REFUSAL_MODE]);
    note_pack_lines(map_key(map, KEY_STEPS), texts[REFUSAL_STEPS]);
    if (refusal->has_failed_at) map_int(map, KEY_FAILED_AT, refusal->failed_at);
}

void note_pack_loss(struct buffer *out, const struct refusal_totals *totals) {
    struct map loss = map_open(out);
    map_int(loss, KEY_NUMBER, totals->dropped_number);
    map_int(loss, KEY_SEQ, totals->dropped_seq);
}

static struct occurrence unpack_occurrence(const msgpack_object *map, const struct occurrence_keys *keys) {
    const msgpack_object *frame = object_get(map, keys->frame);
    return (struct occurrence){.number = object_int(object_get(map, keys->number)),
                               .seq = object_int(object_get(map, keys->seq)),
                               .time_us = object_int(object_get(map, keys->time_us)),
                               .frame = object_int(frame),
                               .has_frame = frame != NULL};
}

static void unpack_lines(const msgpack_object *list, struct buffer *lines) {
    for (size_t i = 0; i < object_count(list); i++) note_add_line(lines, object_text(object_at(list, i)));
}

bool note_unpack_refusal(const msgpack_object *object, struct buffer *lines, struct refusal *refusal) {
    const msgpack_object *error_code = object_get(object, KEY_ERROR_CODE);
    const msgpack_object *failed_at = object_get(object, KEY_FAILED_AT);
    *refusal = (struct refusal){.first = unpack_occurrence(object, &first_keys),
                                .latest = unpack_occurrence(object, &latest_keys),
                                .count = object_int(object_get(object, KEY_COUNT)),
                                .run = object_int(object_get(object, KEY_RUN)),
                                .error_code = object_int(error_code),
                                .has_error_code = error_code != NULL,
                                .failed_at = object_int(failed_at),
                                .has_failed_at = failed_at != NULL};
    for (size_t i = 0; i < REFUSAL_RULE; i++)
        refusal->texts[i] = object_text(object_get(object, text_keys[i]));
    refusal->is_redundant = slice_is(refusal->texts[REFUSAL_CODE], code_words[CODE_REDUNDANT_STATE]);
    buffer_clear(lines);
    unpack_lines(object_get(object, KEY_RULE), lines);
    size_t rule_size = lines->len;
    unpack_lines(object_get(object, KEY_STEPS), lines);
    refusal->texts[REFUSAL_RULE] = (slice){lines->data, rule_size};
    refusal->texts[REFUSAL_STEPS] = slice_from(buffer_slice(lines), rule_size);
    return !lines->failed;
}
