/* The refusals and markers that the game has yet to hear.
 *
 * The wire's subscription carries each kind only while the game listens for it. They wait in bounded queues.
 * When a queue is full, or the connection has been away, that kind is behind: what the wire brings is passed
 * over, and pages are fetched from the store until it has caught up. Events wait for it meanwhile. */
#ifndef CLIENT_NOTES_H
#define CLIENT_NOTES_H

#include "client/src/requests/requests.h"

enum note_kind { NOTE_REFUSAL, NOTE_MARKER, NOTE_KIND_COUNT };

/* The bits of a choice. */
enum { HEARS_REFUSALS = 1 << NOTE_REFUSAL, HEARS_MARKERS = 1 << NOTE_MARKER, HEARS_REDUNDANT = 4 };

struct note {
    struct note *next;
    enum note_kind kind;
    int64_t key; /* a refusal's number, or a marker's id */
    int64_t seq, time_us;
    size_t size;
    char packed[];
};

/* A part of one of the game's subscriptions. */
struct note_listener {
    unsigned choice;
    bool has_start; /* false until the daemon has said where the present is */
    int64_t seen[NOTE_KIND_COUNT], least_seq, told_dropped;
    bool has_missed; /* for its owner to clear */
    struct chain in_all;
};

struct note_stream {
    struct notes *owner;
    bool has_start, is_behind;
    int64_t cursor; /* the key of the last that was queued */
    struct note *first, *last;
    size_t bytes;
    struct request fetch;
};

struct notes {
    struct requests *requests;
    struct chain listeners;
    struct note_stream streams[NOTE_KIND_COUNT];
    size_t count;                    /* in both queues */
    int64_t subscription;            /* the wire's */
    unsigned wanted, asked, on_wire; /* choices */
    bool is_unserved;                /* this connection's daemon has refused */
    bool has_missed;                 /* some listener has; for the caller to clear */
    struct request change;
    struct buffer scratch;
};

/* On a zeroed struct, which may also be freed as it is. */
void notes_init(struct notes *notes, struct requests *requests);
void notes_free(struct notes *notes);

/* Set the listener's `choice`. It hears what comes from now on, or with `after_seq` what is stored after that
 * event. Blocks, unless the daemon is away. */
gf_result notes_listen(struct notes *notes, struct note_listener *listener, const int64_t *after_seq);
void notes_stop_listening(struct notes *notes, struct note_listener *listener);

/* From the wire: a new subscription, and a notification's argument. Any other notification is passed over. */
void notes_resume(struct notes *notes, int64_t subscription, bool is_other_history);
void notes_take(struct notes *notes, slice method, const msgpack_object *argument);

/* Both need a connection that is up. */
bool notes_need_to_ask(const struct notes *notes);
void notes_ask(struct notes *notes);

/* Whether it is unknown what comes next, so that no event may be heard either. */
bool notes_are_awaited(const struct notes *notes);

/* The next in order, or NULL. */
const struct note *notes_next(const struct notes *notes);
/* Takes that one out, for the caller to free. */
struct note *notes_take_next(struct notes *notes);

/* Whether the note is news to the listener, which it then no longer is. */
bool note_listener_hears(struct note_listener *listener, const struct note *note);

#endif
