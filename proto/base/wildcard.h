/* Shell patterns, which C11 has no call for. */
#ifndef PROTO_BASE_WILDCARD_H
#define PROTO_BASE_WILDCARD_H

#include <stdbool.h>

/* Whether all of the text matches, in the same case. `*` is any characters, `?` one, and `[0-9_]` one of a
 * set. Nothing negates a set or escapes a character. The pattern must have no problem. */
bool wildcard_matches(const char *pattern, const char *text);

/* NULL, or what is wrong with a pattern and how to mend it, worded to follow "it". */
const char *wildcard_problem(const char *pattern);

#endif
