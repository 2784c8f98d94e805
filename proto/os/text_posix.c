#include "proto/os/text.h"

#include "proto/base/utf8.h"
#include <locale.h>
#include <stdlib.h>
#if __has_include(<xlocale.h>)
#include <xlocale.h>
#endif

#define ORDER_MARK 0xfeff
#define FIRST_HALF 0xd800
#define SECOND_HALF 0xdc00
#define HALF_BITS 10

static bool take_unit(slice *bytes, bool is_big_endian, uint32_t *unit) {
    if (bytes->len < 2) return false;
    uint32_t first = (unsigned char)bytes->ptr[0], second = (unsigned char)bytes->ptr[1];
    *unit = is_big_endian ? first << 8 | second : second << 8 | first;
    *bytes = slice_from(*bytes, 2);
    return true;
}

static bool is_half(uint32_t unit, uint32_t which) {
    return unit >> HALF_BITS == which >> HALF_BITS;
}

static bool take_point(slice *bytes, bool is_big_endian, uint32_t *point) {
    if (!take_unit(bytes, is_big_endian, point) || is_half(*point, SECOND_HALF)) return false;
    if (!is_half(*point, FIRST_HALF)) return true;
    uint32_t second;
    if (!take_unit(bytes, is_big_endian, &second) || !is_half(second, SECOND_HALF)) return false;
    *point = 0x10000 + ((*point - FIRST_HALF) << HALF_BITS) + (second - SECOND_HALF);
    return true;
}

/* Not through iconv: on macOS that is a library of its own, and glibc's needs modules that a small system
 * lacks. */
bool text_add_utf16(struct buffer *out, slice bytes) {
    uint32_t point;
    if (!take_unit(&bytes, true, &point)) return false;
    bool is_big_endian = point == ORDER_MARK;
    while (bytes.len) {
        if (!take_point(&bytes, is_big_endian, &point)) return false;
        char encoded[UTF8_LONGEST];
        buffer_add(out, encoded, utf8_encode(point, encoded));
    }
    return !out->failed;
}

bool text_to_double(const char *text, double *value) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain) return false;
    char *end;
    *value = strtod_l(text, &end, plain);
    freelocale(plain);
    return end != text && !*end;
}
