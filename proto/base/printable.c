#include "proto/base/printable.h"

#include "proto/base/fault.h"
#include "proto/base/utf8.h"

static bool reorders_text(uint32_t point) {
    return (point >= 0x2028 && point <= 0x202e) || (point >= 0x2066 && point <= 0x2069);
}

void printable_add(struct buffer *out, slice text) {
    while (text.len) {
        uint32_t point;
        size_t length = utf8_decode(text, &point);
        if (!length || utf8_is_control(point))
            buffer_printf(out, "\\x%02x", (unsigned)point);
        else if (reorders_text(point))
            buffer_printf(out, "\\u%04x", (unsigned)point);
        else
            buffer_add(out, text.ptr, length);
        text = slice_from(text, length ? length : 1);
    }
}

const char *printable_vformat(struct buffer *out, const char *format, va_list arguments) {
    struct fault text;
    fault_vformat(&text, format, arguments);
    printable_add(out, slice_of(text.message));
    return buffer_text(out);
}
