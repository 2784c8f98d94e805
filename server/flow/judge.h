/* Decides whether the rules allow one change, taken by itself. */
#ifndef FLOW_JUDGE_H
#define FLOW_JUDGE_H

#include "proto/model/stack.h"
#include "proto/model/state.h"
#include "server/flow/policy.h"

enum operation { OP_SET, OP_REVERT, OP_BACK, OP_RESTORE };

/* Of the three that a step of a batch may be. It ends with NULL. */
extern const char *const operation_words[];

struct change {
    enum operation op;  /* not OP_RESTORE */
    int channel;        /* NO_CHANNEL if the caller named none of the eight */
    slice channel_name; /* as given, for the message in that case */
    slice tag;          /* as given: short or full, perhaps malformed. For a back, its `to` or nothing. */
    slice expect;
    bool has_expect;
    /* For a set. */
    bool force, push, reenter;
    slice data;
};

struct verdict {
    enum code code;
    enum reason reason;
    enum operation op;
    int channel;
    slice from;
    struct name to;                /* full, redirected, and spelled as configured */
    const struct known_tag *known; /* `to`, if the rules know it */
    slice given;                   /* the text at fault, for an unknown channel or a malformed tag */
    const char *problem;           /* what is wrong with a malformed tag */
    bool reenters;
    struct stack_entry entry;      /* that a back goes to */
    slice below;                   /* the stack below that */
    const struct timeout *timeout; /* that asked for it, or NULL */

    /* The follow-up that was refused, for this reason, and the state that it found. NULL if none was. */
    const struct follow_up *follow_up;
    slice follow_up_from;

    /* For REASON_CONDITION: whose rule it is, and the two states in which the move would have ended. */
    const struct condition *condition;
    int holder;
    slice holder_state, other_state;
};

/* A success, until it is refused. */
void verdict_begin(struct verdict *verdict, int channel, slice from);
/* Gives false. */
bool verdict_refuse(struct verdict *verdict, enum code code, enum reason reason);

/* Expands and redirects a tag. Returns NULL, or what is wrong with it. */
const char *judge_resolve(const struct rules *rules, int channel, slice input, struct name *tag);

/* The verdict borrows from the state and the change. */
void judge_change(const struct rules *rules, const struct state *state, const struct change *change,
                  struct verdict *verdict);

/* Whether the verdict's `to` lies inside its channel, and is declared if that is strict. If not, it is
 * refused. */
bool judge_place(const struct rules *rules, struct verdict *verdict);

/* Where new rules leave a stored state: redirected, or empty if it now lies outside the channel. */
slice judge_carry_over(const struct rules *rules, int channel, slice state);

#endif
