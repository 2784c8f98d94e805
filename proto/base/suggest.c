#include "proto/base/suggest.h"

#include "proto/base/limits.h"
#include <stdio.h>

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

size_t suggest_distance(slice a, slice b, size_t limit) {
    while (a.len && b.len && ascii_lower(a.ptr[0]) == ascii_lower(b.ptr[0])) {
        a = slice_from(a, 1);
        b = slice_from(b, 1);
    }
    if (a.len > b.len + limit || b.len > a.len + limit || b.len > LIMIT_NAME) return limit + 1;
    size_t rows[3][LIMIT_NAME + 1];
    for (size_t j = 0; j <= least(b.len, limit + 1); j++) rows[0][j] = j;
    for (size_t i = 1; i <= a.len; i++) {
        size_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *twice_above = rows[(i + 1) % 3];
        /* Cells further than the limit from the diagonal are over it. */
        size_t first = i > limit ? i - limit : 1, last = least(b.len, i + limit);
        size_t best = least(i, limit + 1);
        row[first - 1] = best;
        if (last < b.len) row[last + 1] = limit + 1;
        for (size_t j = first; j <= last; j++) {
            char x = ascii_lower(a.ptr[i - 1]), y = ascii_lower(b.ptr[j - 1]);
            size_t replacing = x == y ? 0 : 1;
            /* NOLINTNEXTLINE(clang-analyzer-core.*): the row above was filled as far as `last` */
            row[j] = least(least(above[j], row[j - 1]) + 1, above[j - 1] + replacing);
            if (i > 1 && j > 1 && x == ascii_lower(b.ptr[j - 2]) && y == ascii_lower(a.ptr[i - 2]))
                row[j] = least(row[j], twice_above[j - 2] + 1);
            best = least(best, row[j]);
        }
        if (best > limit) return limit + 1;
    }
    return least(rows[a.len % 3][b.len], limit + 1);
}

struct suggestion suggest_for(slice word) {
    return (struct suggestion){.word = word, .distance = least(word.len / 4 + 2, 4)};
}

void suggest_consider_as(struct suggestion *suggestion, slice spelling, slice candidate) {
    if (!suggestion->distance) return;
    size_t distance = suggest_distance(suggestion->word, spelling, suggestion->distance - 1);
    if (distance >= suggestion->distance) return;
    suggestion->distance = distance;
    suggestion->best = candidate;
}

void suggest_consider(struct suggestion *suggestion, slice candidate) {
    suggest_consider_as(suggestion, candidate, candidate);
}

void suggest_consider_words(struct suggestion *suggestion, const char *const *words) {
    for (; *words; words++) suggest_consider(suggestion, slice_of(*words));
}

const char *suggest_hint(struct suggestion *suggestion) {
    if (!suggestion->best.len) return "";
    snprintf(suggestion->hint, sizeof suggestion->hint, " Did you mean '%.*s'?", SLICE_ARG(suggestion->best));
    return suggestion->hint;
}
