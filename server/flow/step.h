/* The flow engine: rules, a state, a command and the time go in; events, a verdict and the next deadline come
 * out. It changes nothing but its result, so a change, its `can_` query and a check of a recording are one
 * code path. */
#ifndef FLOW_STEP_H
#define FLOW_STEP_H

#include "server/flow/command.h"

enum step_status { STEP_DONE, STEP_NO_MEMORY, STEP_TOO_LARGE /* past LIMIT_MOVE_BYTES */ };

/* A refusal too is STEP_DONE. */
enum step_status flow_step(const struct rules *rules, const struct state *state,
                           const struct flow_command *command, int64_t time_us, struct step *step);
void step_free(struct step *step);

#endif
