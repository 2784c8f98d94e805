/* The pieces of the compact JSON in which events and states are stored. Each `take` steps over what it read,
 * and is false if the text does not go on so. */
#ifndef STORE_JSON_ROW_H
#define STORE_JSON_ROW_H
#include "proto/model/blobs.h"

#define ROW_LONGEST_NUMBER ((size_t)20)
/* No stored count or time reaches this, so sums of a few cannot overflow even in a damaged file. */
#define STORE_MAX_NUMBER ((int64_t)1 << 60)

/* Returns the end. There must be room for the longest. */
static inline char *row_write_number(char *at, int64_t value) {
    if (value >= 0 && value < 10) { /* most are */
        *at = (char)('0' + value);
        return at + 1;
    }
    if (value >= 10 && value < 100) {
        at[0] = (char)('0' + value / 10);
        at[1] = (char)('0' + value % 10);
        return at + 2;
    }
    uint64_t rest = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
    if (value < 0) *at++ = '-';
    size_t digits = 1;
    for (uint64_t power = 10; digits < 19 && rest >= power; power *= 10) digits++;
    for (size_t i = digits; i-- > 0; rest /= 10) at[i] = (char)('0' + rest % 10);
    return at + digits;
}

static inline void row_add_number(struct buffer *out, int64_t value) {
    if (buffer_reserve(out, ROW_LONGEST_NUMBER))
        out->len = (size_t)(row_write_number(out->data + out->len, value) - out->data);
}

static inline bool row_take(slice *text, char c) {
    if (!text->len || text->ptr[0] != c) return false;
    *text = slice_from(*text, 1);
    return true;
}

static inline bool row_take_word(slice *text, const char *word) {
    if (!slice_begins(*text, word)) return false;
    *text = slice_from(*text, strlen(word));
    return true;
}

/* Adds what a string stands for, which need not be UTF-8. */
bool row_take_string(slice *text, struct buffer *out);

/* An integer or a float that is a value of an object. */
bool row_take_datum_number(slice *text, struct datum *datum);

/* A flat object, with no spaces between its parts. Returns NULL, or what is wrong, worded to follow "it". */
const char *row_take_data(slice *text, struct blobs *blobs, slice *data);

static inline bool row_take_number(slice *text, int64_t *value) {
    bool negative = row_take(text, '-');
    uint64_t sum = 0;
    size_t digits = 0;
    for (; digits < text->len && digits < 19 && text->ptr[digits] >= '0' && text->ptr[digits] <= '9';
         digits++)
        sum = sum * 10 + (uint64_t)(text->ptr[digits] - '0');
    *text = slice_from(*text, digits);
    *value = (int64_t)(negative ? 0 - sum : sum);
    return digits > 0;
}

static inline bool row_in_range(int64_t value, int64_t end) {
    return value >= 0 && value < end;
}

/* Version 0.1.0 stored whatever the clock said, even before 1970. */
static inline int64_t row_time(int64_t time_us) {
    return time_us < 0 ? 1 : time_us;
}

#endif
