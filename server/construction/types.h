/* The fields of the eight built-in asset types, as one table. */
#ifndef CONSTRUCTION_TYPES_H
#define CONSTRUCTION_TYPES_H

#include "proto/model/codes.h"

enum value_kind {
    /* A studio type may declare these; they index value_kind_words. */
    VALUE_BOOL,
    VALUE_INT,
    VALUE_FLOAT,
    VALUE_STRING,
    VALUE_TAG,
    VALUE_LIST,
    VALUE_MAP,
    /* Built-in fields alone have these. */
    VALUE_SPEED, /* a float that is not negative */
    VALUE_STRINGS,
    VALUE_TAGS,
    VALUE_TAG_MAP,
    VALUE_COMPONENTS,
    VALUE_LAYERS,
};

extern const char *const value_kind_words[];

struct builtin_field {
    const char *name;
    enum value_kind kind;
    unsigned types;    /* a bit for each base type that has the field */
    unsigned defaults; /* the types whose default is true, or `number` */
    double number;
};

/* Ends with a NULL name. */
extern const struct builtin_field builtin_fields[];

#endif
