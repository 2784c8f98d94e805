/* The value of an asset's field, in the forms that JSON has. Values live in an arena and do not change once
 * they are added to a collection, so assets share their type's defaults. */
#ifndef CONSTRUCTION_FIELD_VALUE_H
#define CONSTRUCTION_FIELD_VALUE_H

#include "proto/base/arena.h"

enum value_form { FORM_NULL, FORM_BOOL, FORM_INT, FORM_FLOAT, FORM_TEXT, FORM_LIST, FORM_MAP };

/* A zeroed one is null. */
struct field_value {
    enum value_form form;
    slice key; /* in a map */
    union {
        bool flag;
        int64_t whole;
        double number;
        slice text;
        struct {
            const struct field_value **items;
            uint32_t count, room;
        };
    };
    size_t items_size; /* the sum of its items' field_value_size */
};

#define FIELD_VALUE_NULL ((struct field_value){.form = FORM_NULL})

static inline struct field_value field_value_bool(bool flag) {
    return (struct field_value){.form = FORM_BOOL, .flag = flag};
}

static inline struct field_value field_value_int(int64_t whole) {
    return (struct field_value){.form = FORM_INT, .whole = whole};
}

static inline struct field_value field_value_float(double number) {
    return (struct field_value){.form = FORM_FLOAT, .number = number};
}

/* Here and below, texts and keys are borrowed, and a failed allocation sets `arena->failed`. */
static inline struct field_value field_value_text(slice text) {
    return (struct field_value){.form = FORM_TEXT, .text = text};
}

/* An empty list or map that may be given `room` items. */
struct field_value field_value_collection(struct arena *arena, enum value_form form, size_t room);

/* Adds a copy of the item. A list's items have no key. */
void field_value_add(struct field_value *collection, struct arena *arena, slice key, struct field_value item);

/* Adds the item itself, under the key that it has. */
void field_value_share(struct field_value *collection, const struct field_value *item);

static inline struct field_value field_value_text_or_null(slice text) {
    return text.len ? field_value_text(text) : FIELD_VALUE_NULL;
}

/* `changes` laid over `base`. Two maps merge by key, to any depth, and a null removes a key that `base` has.
 * Anything else, an empty map too, takes the place of `base`. The result shares items with both. */
struct field_value field_value_merge(struct arena *arena, const struct field_value *base,
                                     const struct field_value *changes, bool keys_ignore_case);

/* About how many bytes it takes to send the value and its key; never more than it does. */
size_t field_value_size(const struct field_value *value);

#endif
