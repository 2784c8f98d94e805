#include "server/store/json_row.h"

#include "proto/base/name.h"
#include "proto/base/utf8.h"
#include "proto/os/text.h"
#include <stdlib.h>

static bool take_code_unit(slice *text, uint32_t *unit) {
    char digits[5] = "";
    if (!row_take(text, 'u') || text->len < 4) return false;
    memcpy(digits, text->ptr, 4);
    *text = slice_from(*text, 4);
    *unit = (uint32_t)strtoul(digits, NULL, 16);
    return strspn(digits, "0123456789abcdefABCDEF") == 4;
}

static bool take_escape(slice *text, struct buffer *out) {
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    for (size_t i = 0; letters[i]; i++) {
        if (!row_take(text, letters[i])) continue;
        buffer_add_char(out, meanings[i]);
        return true;
    }
    uint32_t point, low;
    if (!take_code_unit(text, &point)) return false;
    if (point >> 10 == 0xd800 >> 10) {
        if (!row_take(text, '\\') || !take_code_unit(text, &low) || low >> 10 != 0xdc00 >> 10) return false;
        point = 0x10000 + ((point & 0x3ff) << 10 | (low & 0x3ff));
    }
    char bytes[UTF8_LONGEST];
    buffer_add(out, bytes, utf8_encode(point, bytes));
    return true;
}

bool row_take_string(slice *text, struct buffer *out) {
    if (!row_take(text, '"')) return false;
    for (;;) {
        size_t plain = 0;
        while (plain < text->len && text->ptr[plain] != '"' && text->ptr[plain] != '\\') plain++;
        buffer_add(out, text->ptr, plain);
        *text = slice_from(*text, plain);
        if (row_take(text, '"')) return true;
        if (!row_take(text, '\\') || !take_escape(text, out)) return false;
    }
}

bool row_take_datum_number(slice *text, struct datum *datum) {
    slice digits = {text->ptr, 0};
    while (digits.len < text->len && text->ptr[digits.len] != ',' && text->ptr[digits.len] != '}')
        digits.len++;
    *text = slice_from(*text, digits.len);
    datum->type = DATUM_INT;
    if (slice_to_int(digits, &datum->whole)) return true;
    struct name copy;
    datum->type = DATUM_FLOAT;
    return digits.len && name_set(&copy, digits) && text_to_double(copy.text, &datum->real);
}

static bool take_datum(slice *text, struct buffer *texts, struct datum *datum) {
    buffer_clear(texts);
    if (!row_take_string(text, texts) || !row_take(text, ':')) return false;
    size_t key_len = texts->len;
    *datum = (struct datum){.type = DATUM_BOOL};
    if (slice_begins(*text, "\"")) {
        datum->type = DATUM_TEXT;
        if (!row_take_string(text, texts)) return false;
    } else if (row_take_word(text, "true")) {
        datum->whole = 1;
    } else if (!row_take_word(text, "false") && !row_take_datum_number(text, datum)) {
        return false;
    }
    datum->key = (slice){texts->data, key_len};
    datum->text = slice_from(buffer_slice(texts), key_len);
    return true;
}

const char *row_take_data(slice *text, struct blobs *blobs, slice *data) {
    *data = NO_SLICE;
    if (!row_take(text, '{')) return "is no map";
    buffer_clear(&blobs->data);
    for (bool is_first = true; !row_take(text, '}'); is_first = false) {
        struct datum datum;
        if ((!is_first && !row_take(text, ',')) || !take_datum(text, &blobs->texts, &datum))
            return "has a value that is no text, number or boolean";
        if (blobs->texts.failed) blobs->data.failed = true;
        const char *problem = data_add(&blobs->data, &datum);
        if (problem) return problem;
    }
    *data = blobs_take(blobs, &blobs->data);
    return NULL;
}
