/* Checking and cutting UTF-8. */
#ifndef PROTO_BASE_UTF8_H
#define PROTO_BASE_UTF8_H

#include "proto/base/slice.h"

/* Decodes the first character of a text that is not empty. Returns its length, or 0 if it is invalid. */
size_t utf8_decode(slice text, uint32_t *point);

#define UTF8_LONGEST 4

/* Returns its length. */
size_t utf8_encode(uint32_t point, char bytes[UTF8_LONGEST]);

/* The length of the longest valid start of the text. */
size_t utf8_valid_length(slice text);

/* Valid UTF-8 with no NUL: safe to hand on as a C string. */
bool utf8_is_text(slice text);

/* At most `limit` bytes, cut between characters. */
slice utf8_cut(slice text, size_t limit);

/* Copies as many whole characters as fit, and a NUL. */
void utf8_copy(char *to, size_t size, slice text);

static inline bool utf8_is_control(uint32_t point) {
    return point < 0x20 || (point >= 0x7f && point < 0xa0);
}

#endif
