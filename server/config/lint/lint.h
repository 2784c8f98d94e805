/* Warns of what valid rules hide: holes, unreachable states, dead ends, rules without effect and likely
 * typos. */
#ifndef CONFIG_LINT_H
#define CONFIG_LINT_H

#include "server/config/diagnostics.h"

void lint_rules(const struct rules *rules, struct diagnostics *diagnostics);

/* The part of lint_rules that finds sibling states that look alike or are one typo apart. */
void lint_typos(const struct rules *rules, struct diagnostics *diagnostics);

#endif
