/* A state machine, as the files of this folder share it. */
#ifndef CLIENT_MACHINE_H
#define CLIENT_MACHINE_H

#include "proto/base/chain.h"
#include "proto/base/name.h"
#include <gameflow.h>

#define MOST_WAITING 8

struct move {
    struct name state; /* short */
    enum move_kind {
        MOVE_CHANGE,
        MOVE_RENAME, /* the same state by another name, so the last one stays */
        MOVE_JOIN,   /* to where the mirror is, whatever came between */
    } kind;
    bool new_run; /* every state is left, and there is no last one */
};

/* The slots double as two lists, outermost first: the states entered, and those that a move leads into. */
struct slot {
    gf_state state;
    const gf_state *active, *wanted;
};

struct gf_machine {
    gf_machine_options options;
    const struct followed *followed; /* NULL if it is local, or its client is closed */
    gf_subscription *subscription;
    bool follows;
    struct name current, last;
    int64_t run;                       /* of the latest move of a following machine */
    struct move waiting[MOST_WAITING]; /* a ring of those that were asked for during a dispatch */
    size_t first_waiting, waiting_count;
    size_t depth; /* how many states are entered */
    int chain;    /* changes in a row that the hooks of a change asked for */
    bool dispatching, changing, asked, freed, being_made;
    struct chain in_checks;
    size_t checked_states;
    struct slot slots[];
};

/* Ends a dispatch by making the changes that it asked for. The machine may be gone afterwards. */
gf_result machine_settle(gf_machine *machine);

#endif
