#include "proto/base/wildcard.h"

#include <assert.h>
#include <string.h>

/* The rest of the pattern if its first element takes the byte, or else NULL. */
static const char *take(const char *pattern, char byte) {
    if (*pattern != '[') return *pattern == '?' || *pattern == byte ? pattern + 1 : NULL;
    const char *end = strchr(pattern, ']');
    assert(end);
    for (const char *low = pattern + 1; low < end; low++) {
        const char *high = low;
        if (low + 2 < end && low[1] == '-') high = low + 2;
        if (byte >= *low && byte <= *high) return end + 1;
        low = high;
    }
    return NULL;
}

bool wildcard_matches(const char *pattern, const char *text) {
    /* After a mismatch only the latest star need take one more byte. */
    const char *after_star = NULL, *star_took_until = NULL;
    while (*text) {
        if (*pattern == '*') {
            after_star = ++pattern;
            star_took_until = text;
            continue;
        }
        pattern = take(pattern, *text++);
        if (pattern) continue;
        if (!after_star) return false;
        pattern = after_star;
        text = ++star_took_until;
    }
    return pattern[strspn(pattern, "*")] == '\0';
}
