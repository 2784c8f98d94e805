/* Where one channel's rules lead: the search that the warnings about paths share. */
#ifndef CONFIG_LINT_REACH_H
#define CONFIG_LINT_REACH_H

#include "server/config/diagnostics.h"
#include "server/flow/policy.h"

/* What the search knows of one tag. */
struct spot {
    const struct known_tag *via; /* the state from which it was first reached */
    size_t unreached;            /* states and parents at or below it */
    /* `child` and `sibling`, less the branches in which all is reached. */
    const struct known_tag *open_child, *open_sibling;
    bool is_state;
    bool is_parent; /* no state, but it has one below it and a game may set it */
    bool reached;
    bool expanded[2]; /* its rule and its branch rule */
};

struct reach {
    const struct rules *rules;
    struct spot *spots; /* by the tag's index */
    const struct known_tag **queue;
    size_t queued;
    size_t steps_left;
};

/* False if memory ran out. Either way, reach_free follows. */
bool reach_init(struct reach *reach, const struct rules *rules);
void reach_free(struct reach *reach);

/* Marks what can be reached from the initial state or, if there is none, from any state. */
void reach_explore(struct reach *reach, int channel);

/* Takes one step from an allowance that grows in line with the configuration. Once it is false, it stays so,
 * and what a search did not find proves nothing. */
static inline bool reach_step(struct reach *reach) {
    if (!reach->steps_left) return false;
    reach->steps_left--;
    return true;
}

/* The nearest rule with a say in where the state may go, or NULL. States that share it go to the same places.
 */
const struct rule *reach_deciding_rule(const struct policy *policy);

static inline struct origin rule_origin(const struct rule *rule) {
    return ((const struct rule_part *)rule->parts.items[0])->origin;
}

/* Warns of each parent that can be set and is a way round its children's rules. Follows reach_explore. */
void lint_parents(struct reach *reach, int channel, struct diagnostics *diagnostics);

#endif
