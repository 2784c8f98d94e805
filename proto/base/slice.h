/* Borrowed text. A slice owns nothing and need not end in NUL; an empty one stands for "none". */
#ifndef PROTO_BASE_SLICE_H
#define PROTO_BASE_SLICE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct slice {
    const char *ptr;
    size_t len;
} slice;

#define NO_SLICE ((slice){NULL, 0})
/* The two arguments of printf's "%.*s". */
#define SLICE_ARG(s) (int)(s).len, (s).ptr ? (s).ptr : ""

static inline slice slice_of(const char *text) {
    return (slice){text, text ? strlen(text) : 0};
}

static inline slice slice_from(slice text, size_t start) {
    return start ? (slice){text.ptr + start, text.len - start} : text;
}

static inline bool slice_equal(slice a, slice b) {
    return a.len == b.len && (!a.len || memcmp(a.ptr, b.ptr, a.len) == 0);
}

static inline bool slice_is(slice a, const char *b) {
    return slice_equal(a, slice_of(b));
}

static inline char ascii_lower(char c) {
    return (char)(c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c);
}

/* "Fold" means without regard to ASCII case. */
int slice_compare_fold(slice a, slice b);

static inline bool slice_equal_fold(slice a, slice b) {
    if (a.len != b.len) return false;
    if (!a.len || a.ptr == b.ptr) return true;
    /* Tags share their beginnings, so the end tells them apart soonest. */
    if ((a.ptr[a.len - 1] ^ b.ptr[b.len - 1]) & ~('a' - 'A')) return false;
    return slice_equal(a, b) || slice_compare_fold(a, b) == 0;
}

static inline bool slice_begins(slice text, const char *prefix) {
    size_t len = strlen(prefix);
    return text.len >= len && slice_equal((slice){text.ptr, len}, (slice){prefix, len});
}

bool slice_ends_fold(slice text, const char *suffix);

bool slice_contains(slice text, slice part);

/* Where the word stands in a NULL-ended list, or -1. */
int slice_index_fold(const char *const *words, slice word);

/* Drops spaces, tabs and line ends from both ends. */
slice slice_trim(slice text);

/* FNV-1a: goes on from the hash of what came before, or from FINGERPRINT_START. It is in the names of users'
 * files, so it must never change. */
#define FINGERPRINT_START UINT64_C(0xcbf29ce484222325)
uint64_t slice_fingerprint(uint64_t hash, slice bytes);

/* Reads a whole decimal integer with an optional sign. False on anything else, or on overflow. */
bool slice_to_int(slice text, int64_t *value);

#endif
