/* Shell patterns, which C11 has no call for. */
#ifndef PROTO_BASE_WILDCARD_H
#define PROTO_BASE_WILDCARD_H

#include <stdbool.h>

/* Whether all of the text matches, byte by byte. `*` is any bytes, `?` one, and `[0-9_]` one of a set. The
 * pattern is our own, so its brackets close; nothing negates a set or escapes a character. */
bool wildcard_matches(const char *pattern, const char *text);

#endif
