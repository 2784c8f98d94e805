#include "proto/base/utf8.h"

#include <assert.h>

size_t utf8_decode(slice text, uint32_t *point) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    assert(text.len > 0);
    const unsigned char *bytes = (const unsigned char *)text.ptr;
    *point = bytes[0];
    if (bytes[0] < 0x80) return 1;
    size_t length = 2;
    if (bytes[0] >= 0xe0) length = 3;
    if (bytes[0] >= 0xf0) length = 4;
    if (bytes[0] < 0xc0 || bytes[0] > 0xf4 || length > text.len) return 0;
    uint32_t value = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80) return 0;
        value = value << 6 | (bytes[i] & 0x3fU);
    }
    if (value < least[length] || value > 0x10ffff || (value >= 0xd800 && value < 0xe000)) return 0;
    *point = value;
    return length;
}

size_t utf8_valid_length(slice text) {
    size_t at = 0;
    while (at < text.len) {
        if ((unsigned char)text.ptr[at] < 0x80) {
            at++;
            continue;
        }
        uint32_t point;
        size_t length = utf8_decode(slice_from(text, at), &point);
        if (!length) break;
        at += length;
    }
    return at;
}

bool utf8_is_text(slice text) {
    return !text.len || (utf8_valid_length(text) == text.len && !memchr(text.ptr, 0, text.len));
}

slice utf8_cut(slice text, size_t limit) {
    if (text.len <= limit) return text;
    while (limit && ((unsigned char)text.ptr[limit] & 0xc0) == 0x80) limit--;
    return (slice){text.ptr, limit};
}

void utf8_copy(char *to, size_t size, slice text) {
    assert(size > 0);
    text = utf8_cut(text, size - 1);
    if (text.len) memmove(to, text.ptr, text.len);
    to[text.len] = '\0';
}

size_t utf8_encode(uint32_t point, char bytes[UTF8_LONGEST]) {
    static const uint32_t ends[] = {0x80, 0x800, 0x10000};
    static const unsigned char leads[] = {0, 0xc0, 0xe0, 0xf0};
    size_t more = 0;
    while (more < UTF8_LONGEST - 1 && point >= ends[more]) more++;
    for (size_t i = more; i > 0; i--, point >>= 6) bytes[i] = (char)(0x80 | (point & 0x3f));
    bytes[0] = (char)(leads[more] | point);
    return more + 1;
}
