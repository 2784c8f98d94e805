/* Takes events from the wire to the game's callbacks.
 *
 * A client has one subscription on the wire, however many the game makes. Its events wait in a bounded queue
 * for gf_poll. When the queue is full they are dropped, and fetched from the daemon's history once a quarter
 * of it is free, so that the next page is on its way while the game hears the rest. */
#ifndef CLIENT_FEED_H
#define CLIENT_FEED_H

#include "client/src/event_queue.h"
#include "proto/base/chain.h"
#include "proto/base/name.h"
#include "proto/wire/event_codec.h"
#include <gameflow.h>

struct gf_subscription {
    gf_client *client;
    gf_subscribe_options options;
    int64_t seen;            /* it wants the events after this */
    unsigned whole_channels; /* it gets all their events, whatever `under` says */
    bool ended, owes_gap;
    bool after_gap; /* made while a gap was waiting, so the queue holds nothing for it */
    /* For machines: the mirror was filled or jumped, and the client is going. */
    void (*on_resync)(void *user);
    void (*on_close)(void *user);
    struct chain link;
    char under[];
};

struct feed {
    struct chain subscriptions;
    struct event_queue queue;
    int64_t queued_seq; /* the last event that was queued, or that no one wanted */
    int64_t wire_seq;   /* the last that the wire's subscription has passed */
    uint32_t fetch_id;  /* of the history request under way, or 0 */
    int64_t gap_seq;    /* where events go on after a waiting gap */
    enum gap { GAP_NONE, GAP_FIRST_FILL, GAP_PRUNED, GAP_OTHER_HISTORY } gap;
    bool config_changed, has_ended, owes_gaps;
};

bool feed_init(struct feed *feed);
void feed_free(struct feed *feed);

/* Like event_unpack, but false only if not even the seq can be read. */
bool feed_read_event(const msgpack_object *object, struct event *event);

/* From the wire. */
void feed_take(struct feed *feed, const struct event *event);
void feed_note_gap(struct feed *feed, enum gap gap, int64_t seq);
void feed_take_history(gf_client *client, const msgpack_object *page);

/* Whether feed_dispatch has callbacks to run, or feed_fetch something to ask for. */
bool feed_has_callbacks(const struct feed *feed);
bool feed_needs_fetch(const struct feed *feed);
void feed_fetch(gf_client *client);

/* Runs one poll's worth of callbacks. The subscriptions that they end are freed afterwards. */
void feed_dispatch(gf_client *client);
void feed_free_ended(struct feed *feed);

/* Whether the event has come from the daemon but has not reached the game's callbacks yet. */
bool feed_owes(const struct feed *feed, int64_t seq);

/* The public form of an event whose texts end in NUL. */
gf_event event_for_game(const struct event *event);
struct event event_from_game(const gf_event *event);

#endif
