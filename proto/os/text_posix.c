#include "proto/os/text.h"

#include <fnmatch.h>
#include <iconv.h>
#include <locale.h>
#include <stdlib.h>

bool text_add_utf16(struct buffer *out, slice bytes) {
    size_t room = bytes.len * 2;
    if (!buffer_reserve(out, room)) return false;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1) return false;
    char *from = (char *)bytes.ptr, *to = out->data + out->len;
    iconv(converter, &from, &bytes.len, &to, &room);
    iconv_close(converter);
    out->len = (size_t)(to - out->data);
    return bytes.len == 0;
}

bool text_to_double(const char *text, double *value) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain) return false;
    char *end;
    *value = strtod_l(text, &end, plain);
    freelocale(plain);
    return end != text && !*end;
}

bool text_matches(const char *pattern, const char *text) {
    return fnmatch(pattern, text, 0) == 0;
}
