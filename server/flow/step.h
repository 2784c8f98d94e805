/* The flow engine: rules, a state, a command and the time go in; events, a verdict and the next deadline come
 * out. It changes nothing but its result, so a change, its `can_` query and a check of a recording are one
 * code path. */
#ifndef FLOW_STEP_H
#define FLOW_STEP_H
#include "proto/base/buffer.h"
#include "proto/model/state.h"
#include "server/flow/judge.h"

enum command_kind {
    COMMAND_CHANGE,      /* one change, or a batch of them */
    COMMAND_START,       /* a new instance takes its initial states */
    COMMAND_NEW_RUN,     /* each channel goes to its initial state, or to none */
    COMMAND_EMPTY_RUN,   /* a new run for a replay to fill: each goes to none */
    COMMAND_ADOPT_RULES, /* states follow the redirects and roots of rules that are new */
};

struct flow_command {
    enum command_kind kind;
    const struct change *changes; /* at most LIMIT_BATCH */
    size_t count;
    bool parallel, skip_redundant;
    /* For the events. */
    slice source;
    int64_t frame;
    bool has_frame;
};

#define STEP_NO_DEADLINE INT64_MAX

/* Zero-initialise one, and use it for step after step. It borrows from the rules, the command and the state;
 * but the verdict, the amends and each event's `to` do not borrow from the state, which may so be changed
 * meanwhile. */
struct step {
    struct buffer events; /* struct event, numbered on from the state */
    struct amends amends; /* after the events */
    struct state after;
    /* Of the change that was refused, or else a success. A sequential batch keeps its events until then. */
    struct verdict verdict;
    size_t judged;       /* changes, with the refused one */
    bool has_undeclared; /* one of those named a tag that the rules do not declare */
    int64_t deadline_us; /* when time alone would next change the state */
    struct arena texts;
};

/* Fails only if memory ran out. */
int flow_step(const struct rules *rules, const struct state *state, const struct flow_command *command,
              int64_t time_us, struct step *step);
void step_free(struct step *step);

static inline size_t step_event_count(const struct step *step) {
    return BUFFER_COUNT(&step->events, struct event);
}

static inline const struct event *step_events(const struct step *step) {
    return BUFFER_ITEMS(&step->events, struct event);
}

#endif
