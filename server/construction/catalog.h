/* The construction model: assets, slots, profiles and levels. The config loader builds one, and it does not
 * change afterwards. Every text in it ends in NUL. */
#ifndef CONSTRUCTION_CATALOG_H
#define CONSTRUCTION_CATALOG_H

#include "proto/base/arena.h"
#include "proto/base/table.h"
#include "proto/model/codes.h"
#include "server/construction/field_value.h"

/* Things that are found by their case-sensitive name and listed in the order written. Each starts with its
 * name. */
struct shelf {
    struct table index;
    struct list items;
};

struct component {
    slice class_name, name, capability;
    bool client_only, server_only;
    bool invalid_class;
};

struct asset {
    slice name;
    slice type_name;
    enum base_type base;
    const struct asset *parent; /* the one that it extends, or NULL */
    struct field_value fields;  /* a map, with defaults and inherited values filled in */
    struct list components;     /* struct component */
    struct list required;       /* class names, as C strings */
};

enum class_source { SOURCE_DEFAULT, SOURCE_NATIVE, SOURCE_BLUEPRINT };
extern const char *const class_source_words[];

struct slot {
    const struct asset *asset;
    enum class_source source;
    slice class_name;
};

struct profile {
    slice name;
    slice *capabilities;
    size_t count;
};

struct level {
    slice name;
    const struct asset *overrides[TYPE_COUNT];
};

struct studio_type {
    slice name;
    enum base_type base;
};

struct catalog {
    struct arena arena; /* arena.failed tells of any failed allocation */
    struct shelf assets, types, profiles, levels;
    struct slot slots[TYPE_COUNT];
    bool verbose_log;
    slice default_game_mode;
};

/* Adds a zeroed item of `size` bytes with a copy of the name. NULL if memory ran out. */
void *catalog_add(struct catalog *catalog, struct shelf *shelf, slice name, size_t size);

static inline const void *shelf_find(const struct shelf *shelf, slice name) {
    return table_find(&shelf->index, name);
}

/* The slot that a built-in or studio type fills, or -1. */
int catalog_base_type(const struct catalog *catalog, slice type);

void catalog_free(struct catalog *catalog);

#endif
