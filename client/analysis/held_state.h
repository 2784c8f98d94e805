/* An instance as it stood after one event, in memory of its own, so that later events can be applied to it.
 * Zero-initialise one to start. */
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

/* A seq within a parallel batch stands for the batch's last. */
gf_result held_state_load(struct held_state *held, gf_client *client, int64_t seq, struct failure *failure);

gf_result held_state_assign(struct held_state *held, const struct state *state, struct failure *failure);
gf_result held_state_apply(struct held_state *held, const struct event *event, struct failure *failure);

void held_state_free(struct held_state *held);

#endif
