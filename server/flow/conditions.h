/* What one channel's rules say of the others' states: `requires`, `excludes` and `hold_while`. */
#ifndef FLOW_CONDITIONS_H
#define FLOW_CONDITIONS_H

#include "proto/model/state.h"
#include "server/flow/rules.h"

/* The state of each channel, and no more. */
struct states {
    slice of[CHANNEL_COUNT];
};

struct states states_of(const struct state *state);

/* The first condition that is broken in `after`, and was not in `before`, which may be NULL; and its rule's
 * channel. NULL if there is none. */
const struct condition *conditions_find_broken(const struct rules *rules, const struct states *before,
                                               const struct states *after, int *holder);

/* A bit for each channel whose time stands still. */
unsigned conditions_held(const struct rules *rules, const struct states *states);

#endif
