/* An entry is its type in a byte, its key, and then a text or eight bytes. Each text ends in NUL. */
#include "proto/model/data.h"

#include "proto/base/json.h"
#include "proto/base/number.h"
#include "proto/base/utf8.h"
#include <inttypes.h>

/* What an entry counts towards the limit. */
static size_t weight_of(const struct datum *datum) {
    if (datum->type == DATUM_TEXT) return datum->key.len + datum->text.len;
    return datum->key.len + sizeof(int64_t);
}

static const char *check_datum(slice data, const struct datum *datum) {
    size_t count = 1, weight = weight_of(datum);
    for (struct datum earlier; data_next(&data, &earlier); count++) {
        if (slice_equal(earlier.key, datum->key)) return "has a key twice";
        weight += weight_of(&earlier);
    }
    if (count > LIMIT_DATA_VALUES) return "has more than the limit of 16 values";
    if (weight > LIMIT_DATA_BYTES) return "is larger than the limit of 1 KiB";
    if (!utf8_is_text(datum->key)) return "has a key that is not UTF-8 without NUL";
    if (datum->type == DATUM_TEXT && !utf8_is_text(datum->text))
        return "has a text that is not UTF-8 without NUL";
    if (datum->type == DATUM_FLOAT && !number_is_finite(datum->real))
        return "has a number that is not finite";
    return NULL;
}

static void add_text(struct buffer *data, slice text) {
    buffer_add_slice(data, text);
    buffer_add_char(data, '\0');
}

static bool is_whole(double number) {
    return number >= -0x1p53 && number <= 0x1p53 && (double)(int64_t)number == number;
}

const char *data_add(struct buffer *data, const struct datum *given) {
    if (data->failed) return NULL;
    const char *problem = check_datum(buffer_slice(data), given);
    if (problem) return problem;
    struct datum datum = *given;
    if (datum.type == DATUM_FLOAT && is_whole(datum.real)) {
        datum.type = DATUM_INT;
        datum.whole = (int64_t)datum.real;
    }
    buffer_add_char(data, (char)datum.type);
    add_text(data, datum.key);
    if (datum.type == DATUM_TEXT)
        add_text(data, datum.text);
    else if (datum.type == DATUM_FLOAT)
        buffer_add(data, &datum.real, sizeof datum.real);
    else
        buffer_add(data, &datum.whole, sizeof datum.whole);
    return NULL;
}

static slice take_text(slice *rest) {
    slice text = slice_of(rest->ptr);
    *rest = slice_from(*rest, text.len + 1);
    return text;
}

static void take_bytes(slice *rest, void *value, size_t size) {
    memcpy(value, rest->ptr, size);
    *rest = slice_from(*rest, size);
}

bool data_next(slice *rest, struct datum *datum) {
    if (!rest->len) return false;
    *datum = (struct datum){.type = (enum datum_type)rest->ptr[0]};
    *rest = slice_from(*rest, 1);
    datum->key = take_text(rest);
    if (datum->type == DATUM_TEXT)
        datum->text = take_text(rest);
    else if (datum->type == DATUM_FLOAT)
        take_bytes(rest, &datum->real, sizeof datum->real);
    else
        take_bytes(rest, &datum->whole, sizeof datum->whole);
    return true;
}

bool data_find(slice data, slice key, struct datum *datum) {
    while (data_next(&data, datum))
        if (slice_equal(datum->key, key)) return true;
    return false;
}

size_t data_count(slice data) {
    size_t count = 0;
    for (struct datum datum; data_next(&data, &datum);) count++;
    return count;
}

static void add_json_value(struct buffer *out, const struct datum *datum) {
    size_t start = out->len;
    switch (datum->type) {
    case DATUM_TEXT: json_add_string(out, datum->text); break;
    case DATUM_INT: buffer_printf(out, "%" PRId64, datum->whole); break;
    case DATUM_BOOL: buffer_add_text(out, datum->whole ? "true" : "false"); break;
    case DATUM_FLOAT:
        json_add_number(out, datum->real);
        if (!out->failed && !strpbrk(buffer_text(out) + start, ".e")) buffer_add_text(out, ".0");
        break;
    }
}

void data_add_json(struct buffer *out, slice data) {
    buffer_add_char(out, '{');
    for (struct datum datum; data_next(&data, &datum);) {
        json_add_string(out, datum.key);
        buffer_add_char(out, ':');
        add_json_value(out, &datum);
        if (data.len) buffer_add_char(out, ',');
    }
    buffer_add_char(out, '}');
}
