#include "server/config/text/node.h"

#include "proto/base/number.h"
#include "proto/base/suggest.h"
#include "proto/os/text.h"
#include <errno.h>
#include <stdlib.h>

static inline bool is_plain(const struct node *node, const char *word) {
    return node->kind == NODE_SCALAR && node->plain && slice_equal_fold(node->text, slice_of(word));
}

size_t node_count(const struct node *first) {
    size_t count = 0;
    NODE_EACH (child, first) count++;
    return count;
}

bool node_is_blank(const struct node *node) {
    return !node || is_plain(node, "") || is_plain(node, "~");
}

bool node_is_null(const struct node *node) {
    return node_is_blank(node) || is_plain(node, "null");
}

bool node_report_wrong(const struct node *node, const char *wanted, struct diagnostics *diagnostics) {
    struct buffer subject = {0};
    if (node->key)
        buffer_printf(&subject, "'%.*s'", NODE_ARG(node->key));
    else
        buffer_add_text(&subject, "this");
    buffer_printf(&subject, " must be %s", wanted);
    if (node->kind != NODE_SCALAR)
        buffer_add_text(&subject, node->kind == NODE_MAP ? ", not a mapping" : ", not a list");
    else if (node->text.len)
        buffer_printf(&subject, ", not '%.*s'", NODE_ARG(node));
    else
        buffer_add_text(&subject, ", and it has no value");
    diagnose_error(diagnostics, node->origin, "%s.", buffer_text(&subject));
    buffer_free(&subject);
    return false;
}

bool node_has_merge_key(const struct node *value) {
    return value->key && is_plain(value->key, "<<");
}

void node_check_merge_key(const struct node *value, struct diagnostics *diagnostics) {
    if (node_has_merge_key(value) && value->kind != NODE_SCALAR)
        diagnose_warning(diagnostics, value->key->origin,
                         "here '<<' merges only aliases, so this one is read as a name. Write its entries in "
                         "its place, or put it in quotes.");
}

static const struct node *first_entry(const struct node *node, struct diagnostics *diagnostics) {
    if (node_is_null(node)) return NULL;
    if (node->kind == NODE_MAP) return node->first;
    node_report_wrong(node, "a mapping ('key: value', with a space after the colon)", diagnostics);
    return NULL;
}

const struct node *node_entries(const struct node *node, struct diagnostics *diagnostics) {
    const struct node *first = first_entry(node, diagnostics);
    NODE_EACH (value, first) node_check_merge_key(value, diagnostics);
    return first;
}

const struct node *node_items(const struct node *node, struct diagnostics *diagnostics) {
    if (node_is_blank(node)) return NULL;
    if (node->kind == NODE_LIST) return node->first;
    if (node->kind == NODE_MAP)
        node_report_wrong(node, "a list, such as [A, B]", diagnostics);
    else if (memchr(node->text.ptr, ',', node->text.len))
        diagnose_error(diagnostics, node->origin, "a list needs brackets. Write [%.*s].", NODE_ARG(node));
    else
        return node;
    return NULL;
}

void node_report_repeat(const struct node *key, const struct node *first, struct diagnostics *diagnostics) {
    diagnose_error(diagnostics, key->origin,
                   "'%.*s' is given twice in one mapping; line %u has the same key. Join the two.",
                   NODE_ARG(key), (unsigned)first->origin.line);
}

const char *node_odd_character(const struct node *name) {
    for (slice rest = name->text; rest.len;) {
        uint32_t point;
        size_t length = utf8_decode(rest, &point);
        if (!length) break;
        if (point == 0xa0) return " It has a no-break space; retype the spaces.";
        if (point == 0x3000 || (point >= 0xff01 && point <= 0xff5e))
            return " It has full-width characters; retype it with the input method off.";
        if ((point >= 0x200b && point <= 0x200f) || point == 0x2060 || point == 0xfeff)
            return " It has an invisible character; retype it.";
        rest = slice_from(rest, length);
    }
    return NULL;
}

static void report_unknown(const struct node *node, const char *what, const char *const *words,
                           struct diagnostics *diagnostics) {
    struct suggestion nearest = suggest_for(node->text);
    struct buffer known = {0};
    suggest_consider_words(&nearest, words);
    for (size_t i = 0; words[i]; i++) buffer_printf(&known, "%s%s", i ? ", " : "", words[i]);
    const char *hint = node_odd_character(node);
    if (!hint) hint = suggest_hint(&nearest);
    diagnose_error(diagnostics, node->origin, "unknown %s '%.*s'.%s Here it may be: %s.", what,
                   NODE_ARG(node), hint, buffer_text(&known));
    buffer_free(&known);
}

/* What is `merged` gives way to what was found before, in whatever letter case. */
static void sort_fields(const struct node *node, bool merged, const char *const *keys,
                        const struct node **found, struct diagnostics *diagnostics) {
    const struct node *to_merge = NULL;
    NODE_EACH (value, first_entry(node, diagnostics)) {
        int index = slice_index_fold(keys, value->key->text);
        if (node_has_merge_key(value))
            to_merge = value;
        else if (index < 0)
            report_unknown(value->key, "key", keys, diagnostics);
        else if (!found[index])
            found[index] = value;
        else if (!merged && !value->merged)
            node_report_repeat(value->key, found[index]->key, diagnostics);
    }
    if (!to_merge) return;
    if (to_merge->kind == NODE_LIST) {
        NODE_EACH (source, to_merge->first) sort_fields(source, true, keys, found, diagnostics);
    } else if (to_merge->kind == NODE_MAP) {
        sort_fields(to_merge, true, keys, found, diagnostics);
    } else {
        node_report_wrong(to_merge, "a mapping or its alias, such as *name", diagnostics);
    }
}

void node_fields(const struct node *node, const char *const *keys, const struct node **found,
                 struct diagnostics *diagnostics) {
    for (size_t i = 0; keys[i]; i++) found[i] = NULL;
    sort_fields(node, false, keys, found, diagnostics);
}

bool node_text(const struct node *node, slice *text, struct diagnostics *diagnostics) {
    if (node_is_null(node)) return false;
    if (node->kind != NODE_SCALAR) return node_report_wrong(node, "text", diagnostics);
    *text = node->text;
    return true;
}

bool node_bool(const struct node *node, bool *value, struct diagnostics *diagnostics) {
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", NULL};
    if (!node) return false;
    int index = slice_index_fold(words, node->text);
    if (index < 0) return node_report_wrong(node, "true or false", diagnostics);
    *value = index % 2;
    return true;
}

bool node_parse_based(slice text, int64_t *value) {
    static const struct {
        char letter;
        int base;
        const char *digits;
    } forms[] = {{'x', 16, "0123456789abcdefABCDEF"}, {'o', 8, "01234567"}, {'b', 2, "01"}};
    bool negative = text.len && text.ptr[0] == '-';
    if (negative || (text.len && text.ptr[0] == '+')) text = slice_from(text, 1);
    if (text.len < 3 || text.ptr[0] != '0') return false;
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        if (ascii_lower(text.ptr[1]) != forms[i].letter) continue;
        if (strspn(text.ptr + 2, forms[i].digits) != text.len - 2) return false;
        errno = 0;
        int64_t size = strtoll(text.ptr + 2, NULL, forms[i].base);
        if (errno) return false;
        *value = negative ? -size : size;
        return true;
    }
    return false;
}

bool node_int(const struct node *node, int64_t *value, struct diagnostics *diagnostics) {
    if (!node) return false;
    if (slice_to_int(node->text, value) || node_parse_based(node->text, value)) return true;
    return node_report_wrong(node, "a whole number", diagnostics);
}

bool node_parse_float(slice text, double *value) {
    if (!text.len || strspn(text.ptr, "0123456789+-.eE") != text.len) return false;
    return text_to_double(text.ptr, value) && number_is_finite(*value);
}

bool node_float(const struct node *node, double *value, struct diagnostics *diagnostics) {
    int64_t whole;
    if (!node) return false;
    if (node_parse_float(node->text, value)) return true;
    if (!node_parse_based(node->text, &whole))
        return node_report_wrong(node, "a number, such as 450 or 0.5", diagnostics);
    *value = (double)whole;
    return true;
}

bool node_word(const struct node *node, const char *const *words, int *index,
               struct diagnostics *diagnostics) {
    slice text = NO_SLICE;
    if (!node_text(node, &text, diagnostics)) return false;
    *index = slice_index_fold(words, text);
    if (*index < 0) report_unknown(node, "value", words, diagnostics);
    return *index >= 0;
}

bool node_tag(const struct node *node, struct name *tag, struct diagnostics *diagnostics) {
    if (!node) return false;
    if (node->kind != NODE_SCALAR) return node_report_wrong(node, "one tag", diagnostics);
    const char *problem = tag_normalize(node->text, tag);
    if (!problem) return true;
    const char *hint =
        memchr(node->text.ptr, '*', node->text.len)
            ? "Only a rule's key may be 'Branch.*'; in allow and deny, 'Branch' covers all under it."
            : "A tag looks like InGame.Paused.";
    diagnose_error(diagnostics, node->origin, "'%.*s' is not a tag: it %s. %s", NODE_ARG(node), problem,
                   hint);
    return false;
}

void node_agree(const struct node **first, const struct node *node, bool same,
                struct diagnostics *diagnostics) {
    if (!*first)
        *first = node;
    else if (!same)
        diagnose_error(diagnostics, node->origin,
                       "'%.*s' is '%.*s' here but '%.*s' at %s:%u. Keep one of the two.", NODE_ARG(node->key),
                       NODE_ARG(node), NODE_ARG(*first), (*first)->origin.file,
                       (unsigned)(*first)->origin.line);
}

void node_agree_bool(const struct node **first, const struct node *node, bool *value,
                     struct diagnostics *diagnostics) {
    bool before = *value;
    if (node_bool(node, value, diagnostics)) node_agree(first, node, *value == before, diagnostics);
}
