/* The named entries of `construction` (assets, types, classes, profiles, levels), gathered from all files. */
#ifndef CONFIG_DEFINITIONS_H
#define CONFIG_DEFINITIONS_H

#include "proto/base/suggest.h"
#include "server/config/models/keys.h"
#include "server/config/text/node.h"
#include "server/construction/catalog.h"

struct definition {
    slice name;
    const struct node *body;
    struct definition *parent; /* of an asset, type or class */
    size_t walk;               /* which search for cycles passed here */
    struct asset_type *type;   /* what a type became */
    struct draft *draft;       /* what an asset became */
};

struct construction_reader {
    struct catalog *catalog;
    struct diagnostics *diagnostics;
    struct diagnostics *warnings; /* the same, or one that is thrown away */
    struct arena scratch;
    struct shelf definitions[PART_KEYS];
    bool lists_classes;
    struct asset_type *builtin_types[TYPE_COUNT];
    size_t fields_size; /* of all assets so far */
    struct buffer look; /* lint_construction's scratch */
    struct {
        struct list tags, classes, capabilities;
    } named; /* nodes, for lint_construction to compare */
};

/* Adds each entry of a mapping. A name defined twice is an error. */
void definitions_add(struct construction_reader *reader, int part, const struct node *mapping);

static inline struct definition *definitions_find(const struct construction_reader *reader, int part,
                                                  slice name) {
    return table_find(&reader->definitions[part].index, name);
}

/* The first value under that key, in any letter case, or NULL. It reports nothing. */
const struct node *definitions_entry(const struct node *mapping, const char *key);

/* Reports a name that is not defined, and suggests the nearest other than `user`, which may be NULL. */
void definitions_report_unknown(struct construction_reader *reader, int part, const struct node *name,
                                const struct definition *user);

/* Reports each cycle of parents, and cuts it. */
void definitions_cut_cycles(struct construction_reader *reader, int part);

/* All of a part's definitions, each after its parent, in the scratch arena. Cycles must have been cut. */
struct list definitions_parents_first(struct construction_reader *reader, int part);

#endif
