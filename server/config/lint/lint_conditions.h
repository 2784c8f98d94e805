/* Warns of conditions that cannot be met. */
#ifndef CONFIG_LINT_CONDITIONS_H
#define CONFIG_LINT_CONDITIONS_H

#include "server/config/lint/lint_effects.h"

/* Of a rule's conditions that contradict one another or those above, and of a `sets` that breaks one. */
void lint_conditions(const struct rule_check *check, const struct effects *effects);

#endif
