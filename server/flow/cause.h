/* Which rule made an event that no one asked for. */
#ifndef FLOW_CAUSE_H
#define FLOW_CAUSE_H

#include "proto/model/event.h"
#include "server/flow/rules.h"

struct cause {
    const struct rule *rule; /* NULL if none of these rules would have made it */
    int channel;             /* the rule's */
    struct origin origin;    /* of its `sets` or its `timeout` */
};

/* Of the last event. If that is a follow-up, the first is the change that led to it, and the others are that
 * change's earlier follow-ups. It reads only their channels, tags and `via`. */
struct cause cause_find(const struct rules *rules, const struct event *events, size_t count);

#endif
