#include "server/service/methods/phrase.h"

#include "proto/base/utf8.h"
#include <stdlib.h>

#define BYTES_IN_AN_EFFORT 32
#define WINDOW_BYTES 2048

/* From `first` to `last`, every character or every other one folds to the one that is `shift` further on. A
 * table and not a Unicode library, which every game that embeds the service would have to link. */
static const struct fold {
    uint32_t first, last, stride;
    int32_t shift;
} folds[] = {
#include "server/service/methods/case_folds.inc"
};

static int by_range(const void *key, const void *item) {
    uint32_t point = *(const uint32_t *)key;
    const struct fold *fold = item;
    if (point < fold->first) return -1;
    return point > fold->last ? 1 : 0;
}

static uint32_t fold_point(uint32_t point) {
    const struct fold *fold = bsearch(&point, folds, COUNT_OF(folds), sizeof *folds, by_range);
    if (!fold || (point - fold->first) % fold->stride) return point;
    return (uint32_t)((int32_t)point + fold->shift);
}

/* Takes as much from the start of the text as there is room for. Returns the bytes written. */
static size_t fold_some(slice *text, char *out, size_t room) {
    size_t len = 0;
    while (text->len && len + UTF8_LONGEST <= room) {
        uint32_t point;
        size_t taken = (unsigned char)*text->ptr < 0x80 ? 0 : utf8_decode(*text, &point);
        if (taken) {
            len += utf8_encode(fold_point(point), out + len);
        } else {
            out[len++] = ascii_lower(*text->ptr);
            taken = 1;
        }
        *text = slice_from(*text, taken);
    }
    return len;
}

void phrase_read(const struct call *call, struct phrase *phrase) {
    slice given = object_text(OPTION(call, search));
    phrase->len = fold_some(&given, phrase->folded, sizeof phrase->folded);
}

bool phrase_is_in(const struct phrase *phrase, struct call *call, slice text) {
    if (!phrase->len) return true;
    call->effort += 1 + text.len / BYTES_IN_AN_EFFORT;
    char window[WINDOW_BYTES];
    for (size_t kept = 0;; kept = phrase->len - 1) {
        size_t len = kept + fold_some(&text, window + kept, sizeof window - kept);
        if (slice_contains((slice){window, len}, (slice){phrase->folded, phrase->len})) return true;
        if (!text.len) return false;
        /* A match may straddle two windows. */
        memmove(window, window + len - (phrase->len - 1), phrase->len - 1);
    }
}
