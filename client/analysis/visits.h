/* History as visits: stretches of time that a channel spent in one state. */
#ifndef ANALYSIS_VISITS_H
#define ANALYSIS_VISITS_H

#include "client/analysis/pager.h"

struct visit {
    int channel;
    slice state, source;
    int64_t seq;          /* of the event that began it; 0 if that was pruned */
    enum via via;         /* of that event */
    const gf_value *data; /* that it began with, or NULL */
    int64_t start_us, end_us;
    int64_t held_us; /* for so much of it, the channel's time in state stood still */
};

/* Whether the event ends its channel's visit and begins the next. A re-entry does. A restore to the state
 * that the channel is in does not, since every restore has such events for the channels that it has no news
 * for. */
bool visits_turn_at(const struct event *event);

/* A run's last visits end with its last event, and the current run's at `now_us` if that is later. */
struct visit_range {
    int64_t run; /* 0 for the current one */
    bool all_runs;
    int64_t now_us;
};

/* A callback's argument lasts until it returns. One that fails fills the failure, and that ends the walk. */
struct visitor {
    gf_result (*on_visit)(const struct visit *visit, void *context, struct failure *failure);
    /* Each event at which visits turn, after the visit that it ends. May be NULL. */
    gf_result (*on_event)(const struct event *event, void *context, struct failure *failure);
    void *context;
    /* The walk fills these before its first call. */
    struct roots roots;
    int64_t run; /* 0 for all */
};

/* Visits come in the order in which they ended. */
gf_result visits_walk(gf_client *client, struct visit_range range, struct visitor *visitor,
                      struct failure *failure);

#define NOT_ENDED (-1)

/* For the first `count` events of a page of this pager: when the state that each entered was left, or
 * NOT_ENDED. It looks past the page and the filter. */
gf_result visits_find_ends(const struct pager *pager, const gf_value *events, size_t count, int64_t *ends_us,
                           struct failure *failure);

#endif
