/* Warns of an `always_allow`, `closed`, `default`, `sets`, `stack`, `timeout` or condition that is certain to
 * do nothing, or to be refused. */
#ifndef CONFIG_LINT_EFFECTS_H
#define CONFIG_LINT_EFFECTS_H

#include "server/config/lint/lint_reach.h"

/* A rule that is being checked. */
struct rule_check {
    struct reach *reach; /* turned to the rule's channel */
    struct diagnostics *diagnostics;
    const struct rule *rule;
    const struct policy *policy; /* of the rule and those above it */
    const char *key;             /* in short */
};

/* Makes the rule the subject of what is diagnosed next, with another state or NULL. */
void rule_check_turn_to(const struct rule_check *check, const struct known_tag *other);

/* Which of a rule's fields tell in some state that it serves. Zero-initialise to start. */
struct effects {
    bool always_allows, stacks, times_out;
    bool has_nearer_sets;
};

/* Adds what the policy's rule of that index does in one state, or with NULL in those that are not named. */
void effects_note(struct effects *effects, const struct policy *policy, size_t index,
                  const struct known_tag *state);

/* For a rule that serves some state. */
void lint_effects(const struct rule_check *check, const struct effects *effects);

/* For a rule with a `default`, which serves none. */
void lint_default(const struct rule_check *check);

/* Where the first of the rule's files that gives one of these fields has it. */
struct origin rule_origin_of_field(const struct rule *rule, unsigned fields);

#endif
