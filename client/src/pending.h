/* Async writes that await their outcome: a ring, in the order in which they were sent. */
#ifndef CLIENT_PENDING_H
#define CLIENT_PENDING_H

#include "client/src/raw.h"
#include <gameflow.h>

struct pending_write {
    uint32_t id;
    int64_t deadline_us;
    gf_outcome_fn on_outcome;
    gf_reply_fn on_reply;
    msgpack_object *value;
    bool only_reads;
    void *user;
    const void *owner; /* a machine, or NULL */
    gf_outcome outcome;
};

struct pending {
    struct pending_write *ring;
    size_t capacity;
    size_t delivered, settled, added; /* running counts */
};

/* Sends the request that was begun. The caller then gives it a callback. */
gf_result pending_send(gf_client *client, enum request_kind kind, void *user, struct pending_write **sent);
void pending_take_value(struct pending_write *call, const msgpack_object *result);
void pending_free(struct pending *pending);

/* The slot for one more write, or NULL. It counts once `added` is raised. */
struct pending_write *pending_slot(struct pending *pending);

/* The oldest write that has no outcome yet, or NULL. Raise `settled` after giving it one. */
struct pending_write *pending_oldest(const struct pending *pending);

/* Settles as "outcome unknown" each write whose deadline is not after the time. */
void pending_give_up(struct pending *pending, int64_t steady_us, const char *why);

/* Whether the next write is settled and the game has had its events; and running the callbacks of those. */
bool pending_is_due(const gf_client *client);
void pending_dispatch(gf_client *client);

/* Their callbacks will not run. */
void pending_forget(struct pending *pending, const void *owner);

void outcome_from_result(const msgpack_object *result, gf_outcome *outcome);
void outcome_from_error(gf_result error, const char *message, gf_outcome *outcome);

#endif
