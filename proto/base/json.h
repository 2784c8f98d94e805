/* JSON strings. */
#ifndef PROTO_BASE_JSON_H
#define PROTO_BASE_JSON_H

#include "proto/base/buffer.h"

/* Writes the text in quotes. Control characters are escaped, and bytes that are not UTF-8 become U+FFFD. */
void json_add_string(struct buffer *out, slice text);

#endif
