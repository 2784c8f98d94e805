/* JSON strings and numbers. */
#ifndef PROTO_BASE_JSON_H
#define PROTO_BASE_JSON_H

#include "proto/base/buffer.h"

/* Writes the text in quotes. Control characters are escaped, and bytes that are not UTF-8 become U+FFFD. */
void json_add_string(struct buffer *out, slice text);

/* With as many digits as read back exactly, whatever the locale. One that is not finite becomes null. */
void json_add_number(struct buffer *out, double number);

#endif
