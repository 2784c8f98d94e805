/* When time alone would change a state. */
#ifndef FLOW_TIMEOUTS_H
#define FLOW_TIMEOUTS_H

#include "proto/model/state.h"
#include "server/flow/rules.h"

#define NO_DEADLINE INT64_MAX

/* The timeout of the channel's state, whether it is held or not. NULL if there is none, if it leads to that
 * same state, or if the latest event was replayed. */
const struct timeout *timeout_of(const struct rules *rules, const struct state *state, int channel);

/* When it is due, or NO_DEADLINE. */
int64_t timeout_deadline(const struct rules *rules, const struct state *state, int channel);

/* The earliest of the channels in the mask. */
int64_t timeouts_deadline(const struct rules *rules, const struct state *state, unsigned channels);

#endif
