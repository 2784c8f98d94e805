/* Where two runs first part. Only channels and states count, not times, sources, kinds or seq numbers. */
#ifndef ANALYSIS_DIFF_H
#define ANALYSIS_DIFF_H

#include "client/analysis/held_state.h"
#include "client/analysis/pager.h"

struct diff_side {
    struct run_summary run;
    struct held_state start; /* after the run's `initial` events */
    struct event event;      /* the next to compare */
    bool has_event;
    unsigned channels;
    struct pager pager;
};

/* A `run` of 0 is the current one, and `channels` is a bit mask. Close the side, also on failure. */
gf_result diff_open(struct diff_side *side, gf_client *client, int64_t run, unsigned channels,
                    struct failure *failure);
void diff_close(struct diff_side *side);

struct diff {
    bool same;
    int64_t shared;    /* the transitions before they part */
    int start_channel; /* one on which they start in different states, or NO_CHANNEL */
};

/* The sides have the same channels. If they start alike, each is left at the event where they part, or with
 * none if it ends there. */
gf_result diff_compare(struct diff_side *a, struct diff_side *b, struct diff *diff, struct failure *failure);

#endif
