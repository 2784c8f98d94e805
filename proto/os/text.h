/* The work on text that C leaves to the system. */
#ifndef PROTO_OS_TEXT_H
#define PROTO_OS_TEXT_H

#include "proto/base/buffer.h"

/* Adds UTF-16 that starts with a byte-order mark, as UTF-8. False if it stopped at something that does not
 * convert. */
bool text_add_utf16(struct buffer *out, slice bytes);

/* As strtod, whatever the program's locale. False unless it takes the whole text. */
bool text_to_double(const char *text, double *value);

#endif
