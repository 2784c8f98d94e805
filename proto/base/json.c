#include "proto/base/json.h"

#include "proto/base/number.h"
#include "proto/base/utf8.h"
#include <stdio.h>
#include <stdlib.h>

void json_add_string(struct buffer *out, slice text) {
    buffer_add_char(out, '"');
    while (text.len) {
        uint32_t point;
        size_t length = utf8_decode(text, &point);
        if (!length) {
            buffer_add_text(out, "\xef\xbf\xbd");
            length = 1;
        } else if (utf8_is_control(point)) {
            buffer_printf(out, "\\u%04x", (unsigned)point);
        } else {
            if (point == '"' || point == '\\') buffer_add_char(out, '\\');
            buffer_add(out, text.ptr, length);
        }
        text = slice_from(text, length);
    }
    buffer_add_char(out, '"');
}

void json_add_number(struct buffer *out, double number) {
    if (!number_is_finite(number)) {
        buffer_add_text(out, "null");
        return;
    }
    char text[40];
    snprintf(text, sizeof text, "%.15g", number);
    if (strtod(text, NULL) != number) snprintf(text, sizeof text, "%.17g", number);
    char *comma = strchr(text, ',');
    if (comma) *comma = '.';
    buffer_add_text(out, text);
}
