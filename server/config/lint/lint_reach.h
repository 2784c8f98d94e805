/* Where the rules lead: the search that the warnings about paths share. */
#ifndef CONFIG_LINT_REACH_H
#define CONFIG_LINT_REACH_H

#include "server/config/diagnostics.h"
#include "server/flow/policy.h"

/* What the search knows of one tag. */
struct spot {
    const struct known_tag *via; /* the state from which it was first reached, if of its channel */
    size_t unreached;            /* states and parents at or below it */
    /* `child` and `sibling`, less the branches in which all is reached. */
    const struct known_tag *open_child, *open_sibling;
    const struct known_tag *next_followed;
    bool is_state;  /* a tag with a `default` is neither this nor a parent, as no set ends there */
    bool is_parent; /* no state, but it has one below it and a game may set it */
    bool reached;
    bool is_followed; /* some `sets` that may fire leads here */
};

/* What the search has done with one rule. */
struct progress {
    size_t always_reached; /* the first so many entries of `always_allow` have nothing more to give */
    bool expanded;
};

struct reach {
    const struct rules *rules;
    struct spot *spots;        /* by the tag's index */
    struct progress *progress; /* by rule_slot */
    const struct known_tag **queue;
    size_t queued;
    bool keeps_stack; /* it takes no way that clears the stack */
    int channel;
    size_t steps_left;                               /* of that channel */
    size_t allowances[CHANNEL_COUNT];                /* of the others */
    const struct known_tag *followed[CHANNEL_COUNT]; /* the first of a list, through `next_followed` */
    bool returns_to_initial[CHANNEL_COUNT];
};

/* False if memory ran out. Either way, reach_free follows. */
bool reach_init(struct reach *reach, const struct rules *rules);
void reach_free(struct reach *reach);

/* Marks what sets, timeouts and follow-ups can reach from each channel's initial state or, if it has none,
 * from any state. Conditions are taken to hold. */
void reach_explore(struct reach *reach);

/* Instead marks the states in which the stack may hold what a rule has pushed. `all` has been explored. */
void reach_explore_stacked(struct reach *reach, const struct reach *all);

/* Makes the steps that follow count against this channel. */
void reach_turn_to(struct reach *reach, int channel);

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

/* The nearest rule with a `stack`, or NULL. */
const struct rule *reach_stack_rule(const struct policy *policy);

/* Where the state's timeout takes it; NULL if it has none, or that is refused or passed over. */
const struct known_tag *reach_timeout_target(const struct policy *policy, const struct known_tag *state);

/* Whether a state with this policy is open by oversight, as no rule speaks of where it may go. */
bool reach_lacks_rule(const struct reach *reach, const struct policy *policy);

/* In short. */
static inline const char *reach_name(const struct reach *reach, const struct known_tag *tag) {
    int channel = tag->channel >= 0 ? tag->channel : reach->channel;
    return tag_short(tag->name, name_slice(&reach->rules->roots[channel])).ptr;
}

/* For arrays with an item for each rule. */
static inline size_t rule_slots(const struct rules *rules) {
    return 2 * rules->tags.count;
}

static inline size_t rule_slot(const struct rule *rule) {
    size_t first = 2 * (size_t)rule->tag->index;
    return rule->branch ? first + 1 : first;
}

static inline struct origin rule_origin(const struct rule *rule) {
    return ((const struct rule_part *)rule->parts.items[0])->origin;
}

/* Warns of each parent in the channel that can be set and is a way round its children's rules. Follows
 * reach_explore. */
void lint_parents(struct reach *reach, struct diagnostics *diagnostics);

#endif
