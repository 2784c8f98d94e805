/* Finds the states that nothing leads out of. */
#ifndef CONFIG_LINT_EXITS_H
#define CONFIG_LINT_EXITS_H

#include "server/config/lint/lint_reach.h"

struct exit_search {
    struct reach *reach;
    struct reach
        stacked;         /* marks the states in which the stack may hold something, if any rule has `stack` */
    struct exits *exits; /* by rule_slot */
};

/* Follows reach_explore. False if memory ran out. Either way, exits_free follows. */
bool exits_init(struct exit_search *search, struct reach *reach);
void exits_free(struct exit_search *search);

/* Whether it is certain that the state is not terminal, yet no set, timeout, follow-up or back leaves it.
 * Some rule must serve it. */
bool exits_are_lacking(struct exit_search *search, const struct known_tag *state,
                       const struct policy *policy);

#endif
