/* Decides transitions. Nothing here changes any state, so a change and its `can_` query are one code path. */
#ifndef FLOW_JUDGE_H
#define FLOW_JUDGE_H

#include "server/flow/policy.h"

struct change {
    int channel;        /* -1 if the caller named none of the eight */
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
    struct name to;      /* full, redirected, and spelled as configured */
    slice given;         /* the text at fault, for an unknown channel or a malformed tag */
    const char *problem; /* what is wrong with a malformed tag */
    bool revert;
};

/* Expands and redirects a tag. Returns NULL, or what is wrong with it. */
const char *judge_resolve(const struct rules *rules, int channel, slice input, struct name *tag);

/* The verdict borrows from `change` and `current`. `previous` matters only to a revert. */
void judge_change(const struct rules *rules, const struct change *change, slice current, slice previous,
                  struct verdict *verdict);

struct batch {
    bool parallel, skip_redundant;
    size_t count;
    struct change changes[LIMIT_BATCH];

    /* Filled by judge_batch. Of the first `passed` verdicts, each success is to be applied. */
    size_t passed, applied;
    const struct verdict *refusal; /* NULL if the batch succeeds */
    struct verdict verdicts[LIMIT_BATCH];
};

void judge_batch(const struct rules *rules, const slice states[CHANNEL_COUNT], struct batch *batch);

/* Where new rules leave a stored state: redirected, or empty if it now lies outside the channel. */
slice judge_carry_over(const struct rules *rules, int channel, slice state);

#endif
