/* A state machine, as the files of this folder share it. */
#ifndef CLIENT_MACHINE_H
#define CLIENT_MACHINE_H

#include "proto/base/buffer.h"
#include "proto/base/chain.h"
#include "proto/base/name.h"
#include <gameflow.h>

#define MOST_WAITING 8
#define LONGEST_CHAIN 64

struct move {
    struct name state; /* short */
    enum move_kind {
        MOVE_CHANGE,
        MOVE_RENAME, /* the same state by another name, so the last one stays */
        MOVE_JOIN,   /* to where the mirror is, whatever came between */
    } kind;
    bool new_run;  /* every state is left, and there is no last one */
    bool reenters; /* if the machine is there already */
    bool is_restore;
};

/* The hooks for a state or for a branch above it, which is the first `end` bytes of the state's name. */
struct level {
    const gf_state *hooks;
    size_t end;
};

/* The slots double as two lists, outermost first: the states entered, and those that a move leads into. */
struct slot {
    gf_state state;
    struct level active, wanted;
};

struct gf_machine {
    gf_machine_options options;
    const struct followed *followed; /* NULL if it is local, or its client is closed */
    gf_subscription *subscription;
    bool follows;
    struct name current, last;
    struct name restored_last; /* what the latest restore of the channel brought */
    /* Of a local machine: the state that the moves so far end in, and the stack as it will be then. */
    struct name heading;
    struct buffer stack;
    int64_t frame;
    bool has_frame;
    int64_t run;                       /* of the latest move of a following machine */
    struct move waiting[MOST_WAITING]; /* a ring of those that were asked for during a dispatch */
    size_t first_waiting, waiting_count;
    size_t depth;           /* how many states are entered */
    int chain;              /* changes in a row that the hooks of a change asked for */
    bool is_inside;         /* global_enter was due, and global_exit has not been since */
    bool stopping, stopped; /* from before its last exit hooks, and from after them */
    bool dispatching, changing, asked, freed, being_made;
    gf_state other_states;
    const char *hook_state; /* whose hook runs, or NULL */
    struct name other_name;
    struct chain in_checks;
    size_t checked_states;
    struct slot slots[];
};

static inline bool machine_runs_hooks(const gf_machine *machine) {
    return !machine->stopped && !machine->freed;
}

/* For gf_machine_hook_state: notes whose hook is about to run, or with NULL that none does. Returns its
 * hooks. */
const gf_state *machine_turn_to(gf_machine *machine, const struct level *level);

/* A full tag of the followed channel without its root. */
slice machine_short_tag(const gf_machine *machine, slice tag);

/* Makes the move, or during a dispatch lets it wait. A local machine must have room for it. The machine may
 * be gone afterwards. */
gf_result machine_move(gf_machine *machine, struct move move);

/* Ends a dispatch by making the changes that it asked for. The machine may be gone afterwards. */
gf_result machine_settle(gf_machine *machine);

#endif
