/* Which channels can affect each other, by conditions, `sets` and `hold_while`. Each mask has a bit for each
 * channel. An answer may name more channels than a move touches, but never fewer. */
#ifndef PROOF_LINKS_H
#define PROOF_LINKS_H

#include "server/config/proof/tuples.h"
#include "server/flow/policy.h"

struct links {
    const struct rules *rules;
    struct link_of_tag *tags;            /* by the tag's index */
    unsigned group[CHANNEL_COUNT];       /* the channel, and all that are linked to it */
    unsigned judged_with[CHANNEL_COUNT]; /* those that share a condition with it, on either side */
    unsigned held_by[CHANNEL_COUNT];
};

/* False if memory ran out; free it either way. */
bool links_init(struct links *links, const struct rules *rules);
void links_free(struct links *links);

/* Makes one group of theirs. */
void links_join(struct links *links, unsigned channels);

/* The channels that follow-ups may move when a state with this policy is entered. */
unsigned links_followers(const struct links *links, const struct policy *policy);

/* The channels whose states the conditions read when these have moved. */
unsigned links_judged_with(const struct links *links, unsigned moved);

/* The same for any two states of a channel that no condition or hold can tell apart. */
struct tuple links_view(const struct links *links, slice state, const struct policy *policy);

#endif
