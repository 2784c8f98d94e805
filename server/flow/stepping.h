/* For the step function's own files: one call of it, and the events that it gathers. */
#ifndef FLOW_STEPPING_H
#define FLOW_STEPPING_H

#include "server/flow/command.h"
#include "server/flow/conditions.h"

struct stepping {
    const struct rules *rules;
    const struct state *before;
    const struct flow_command *command;
    struct step *step;
    int64_t run, time_us;
    /* Of the move under way. */
    size_t first_event;
    struct states start; /* only if the rules have conditions */
};

/* A text that outlasts the state, and is spelled as configured. */
slice stepping_keep_tag(struct stepping *stepping, slice tag);

/* The time at which to read the clocks of the state so far. */
int64_t stepping_now(const struct stepping *stepping);

/* Adds an event of the channel to be filled in further, and then given to stepping_apply before the next.
 * NULL if memory ran out, or the events have grown too large. */
struct event *stepping_add(struct stepping *stepping, int channel, enum kind kind, slice to);
void stepping_apply(struct stepping *stepping, struct event *event);

/* Gives an event the stack, if that is not the one that its channel has. */
void stepping_give_stack(struct stepping *stepping, struct event *event, slice stack);

void stepping_begin_move(struct stepping *stepping);
/* False if the move has broken a condition, which the verdict then names. */
bool stepping_check_conditions(struct stepping *stepping);
/* Gives the move's events a `batch`, if they are several or `always`. */
void stepping_end_move(struct stepping *stepping, bool always);
/* Takes the move's events back. */
void stepping_drop_move(struct stepping *stepping);

#endif
