#include "proto/base/slice.h"

int slice_compare_fold(slice a, slice b) {
    size_t shared = a.len < b.len ? a.len : b.len;
    for (size_t i = 0; i < shared; i++) {
        int order = (unsigned char)ascii_lower(a.ptr[i]) - (unsigned char)ascii_lower(b.ptr[i]);
        if (order) return order;
    }
    if (a.len == b.len) return 0;
    return a.len < b.len ? -1 : 1;
}

bool slice_ends_fold(slice text, const char *suffix) {
    slice end = slice_of(suffix);
    return text.len >= end.len && slice_equal_fold(slice_from(text, text.len - end.len), end);
}

int slice_index_fold(const char *const *words, slice word) {
    for (int i = 0; words[i]; i++) {
        if (word.len && ascii_lower(word.ptr[0]) != ascii_lower(words[i][0])) continue;
        if (slice_equal_fold(word, slice_of(words[i]))) return i;
    }
    return -1;
}

static bool is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

slice slice_trim(slice text) {
    while (text.len && is_blank(text.ptr[0])) text = slice_from(text, 1);
    while (text.len && is_blank(text.ptr[text.len - 1])) text.len--;
    return text;
}

uint64_t slice_fingerprint(uint64_t hash, slice bytes) {
    for (size_t i = 0; i < bytes.len; i++)
        hash = (hash ^ (unsigned char)bytes.ptr[i]) * UINT64_C(0x100000001b3);
    return hash;
}

bool slice_to_int(slice text, int64_t *value) {
    bool negative = text.len && text.ptr[0] == '-';
    if (negative || (text.len && text.ptr[0] == '+')) text = slice_from(text, 1);
    int64_t sum = 0;
    for (size_t i = 0; i < text.len; i++) {
        int digit = text.ptr[i] - '0';
        if (digit < 0 || digit > 9 || sum > (INT64_MAX - digit) / 10) return false;
        sum = sum * 10 + digit;
    }
    *value = negative ? -sum : sum;
    return text.len > 0;
}

bool slice_contains(slice text, slice part) {
    for (size_t at = 0; at + part.len <= text.len; at++)
        if (slice_equal((slice){slice_from(text, at).ptr, part.len}, part)) return true;
    return false;
}
