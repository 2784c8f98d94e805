/* Decides whether the rules allow one change. */
#ifndef FLOW_JUDGE_H
#define FLOW_JUDGE_H

#include "proto/model/state.h"
#include "server/flow/policy.h"

struct change {
    int channel;        /* NO_CHANNEL if the caller named none of the eight */
    slice channel_name; /* as given, for the message in that case */
    slice tag;          /* as given: short or full, perhaps malformed */
    slice expect;
    bool has_expect, force, revert;
};

struct verdict {
    enum code code;
    enum reason reason;
    int channel;
    slice from;
    struct name to;                /* full, redirected, and spelled as configured */
    const struct known_tag *known; /* `to`, if the rules know it */
    slice given;                   /* the text at fault, for an unknown channel or a malformed tag */
    const char *problem;           /* what is wrong with a malformed tag */
    bool revert;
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

/* Where new rules leave a stored state: redirected, or empty if it now lies outside the channel. */
slice judge_carry_over(const struct rules *rules, int channel, slice state);

#endif
