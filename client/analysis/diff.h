/* Where two runs first part. Channels, states, data and stacks count, not times, sources, kinds or seq
 * numbers. */
#ifndef ANALYSIS_DIFF_H
#define ANALYSIS_DIFF_H

#include "client/analysis/held_details.h"
#include "client/analysis/held_state.h"
#include "client/analysis/pager.h"

struct diff_side {
    struct run_summary run;
    struct held_state start;     /* after the run's `initial` events */
    struct event event;          /* the next to compare */
    struct held_details details; /* before `event`; with a diff's `only_details`, after it */
    bool has_event;
    bool states_only; /* set it after opening, to let data and stacks differ */
    unsigned channels;
    struct pager pager;
};

/* A `run` of 0 is the current one, and `channels` is a bit mask. Close the side, also on failure. */
gf_result diff_open(struct diff_side *side, gf_client *client, int64_t run, unsigned channels,
                    struct failure *failure);
void diff_close(struct diff_side *side);

struct diff {
    bool same;
    bool only_details; /* the events where they part lead to one state, with other data or stacks */
    int64_t shared;    /* the transitions before they part */
    int start_channel; /* one on which they start differently, or NO_CHANNEL */
};

/* The sides have the same `channels` and `states_only`. If they start alike, each is left at the event where
 * they part, or with none if it ends there. */
gf_result diff_compare(struct diff_side *a, struct diff_side *b, struct diff *diff, struct failure *failure);

#endif
