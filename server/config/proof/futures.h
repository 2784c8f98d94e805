/* What can still happen from each combination of a finished search. */
#ifndef PROOF_FUTURES_H
#define PROOF_FUTURES_H

#include "server/config/proof/search.h"

/* Gives each node the flags of all that it can reach, and returns in `all` those that any has. False if
 * memory ran out. */
bool futures_spread(struct search *search, uint32_t *all);

#endif
