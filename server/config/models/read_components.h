/* Reads an asset's `components`, and merges them by name with those that it inherits. */
#ifndef CONFIG_READ_COMPONENTS_H
#define CONFIG_READ_COMPONENTS_H

#include "server/config/models/definitions.h"

/* Returns the field's value, in the catalog's arena, and adds each component to `asset`. `inherited` is the
 * same field of the asset's parent, or NULL if it has no parent. */
struct field_value read_components(struct construction_reader *reader, const struct node *node,
                                   struct asset *asset, const struct field_value *inherited);

#endif
