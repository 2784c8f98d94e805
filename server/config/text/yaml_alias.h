/* YAML's anchors, aliases and merge keys. */
#ifndef CONFIG_YAML_ALIAS_H
#define CONFIG_YAML_ALIAS_H

#include "server/config/text/node.h"

/* What the aliases of one configuration may stand for, in all. */
#define LIMIT_ALIAS_NODES 1000000
#define LIMIT_ALIAS_BYTES (8 * MIB)

/* What they have stood for so far. Zero-initialise to start. */
struct alias_use {
    size_t nodes, bytes;
};

struct anchor {
    const struct node *node; /* NULL while the value is still being read */
};

/* Adds an anchor to those of a document, in place of any of the same name. NULL if memory ran out. */
struct anchor *yaml_anchor_add(struct table *anchors, slice name, struct arena *arena);

/* Fills `alias`, which lies `depth` levels down and has its origin, with the value that the name stands for.
 * The two share their children. False, with an error, for an unknown name, a cycle, or past a limit. */
bool yaml_alias_resolve(const struct table *anchors, slice name, int depth, struct node *alias,
                        struct alias_use *use, struct diagnostics *diagnostics);

/* Appends at `link` the entries of `source`, a mapping or a list of them, whose keys are not yet in `keys`.
 * So a mapping's own keys win, and then the earlier source. */
void yaml_merge(const struct node *source, struct table *keys, struct node **link, struct arena *arena,
                struct diagnostics *diagnostics);

#endif
