/* The moment that a call's `at` and `at_time_us` choose. */
#ifndef SERVICE_TRAVEL_H
#define SERVICE_TRAVEL_H

#include "server/service/sessions/snapshot.h"

struct destination {
    struct view view;  /* of the live state, or of `past` */
    struct state past; /* it lasts until the store is read again */
    int64_t revision;  /* in force then */
};

/* With neither option, the present. */
enum rpc_error travel(struct call *call, struct destination *destination);

/* The state at that time. Returns 1 if it was pruned, and the state is the oldest that is kept; -1 on
 * failure. */
int travel_to_time(struct call *call, int64_t time_us, struct state *state);

#endif
