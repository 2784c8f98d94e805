/* Users' text on its way to a terminal or a log. */
#ifndef PROTO_BASE_PRINTABLE_H
#define PROTO_BASE_PRINTABLE_H

#include "proto/base/buffer.h"

/* Adds the text with control characters, direction overrides and invalid bytes spelled out as escapes. */
void printable_add(struct buffer *out, slice text);

/* Formats one line, at most a fault's length, and adds it in the same way. Returns the buffer's text. */
const char *printable_vformat(struct buffer *out, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

#endif
