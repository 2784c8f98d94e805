/* An instance as it stood after one event, in memory of its own, so that later events can be applied to it.
 * It follows each channel's `state` and `since_us`, and nothing else of it. Zero-initialise one to start. */
#ifndef ANALYSIS_HELD_STATE_H
#define ANALYSIS_HELD_STATE_H

#include "client/analysis/answers.h"
#include "client/analysis/failure.h"
#include "proto/model/state_texts.h"

struct held_state {
    struct state state;
    struct roots roots;
    struct state_texts texts;
};

/* A seq within a move stands for the move's last. This alone also gives the stacks, data and times in state.
 */
gf_result held_state_load(struct held_state *held, gf_client *client, int64_t seq, struct failure *failure);

gf_result held_state_take(struct held_state *held, const gf_value *snapshot, struct failure *failure);
gf_result held_state_assign(struct held_state *held, const struct state *state, struct failure *failure);
gf_result held_state_apply(struct held_state *held, const struct event *event, struct failure *failure);

void held_state_free(struct held_state *held);

#endif
