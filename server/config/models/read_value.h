/* Checks one field's value against its kind, and reads it. */
#ifndef CONFIG_READ_VALUE_H
#define CONFIG_READ_VALUE_H

#include "server/config/models/definitions.h"
#include "server/construction/types.h"

/* The value lives in the catalog's arena. With no node it is the kind's unset value. Required components are
 * also added to `asset`, which only that kind needs. Components that are given go to read_components. */
struct field_value read_value(struct construction_reader *reader, enum value_kind kind,
                              const struct node *node, struct asset *asset);

/* Both return the catalog's copy, which is empty if there is no such value. */
slice read_string(struct construction_reader *reader, const struct node *node);
slice read_optional_tag(struct construction_reader *reader, const struct node *node);

/* What a studio's list or map holds has no declared type, so its form decides: null, true, false, a
 * decimal number, or else text. */
struct field_value read_untyped(struct arena *arena, const struct node *node);

#endif
