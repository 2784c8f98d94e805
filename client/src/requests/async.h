/* The game's async writes and calls: a ring, in the order sent, where each waits for its reply and then for
 * the poll that runs its callback. */
#ifndef CLIENT_ASYNC_H
#define CLIENT_ASYNC_H

#include "client/src/requests/requests.h"

/* Of the two functions, at most one is set. */
struct async_callback {
    gf_outcome_fn on_outcome;
    gf_reply_fn on_reply;
    void *user;
    const void *owner; /* for async_forget, or NULL */
};

struct async {
    struct requests *requests;
    struct async_slot *ring;
    size_t capacity;
    size_t delivered, settled, added; /* running counts */
    uint32_t unanswered_id;           /* of the latest write until its reply comes, however late; else 0 */
    int64_t writer;                   /* the process that waits for that reply */
};

/* On a zeroed struct. False if memory ran out. Freeing runs no callback. */
bool async_init(struct async *async, struct requests *requests, size_t capacity);
void async_free(struct async *async);

/* Queues the request that was begun, and sends it at once if that is cheap. It reads nothing, so the mirror
 * stays still. */
gf_result async_send(struct async *async, enum request_kind kind, struct async_callback callback);

/* From the connection. */
void async_note_reply(struct async *async, uint32_t id);
void async_note_drop(struct async *async);

static inline bool async_is_waiting(const struct async *async) {
    return async->settled < async->added;
}

/* The steady time at which async_expire gives the oldest up, or NO_DEADLINE. */
int64_t async_deadline(const struct async *async);
void async_expire(struct async *async, int64_t now_us);

/* How many callbacks are ready to run. */
static inline size_t async_ready(const struct async *async) {
    return async->settled - async->delivered;
}

/* Both need one to be ready: the seq in its reply, or 0; and running it. */
int64_t async_next_seq(const struct async *async);
void async_deliver(struct async *async);

/* The owner's callbacks will not run. */
void async_forget(struct async *async, const void *owner);

/* Waits, up to the timeout, until the writes of this process are answered. Closing a TCP socket with replies
 * unread resets the connection, which discards the requests that are still on their way. */
void async_finish_writes(struct async *async);

#endif
