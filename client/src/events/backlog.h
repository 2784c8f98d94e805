/* The events that the game has yet to hear.
 *
 * A client has one subscription on the wire, however many the game makes. Its events wait in a bounded queue
 * for gf_poll. When the queue is full they are dropped, and fetched from the daemon's history once a quarter
 * of it is free, so that the next page is on its way while the game hears the rest. */
#ifndef CLIENT_BACKLOG_H
#define CLIENT_BACKLOG_H

#include "client/src/events/event_queue.h"
#include "client/src/events/notes.h"

#define EVENTS_IN_A_POLL 1024

/* A later one outranks an earlier. */
enum gap { GAP_NONE, GAP_FIRST_FILL, GAP_PRUNED, GAP_OTHER_HISTORY };

struct backlog {
    struct requests *requests;
    struct event_queue queue;
    struct notes notes; /* the refusals and markers between them */
    bool is_wanted;     /* the game has subscriptions; else events are passed over */
    int64_t queued_seq; /* the last event that was queued, or that no one wanted */
    int64_t wire_seq;   /* the last that the wire's subscription has passed */
    struct request fetch;
    enum gap gap;       /* it follows the queue, and nothing is queued until it is crossed */
    int64_t gap_seq;    /* where events go on after it */
    unsigned gap_count; /* of those ever noted */
    bool config_changed;
};

/* On a zeroed struct. False if memory ran out. */
bool backlog_init(struct backlog *backlog, struct requests *requests);
void backlog_free(struct backlog *backlog);

/* Like event_unpack, but false only if not even the seq can be read. */
bool backlog_read_event(const msgpack_object *object, struct event *event);

/* From the wire. */
void backlog_add(struct backlog *backlog, const struct event *event);
void backlog_note_gap(struct backlog *backlog, enum gap gap, int64_t seq);

/* Where the backlog is, to return to if only backlog_add is called meanwhile. */
struct backlog_mark {
    size_t queue_bytes;
    int64_t queued_seq, wire_seq;
};

struct backlog_mark backlog_mark(const struct backlog *backlog);
void backlog_take_back(struct backlog *backlog, struct backlog_mark mark);

/* Goes on after the waiting gap. */
void backlog_cross_gap(struct backlog *backlog);

/* Empties the queue, and fills it again with the events after `seq`. No gap may be waiting. */
void backlog_restart(struct backlog *backlog, int64_t seq);

bool backlog_needs_fetch(const struct backlog *backlog);
void backlog_fetch(struct backlog *backlog);

/* Whether the event has come from the daemon but has not reached the game's callbacks yet. */
bool backlog_owes(const struct backlog *backlog, int64_t seq);

#endif
