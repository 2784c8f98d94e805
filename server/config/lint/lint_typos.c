/* Two names one typo apart become equal when at most one byte is deleted from each. So each name is filed
 * under the hashes of those variants, and only names that share one are compared. */
#include "proto/base/suggest.h"
#include "proto/base/utf8.h"
#include "server/config/lint/lint.h"
#include "server/config/lint/lookalike.h"
#include <stdlib.h>

#define SHORTEST_NAME 4
#define MOST_NEIGHBOURS 8

struct variant {
    uint32_t hash, index;
};

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool is_capital(char c) {
    return c >= 'A' && c <= 'Z';
}

static void add_variants(const struct known_tag *tag, struct buffer *variants) {
    slice leaf = tag_leaf(tag->name);
    for (size_t skip = 0; skip <= leaf.len; skip++) {
        if (skip < leaf.len && is_digit(leaf.ptr[skip])) continue;
        struct variant variant = {2166136261U ^ tag->parent->index, tag->index};
        for (size_t i = 0; i < leaf.len; i++)
            if (i != skip)
                variant.hash = (variant.hash ^ (unsigned char)ascii_lower(leaf.ptr[i])) * 16777619U;
        buffer_add(variants, &variant, sizeof variant);
    }
}

static int by_hash(const void *left, const void *right) {
    const struct variant *a = left, *b = right;
    if (a->hash != b->hash) return a->hash < b->hash ? -1 : 1;
    if (a->index != b->index) return a->index < b->index ? -1 : 1;
    return 0;
}

/* Wave1 and Wave2, or TeamA and TeamB, are a series and not a slip. */
static bool is_series(slice a, slice b) {
    size_t at = 0;
    while (at < a.len && at < b.len && ascii_lower(a.ptr[at]) == ascii_lower(b.ptr[at])) at++;
    /* In Chinese, Japanese and Korean, whose characters take three bytes, one character is a word. */
    if ((unsigned char)a.ptr[utf8_cut(a, at).len] >= 0xe3) return true;
    if (is_digit(a.ptr[at]) || is_digit(b.ptr[at])) return true;
    return at + 1 == a.len && at + 1 == b.len && is_capital(a.ptr[at]) && is_capital(b.ptr[at]);
}

static bool is_typo(const struct known_tag *a, const struct known_tag *b) {
    slice x = tag_leaf(a->name), y = tag_leaf(b->name);
    return a->parent == b->parent && suggest_distance(x, y, 1) == 1 && !is_series(x, y);
}

/* False if memory ran out. */
static bool find_lookalikes(const struct rules *rules, bool *warned, struct diagnostics *diagnostics) {
    struct table first_by_look = {0};
    struct arena looks = {0};
    struct buffer look = {0};
    for (size_t i = 0; i < rules->tags.count && !looks.failed; i++) {
        struct known_tag *tag = rules->tags.items[i];
        if (tag->channel < 0 || tag->redirect) continue;
        look.len = 0;
        buffer_add(&look, &tag->parent->index, sizeof tag->parent->index);
        lookalike_fold(tag_leaf(tag->name), &look);
        const struct known_tag *first = table_find(&first_by_look, buffer_slice(&look));
        if (!first) {
            if (!table_put(&first_by_look, arena_copy(&looks, buffer_slice(&look)), tag)) looks.failed = true;
            continue;
        }
        warned[i] = true;
        diagnostics_turn_to(diagnostics, tag->channel, tag, first);
        lookalike_report(diagnostics, rules_short(rules, tag->channel, tag->name), tag->origin,
                         rules_short(rules, tag->channel, first->name), first->origin);
    }
    bool complete = !looks.failed && !look.failed;
    buffer_free(&look);
    arena_free(&looks);
    table_free(&first_by_look);
    return complete;
}

static bool find_typos(const struct rules *rules, bool *warned, struct diagnostics *diagnostics) {
    struct buffer all = {0};
    for (size_t i = 0; i < rules->tags.count; i++) {
        const struct known_tag *tag = rules->tags.items[i];
        if (tag->channel >= 0 && !tag->redirect && tag_leaf(tag->name).len >= SHORTEST_NAME)
            add_variants(tag, &all);
    }
    struct variant *variants = BUFFER_ITEMS(&all, struct variant);
    size_t count = BUFFER_COUNT(&all, struct variant);
    if (count) qsort(variants, count, sizeof *variants, by_hash);
    for (size_t i = 1; i < count; i++) {
        const struct known_tag *later = rules->tags.items[variants[i].index];
        for (size_t back = 1;
             back <= i && back <= MOST_NEIGHBOURS && variants[i - back].hash == variants[i].hash; back++) {
            const struct known_tag *earlier = rules->tags.items[variants[i - back].index];
            if (warned[later->index] || !is_typo(later, earlier)) continue;
            warned[later->index] = true;
            diagnostics_turn_to(diagnostics, later->channel, later, earlier);
            diagnose_warning(
                diagnostics, later->origin,
                "%s is one typo apart from %s (%s:%u). If they are the same state, spell them alike.",
                rules_short(rules, later->channel, later->name).ptr,
                rules_short(rules, later->channel, earlier->name).ptr, earlier->origin.file,
                (unsigned)earlier->origin.line);
        }
    }
    bool complete = !all.failed;
    buffer_free(&all);
    return complete;
}

void lint_typos(const struct rules *rules, struct diagnostics *diagnostics) {
    bool *warned = calloc(rules->tags.count, sizeof *warned);
    bool complete =
        warned && find_lookalikes(rules, warned, diagnostics) && find_typos(rules, warned, diagnostics);
    diagnostics_turn_away(diagnostics);
    if (!complete) diagnose_error(diagnostics, (struct origin){0}, "out of memory.");
    free(warned);
}
