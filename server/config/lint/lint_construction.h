/* Warns of the slips in construction's names, tags and lists, and of capabilities that no profile has. */
#ifndef CONFIG_LINT_CONSTRUCTION_H
#define CONFIG_LINT_CONSTRUCTION_H

#include "server/config/models/definitions.h"
#include "server/construction/types.h"

/* Takes in one field's value or default, which may be NULL. `is_builtin` tells a class or a reference from a
 * studio's own text. */
void lint_construction_field(struct construction_reader *reader, enum value_kind kind, bool is_builtin,
                             const struct node *value);

/* Takes in a name of a class, which may be NULL. */
void lint_construction_class(struct construction_reader *reader, const struct node *name);

/* Checks the definitions, and compares all that was taken in. The catalog has its profiles by then. */
void lint_construction(struct construction_reader *reader);

#endif
