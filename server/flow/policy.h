/* What the rules say of one state: its own rule and the branch rules above it, combined. */
#ifndef FLOW_POLICY_H
#define FLOW_POLICY_H

#include "server/flow/rules.h"

#define POLICY_MAX_RULES 130 /* a tag has at most 128 segments */

struct policy {
    /* The nearest rule that sets each field, or NULL. */
    const struct rule *allow, *revert, *terminal, *closed, *timeout, *error_code, *description;
    size_t count;
    const struct rule *rules[POLICY_MAX_RULES]; /* every rule that serves the state, nearest first */
};

/* An empty state has an empty policy. */
void policy_of(const struct rules *rules, slice state, struct policy *policy);

/* The same without a search, for a state that is known. */
void policy_of_tag(const struct known_tag *tag, struct policy *policy);

/* Only `rules` and `count`: the keys that a channel newly comes under, when it goes from one state to
 * another. A re-entry comes under the state's own key again. */
void policy_of_entered(const struct rules *rules, slice from, slice to, bool reenters, struct policy *keys);

bool policy_is_terminal(const struct policy *policy);
/* Whether it lets a state go only where a list says. */
bool policy_is_closed(const struct policy *policy);
/* Whether `allow` or `always_allow` covers the target. */
bool policy_lists(const struct policy *policy, const struct known_tag *target);
bool policy_may_revert(const struct policy *policy);
bool policy_vetoes(const struct policy *policy, const struct known_tag *target);

/* `target` is the destination, or its nearest known parent. REASON_NONE if the move is allowed. */
enum reason policy_check(const struct policy *policy, const struct known_tag *target);

/* The same for what the configuration itself asks for, and for a re-entry, which need no `allow`. */
enum reason policy_check_unlisted(const struct policy *policy, const struct known_tag *target);

/* Calls `visit` with the place of each rule that gives the field behind a refusal. */
void policy_each_origin(const struct policy *policy, enum reason reason,
                        void (*visit)(const struct origin *origin, void *context), void *context);

#endif
