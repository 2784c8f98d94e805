/* The game's subscriptions: takes events from the backlog to their callbacks. */
#ifndef CLIENT_SUBSCRIPTIONS_H
#define CLIENT_SUBSCRIPTIONS_H

#include "client/src/events/backlog.h"
#include "client/src/events/mirror.h"

struct gf_subscription {
    struct subscriptions *owner;
    gf_subscribe_options options;
    int64_t seen;            /* it wants the events after this */
    unsigned whole_channels; /* it gets all their events, whatever `under` says */
    unsigned gaps_before;    /* the backlog's gap_count when it was made */
    bool ended, owes_gap;
    struct note_listener notes;
    /* For machines: the mirror was filled or jumped, and the client is going. */
    void (*on_resync)(void *user);
    void (*on_close)(void *user);
    struct chain in_all;
    char under[];
};

struct subscriptions {
    const struct mirror *mirror;
    struct backlog *backlog;
    struct chain all;
    bool is_dispatching, is_stopped, has_ended, owes_gaps;
};

void subscriptions_init(struct subscriptions *subscriptions, const struct mirror *mirror,
                        struct backlog *backlog);
void subscriptions_free(struct subscriptions *subscriptions);

/* Blocks if the options have `after`, or a callback for notes. */
gf_result subscriptions_add(struct subscriptions *subscriptions, gf_subscribe_options options,
                            gf_subscription **subscription);

bool subscriptions_have_callbacks(const struct subscriptions *subscriptions);

/* Runs one poll's worth of callbacks. */
void subscriptions_dispatch(struct subscriptions *subscriptions);

/* No callback runs after this, even in a dispatch that is under way. */
static inline void subscriptions_stop(struct subscriptions *subscriptions) {
    subscriptions->is_stopped = true;
}

#endif
