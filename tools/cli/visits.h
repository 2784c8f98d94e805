/* History as visits: stretches of time that a channel spent in one state. */
#ifndef CLI_VISITS_H
#define CLI_VISITS_H

#include "tools/cli/pager.h"

struct visit {
    int channel;
    struct name state, source;
    int64_t seq; /* of the event that began it; 0 if that was pruned */
    int64_t start_us, end_us;
};

struct visitor {
    void (*on_visit)(const struct visit *visit, void *context);
    void (*on_event)(const struct event *event, void *context); /* may be NULL */
    void *context;
    struct roots roots; /* filled before the first call */
};

/* Walks the run that --run names, the current one, or --all-runs; returns its number, or 0 for all. A run's
 * last visits end with its last event, or in a live run now. */
int64_t visits_walk(const struct cli *cli, gf_client *client, struct visitor *visitor);

#endif
