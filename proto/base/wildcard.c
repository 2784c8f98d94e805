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

static bool continues_character(char byte) {
    return ((unsigned char)byte & 0xc0) == 0x80;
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
        bool takes_any = *pattern == '?';
        pattern = take(pattern, *text++);
        while (takes_any && continues_character(*text)) text++;
        if (pattern) continue;
        if (!after_star) return false;
        pattern = after_star;
        text = ++star_took_until;
    }
    return pattern[strspn(pattern, "*")] == '\0';
}

const char *wildcard_problem(const char *pattern) {
    for (const char *set = strchr(pattern, '['); set; set = strchr(set, '[')) {
        const char *end = strchr(set, ']');
        if (!end) return "has a [ without its ]. For the character itself, write [[]";
        if (end == set + 1) return "has an empty set. List the characters between [ and ]";
        if (set[1] == '!' || set[1] == '^')
            return "negates a set, which is not offered. List what should match";
        for (; set < end; set++)
            if ((unsigned char)*set >= 0x80) return "has a set that is not all ASCII. Write ? in its place";
    }
    return NULL;
}
