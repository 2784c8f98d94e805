/* Plays a recorded history again under other rules, move by move, and says where it would now go otherwise.
 * Each move starts from the states that were recorded, so one finding causes no others; stacks and times
 * follow the rules. */
#ifndef CONFIG_AUDIT_H
#define CONFIG_AUDIT_H

#include "proto/model/state_texts.h"
#include "proto/model/transition_cache.h"
#include "server/config/coverage.h"
#include "server/flow/explain.h"
#include "server/flow/step.h"

enum finding_kind {
    FINDING_REFUSED, /* the event's change would be refused */
    FINDING_MOVE,    /* its move would leave a channel in another state */
    FINDING_TIMEOUT, /* a timeout would have fired before it */
    FINDING_INITIAL, /* its run would have started in another state */
};

/* It lasts for the call that it is given to. */
struct finding {
    enum finding_kind kind;
    const struct event *event;
    slice message;
    /* Of a refusal. */
    const struct verdict *verdict;
    const struct explanation *explanation;
    /* Of the others: the channel, its state in the recording, and the one that it would have. */
    int channel;
    slice recorded, would_be;
};

/* Zero-initialise, then set the first three. */
struct audit {
    const struct rules *rules;
    void (*report)(const struct finding *finding, void *context);
    void *context;

    int64_t checked; /* the changes that were judged so far */
    bool failed;     /* memory ran out */
    struct coverage coverage;

    struct transition_cache
        passed; /* the plain sets that were allowed by themselves, and noted as coverage */
    struct state state;
    struct state_texts texts;
    size_t recorded_depths[CHANNEL_COUNT]; /* of the stacks */
    unsigned overdue;                      /* channels whose timeout was reported since they last changed */
    bool is_at_start;                      /* of a run, with only `initial` events so far */
    struct buffer move;                    /* struct event: those so far of a move of several */
    struct blobs move_texts;
    struct buffer changes, askers; /* a move's struct change, and the index of each one's event */
    struct step step;
    struct buffer message;
};

/* Starts on one history, from the state before its first event. */
void audit_begin(struct audit *audit, const struct state *opening);
/* Takes the next event, with its details. It borrows nothing. */
void audit_event(struct audit *audit, const struct event *event);
void audit_end(struct audit *audit);

void audit_free(struct audit *audit);

#endif
