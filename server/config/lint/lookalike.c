#include "server/config/lint/lookalike.h"

#include "proto/base/utf8.h"
#include <stdio.h>
#include <stdlib.h>

#define HANGUL_FIRST 0xac00
#define HANGUL_LAST 0xd7a3
#define HANGUL_VOWELS 21
#define HANGUL_ENDINGS 28

/* A table and not a Unicode library, which every game that embeds the service would have to link. */
static const struct fold {
    uint16_t point;
    char text[14];
} folds[] = {
#include "server/config/lint/lookalike_folds.inc"
};

static int by_point(const void *point, const void *fold) {
    return (int)*(const uint32_t *)point - ((const struct fold *)fold)->point;
}

static const struct fold *find_fold(uint32_t point) {
    return bsearch(&point, folds, sizeof folds / sizeof *folds, sizeof *folds, by_point);
}

static void add_jamo(struct buffer *out, uint32_t point) {
    const unsigned char bytes[] = {0xe1, (unsigned char)(0x80 | (point >> 6 & 0x3f)),
                                   (unsigned char)(0x80 | (point & 0x3f))};
    buffer_add(out, bytes, sizeof bytes);
}

static void add_hangul(struct buffer *out, uint32_t syllable) {
    add_jamo(out, 0x1100 + syllable / HANGUL_ENDINGS / HANGUL_VOWELS);
    add_jamo(out, 0x1161 + syllable / HANGUL_ENDINGS % HANGUL_VOWELS);
    if (syllable % HANGUL_ENDINGS) add_jamo(out, 0x11a7 + syllable % HANGUL_ENDINGS);
}

static char fold_ascii(char c) {
    if (c == '0') return 'o';
    if (c == '1') return 'l';
    return ascii_lower(c);
}

void lookalike_fold(slice text, struct buffer *out) {
    while (text.len) {
        if ((unsigned char)text.ptr[0] < 0x80) {
            buffer_add_char(out, fold_ascii(text.ptr[0]));
            text = slice_from(text, 1);
            continue;
        }
        uint32_t point;
        size_t length = utf8_decode(text, &point);
        if (!length) return;
        const struct fold *fold = find_fold(point);
        if (fold)
            buffer_add_text(out, fold->text);
        else if (point >= HANGUL_FIRST && point <= HANGUL_LAST)
            add_hangul(out, point - HANGUL_FIRST);
        else
            buffer_add(out, text.ptr, length);
        text = slice_from(text, length);
    }
}

bool lookalike_passes_for_ascii(uint32_t point) {
    bool is_small_greek = point >= 0x3b1 && point <= 0x3c9 && point != 0x3bf; /* but for omicron */
    if (point < 0x370 || is_small_greek) return false;
    const struct fold *fold = find_fold(point);
    return fold && fold->text[0] && !fold->text[strspn(fold->text, "abcdefghijklmnopqrstuvwxyz23456789")];
}

struct described {
    char text[16];
};

static struct described describe_first(slice text) {
    struct described described = {"nothing"};
    uint32_t point;
    if (!text.len || !utf8_decode(text, &point)) return described;
    if (point < 0x80)
        snprintf(described.text, sizeof described.text, "'%c'", text.ptr[0]);
    else
        snprintf(described.text, sizeof described.text, "U+%04X", (unsigned)point);
    return described;
}

void lookalike_report(struct diagnostics *diagnostics, slice name, struct origin origin, slice other,
                      struct origin other_origin) {
    size_t same = 0;
    while (same < name.len && same < other.len && name.ptr[same] == other.ptr[same]) same++;
    same = utf8_cut(name, same).len;
    char place[300] = "";
    if (other_origin.file)
        snprintf(place, sizeof place, " (%s:%u)", other_origin.file, (unsigned)other_origin.line);
    struct described own = describe_first(slice_from(name, same)),
                     others = describe_first(slice_from(other, same));
    diagnose_warning(
        diagnostics, origin,
        "'%.*s' looks like '%.*s'%s but is another name: it has %s where that has %s. If they are "
        "the same, copy one over the other.",
        SLICE_ARG(utf8_cut(name, 120)), SLICE_ARG(utf8_cut(other, 120)), place, own.text, others.text);
}
