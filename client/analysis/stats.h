/* Visits, time in state and transition counts. Memory grows with the distinct states and transitions, and not
 * with the history. */
#ifndef ANALYSIS_STATS_H
#define ANALYSIS_STATS_H

#include "client/analysis/visits.h"
#include "proto/base/arena.h"
#include "proto/base/table.h"
#include "proto/model/transition_cache.h"

/* Of the state `to`; or of a transition, which has no times. Tags that differ only in case count as one. */
struct tally {
    slice from, to;
    int64_t count, total_us, longest_us;
    int64_t held_us;           /* the part of the total for which the time in state stood still */
    int64_t histories;         /* in a sum: how many of its parts have this tally */
    int64_t by_via[VIA_COUNT]; /* of a transition: its count, by how it came about */
};

struct tallies {
    struct list items; /* struct tally, the heaviest first */
    struct table index;
};

struct stats {
    int64_t run;       /* 0 for all */
    int64_t histories; /* in a sum: how many were added */
    struct roots roots;
    struct tallies states[CHANNEL_COUNT], transitions[CHANNEL_COUNT];
    unsigned channels;
    struct arena arena;
    struct transition_cache cache; /* of the tallies, while they are gathered */
};

/* `channels` is a bit mask. An initial state is a visit, and no transition. Free the stats, also on failure.
 */
gf_result stats_gather(struct stats *stats, gf_client *client, struct visit_range range, unsigned channels,
                       struct failure *failure);

/* Adds one history's stats to a sum, which starts zeroed and takes the roots of the first. False if memory
 * ran out. After the last, or none, finish the sum. */
bool stats_add(struct stats *sum, const struct stats *part);
void stats_finish(struct stats *sum);

/* States weigh by their time, and transitions by their count. Never 0. */
int64_t stats_weight(const struct tally *tally);

void stats_free(struct stats *stats);

#endif
