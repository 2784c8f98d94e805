/* Moves that lead somewhere, and what a search for them may spend. */
#ifndef PROOF_WAY_H
#define PROOF_WAY_H

#include "proto/base/buffer.h"
#include <stdint.h>

enum way_kind { WAY_SET, WAY_BACK, WAY_TIMEOUT };

struct way_step {
    enum way_kind kind;
    int channel;
    slice from;
    slice to;         /* what a set names; else the state that the channel ends in */
    int64_t after_us; /* of a timeout */
};

struct way {
    struct way_step *steps;
    size_t count;
};

#define LIMIT_COMBINATIONS 5000000

struct search_budget {
    size_t limit; /* of combinations */
    size_t spent;
    /* Called often, with those found so far. It may be NULL. */
    void (*on_progress)(size_t combinations, void *context);
    void *context;
};

enum search_status { SEARCH_DONE, SEARCH_NO_MEMORY, SEARCH_TOO_LARGE };

#endif
