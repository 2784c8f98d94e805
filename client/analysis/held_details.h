/* Each channel's data and stack, followed through events in memory of their own. Zero-initialise to start. */
#ifndef ANALYSIS_HELD_DETAILS_H
#define ANALYSIS_HELD_DETAILS_H

#include "client/analysis/answers.h"
#include "client/analysis/failure.h"

/* As the protocol has them; NULL if empty. */
struct held_details {
    gf_value *data[CHANNEL_COUNT], *stacks[CHANNEL_COUNT];
};

gf_result held_details_take(struct held_details *held, const gf_value *snapshot, struct failure *failure);
gf_result held_details_apply(struct held_details *held, const struct event *event, struct failure *failure);

/* What a new configuration changed right after the event. */
gf_result held_details_amend(struct held_details *held, const struct event *event, struct failure *failure);

/* The order of the data's keys does not count, nor the case of a stack's states. */
bool held_details_equal(const struct held_details *a, const struct held_details *b, int channel);

void held_details_free(struct held_details *held);

#endif
