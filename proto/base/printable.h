/* Users' text on its way to a terminal or a log. */
#ifndef PROTO_PRINTABLE_H
#define PROTO_PRINTABLE_H

#include "proto/base/buffer.h"

/* Adds the text with control characters, direction overrides and invalid bytes spelled out as escapes. */
void printable_add(struct buffer *out, slice text);

#endif
