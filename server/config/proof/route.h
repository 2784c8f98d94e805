/* A shortest way from a given state to a goal, by the moves that a proof tries. */
#ifndef PROOF_ROUTE_H
#define PROOF_ROUTE_H

#include "server/config/proof/goal.h"
#include "server/config/proof/way.h"

/* Zero-initialise one. It borrows from the rules. */
struct route {
    struct way way;
    unsigned hopeless; /* the goal's channels in the groups that have no way; if any, there is none */
    struct arena arena;
};

/* The state's stacks count, and its times do not. */
enum search_status route_find(struct route *route, const struct rules *rules, const struct state *start,
                              const struct goal *goal, struct search_budget *budget);
void route_free(struct route *route);

#endif
