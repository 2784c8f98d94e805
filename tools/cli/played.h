/* Whether anybody played an instance. One that a client only connected to still has events: its initial
 * states, and the timeouts that fired. */
#ifndef CLI_PLAYED_H
#define CLI_PLAYED_H

#include "client/analysis/pager.h"

static inline bool played_by_client(const struct event *event) {
    bool is_change = event->kind == KIND_SET || event->kind == KIND_REVERT || event->kind == KIND_FORCE;
    return is_change && event->via != VIA_FOLLOW && event->via != VIA_TIMEOUT;
}

/* Whether the instance's history has such an event. False on failure. */
bool played_ever(gf_client *client, struct failure *failure);

#endif
