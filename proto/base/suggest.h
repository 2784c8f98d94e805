/* "Did you mean": picks the candidate that is the fewest typos away from a word. */
#ifndef PROTO_BASE_SUGGEST_H
#define PROTO_BASE_SUGGEST_H

#include "proto/base/slice.h"

/* How many candidates a server weighs while other clients wait. */
#define SUGGEST_AMONG 16384

struct suggestion {
    slice word;
    slice best; /* empty until a candidate is near enough */
    size_t distance;
    char hint[288];
};

/* Insertions, deletions, replacements and swaps, ignoring ASCII case. Any distance over `limit` is limit + 1.
 */
size_t suggest_distance(slice a, slice b, size_t limit);

struct suggestion suggest_for(slice word);
void suggest_consider(struct suggestion *suggestion, slice candidate);

/* Considers each of a list that ends with NULL. */
void suggest_consider_words(struct suggestion *suggestion, const char *const *words);

/* Compares with `spelling`, such as a tag's last segment, but suggests `candidate`. */
void suggest_consider_as(struct suggestion *suggestion, slice spelling, slice candidate);

/* " Did you mean 'x'?", or "" if nothing was near. */
const char *suggest_hint(struct suggestion *suggestion);

#endif
