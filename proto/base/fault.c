#include "proto/base/fault.h"

#include "proto/base/utf8.h"
#include <stdio.h>

void fault_vformat(struct fault *fault, const char *format, va_list arguments) {
    struct fault next; /* an argument may be the old message */
    vsnprintf(next.message, sizeof next.message, format, arguments);
    slice text = slice_of(next.message);
    size_t at = utf8_valid_length(text);
    while (at < text.len) {
        next.message[at] = '?';
        at += utf8_valid_length(slice_from(text, at));
    }
    memcpy(fault->message, text.ptr, text.len + 1);
}

void fault_format(struct fault *fault, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fault_vformat(fault, format, arguments);
    va_end(arguments);
}
