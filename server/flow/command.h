/* What the step function is asked, and what it answers. */
#ifndef FLOW_COMMAND_H
#define FLOW_COMMAND_H

#include "proto/model/blobs.h"
#include "server/flow/judge.h"
#include "server/flow/timeouts.h"

enum command_kind {
    COMMAND_CHANGE,      /* one change, or a batch of them */
    COMMAND_TIMEOUT,     /* a channel's timeout fires, due or not; without one, nothing happens */
    COMMAND_RESTORE,     /* channels go back to a saved state */
    COMMAND_START,       /* a new instance takes its initial states */
    COMMAND_NEW_RUN,     /* each channel goes to its initial state, or to none */
    COMMAND_EMPTY_RUN,   /* a new run for a replay to fill: each goes to none */
    COMMAND_ADOPT_RULES, /* states follow the redirects, roots and holds of rules that are new */
};

struct flow_command {
    enum command_kind kind;
    const struct change *changes; /* at most LIMIT_BATCH */
    size_t count;
    bool parallel, skip_redundant;
    int channel; /* of a timeout */
    /* For a restore. Its tags are well formed, and its times in state are read as of its event. */
    const struct state *saved;
    unsigned channels; /* a bit for each to restore */
    bool force;
    /* For the events. */
    slice source;
    int64_t frame;
    bool has_frame;
    int64_t jump_us; /* how far the run's clock has leapt since the state's event */
};

/* Zero-initialise one, and use it for step after step. It borrows from the rules, the command and the state;
 * but the verdict, the amends and all of each event except its `from` do not borrow from the state, which may
 * so be changed meanwhile. */
struct step {
    struct buffer events; /* struct event, numbered on from the state */
    struct amends amends; /* after the events */
    struct state after;
    /* Of the change that was refused, or else a success. A sequential batch keeps its earlier moves. */
    struct verdict verdict;
    size_t judged;       /* changes, with the refused one */
    size_t failed_at;    /* the change that the verdict is of */
    bool has_undeclared; /* one of those named a tag that the rules do not declare */
    int64_t deadline_us; /* when time alone would next change the state, or NO_DEADLINE */
    struct blobs blobs;
};

static inline size_t step_event_count(const struct step *step) {
    return BUFFER_COUNT(&step->events, struct event);
}

static inline const struct event *step_events(const struct step *step) {
    return BUFFER_ITEMS(&step->events, struct event);
}

#endif
