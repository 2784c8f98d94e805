/* Builds the construction model from the `construction` mappings of all files. */
#ifndef CONFIG_READ_CONSTRUCTION_H
#define CONFIG_READ_CONSTRUCTION_H

#include "server/config/text/node.h"
#include "server/construction/catalog.h"

/* `mappings` holds struct node. With `always_warn`, validate_on_startup cannot turn the warnings off. */
void read_construction(const struct list *mappings, bool always_warn, struct catalog *catalog,
                       struct diagnostics *diagnostics);

#endif
