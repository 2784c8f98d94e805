/* The built-in and studio types, as the reader of assets needs them. They live in the scratch arena. */
#ifndef CONFIG_READ_TYPES_H
#define CONFIG_READ_TYPES_H

#include "server/config/models/definitions.h"
#include "server/construction/types.h"

struct field {
    slice name;
    enum value_kind kind;
    bool required, builtin;
    size_t index;                    /* among the fields of its type, and of each type that extends it */
    const struct field_value *unset; /* the default, in the catalog's arena */
    const struct field *before;      /* the type's previous field, its own or inherited */
};

struct asset_type {
    enum base_type base;
    const struct field *last;
    size_t field_count;
    size_t depth;                          /* 0 if it is built in */
    const struct asset_type *parent, *far; /* `far` is an ancestor to skip to; a built-in type's is itself */
};

void read_types(struct construction_reader *reader);

/* NULL if there is none, or it had errors. */
const struct asset_type *asset_type_find(const struct construction_reader *reader, slice name);

/* The type that `user` names under `key`. NULL if the name is missing or unknown, which is reported, or names
 * a type that had errors. */
const struct asset_type *asset_type_named(struct construction_reader *reader, const struct definition *user,
                                          const char *key);

const struct field *asset_type_field(const struct asset_type *type, slice name);

/* A type descends from itself too. */
bool asset_type_descends(const struct asset_type *type, const struct asset_type *ancestor);

#endif
