/* A YAML document as a tree that remembers places, and checked ways to read it. Each reader reports its own
 * errors, and takes NULL for an absent value. */
#ifndef CONFIG_NODE_H
#define CONFIG_NODE_H

#include "proto/base/utf8.h"
#include "server/config/diagnostics.h"

enum node_kind { NODE_SCALAR, NODE_LIST, NODE_MAP };

struct node {
    enum node_kind kind;
    bool plain;  /* a scalar without quotes */
    bool folded; /* a scalar that is written on several lines */
    bool merged; /* a value that '<<' brought into its mapping */
    slice text;  /* ends in NUL */
    struct origin origin;
    const struct node *key; /* for a value in a mapping */
    struct node *first, *next;
};

#define NODE_EACH(child, first_child)                                                                        \
    for (const struct node *child = (first_child); (child); (child) = (child)->next)

/* The first child of a node of that kind, or else NULL. It reports nothing. */
static inline const struct node *node_first_if(const struct node *node, enum node_kind kind) {
    if (!node || node->kind != kind) return NULL;
    return node->first;
}

/* How many nodes there are from this one to its last sibling. */
size_t node_count(const struct node *first);

/* Absent, empty or `~`. Only `null` is also a fine name for a state, so only node_is_null counts it. */
bool node_is_blank(const struct node *node);
bool node_is_null(const struct node *node);

/* Whether a value's key is a plain '<<'. The tree has merged those whose value has an alias. node_fields
 * merges the others, and in a mapping whose keys are the user's own they are names. */
bool node_has_merge_key(const struct node *value);

/* Warns if the value's key is such a name, and looks like a merge. */
void node_check_merge_key(const struct node *value, struct diagnostics *diagnostics);

/* The first value of a mapping; NULL if it has none or is no mapping. */
const struct node *node_entries(const struct node *node, struct diagnostics *diagnostics);

/* The first item of a list. A lone scalar counts as a list of one. */
const struct node *node_items(const struct node *node, struct diagnostics *diagnostics);
#define NODE_EACH_ITEM(item, items, diagnostics)                                                             \
    for (const struct node *item = node_items(items, diagnostics); (item);                                   \
         (item) = (item) == (items) ? NULL : (item)->next)

/* Sorts a mapping's values into `found` by the NULL-ended `keys`, in any letter case. Other keys are errors.
 */
void node_fields(const struct node *node, const char *const *keys, const struct node **found,
                 struct diagnostics *diagnostics);

/* Each is false if the value is absent or wrong. */
bool node_text(const struct node *node, slice *text, struct diagnostics *diagnostics);
bool node_bool(const struct node *node, bool *value, struct diagnostics *diagnostics);
bool node_int(const struct node *node, int64_t *value, struct diagnostics *diagnostics);
bool node_float(const struct node *node, double *value, struct diagnostics *diagnostics);
bool node_word(const struct node *node, const char *const *words, int *index,
               struct diagnostics *diagnostics);
bool node_tag(const struct node *node, struct name *tag, struct diagnostics *diagnostics);

/* A whole number with a base: 0x1F, 0o17 or 0b101. `text` ends in NUL. Reports nothing. */
bool node_parse_based(slice text, int64_t *value);

/* A decimal number, whatever the program's locale. Reports nothing. */
bool node_parse_float(slice text, double *value);

/* For a name that is not known: a sentence, led by a space, on a character that only looks right. Or NULL. */
const char *node_odd_character(const struct node *name);

/* Reports `key` as a repeat of `first` in one mapping. */
void node_report_repeat(const struct node *key, const struct node *first, struct diagnostics *diagnostics);

/* Reports that a value is not `wanted`, such as "a list". Always false. */
bool node_report_wrong(const struct node *node, const char *wanted, struct diagnostics *diagnostics);

/* For a value that several files may give: remembers the first, and reports a later one that is not `same`.
 */
void node_agree(const struct node **first, const struct node *node, bool same,
                struct diagnostics *diagnostics);

/* The same for a boolean, which it also reads. */
void node_agree_bool(const struct node **first, const struct node *node, bool *value,
                     struct diagnostics *diagnostics);

/* The arguments of "%.*s" for a text that may be very long. */
#define NODE_ARG(node) SLICE_ARG(utf8_cut((node)->text, 120))

#endif
