/* For the core's own files: the time of the host's turn, and the transaction that its writes share. */
#ifndef SERVICE_TURN_H
#define SERVICE_TURN_H

#include "proto/os/clock.h"
#include "server/service/core/logger.h"
#include "server/service/core/meters.h"
#include "server/store/store.h"

struct turn {
    struct store *store;
    enum store_mode mode;
    struct logger logger;
    struct moment now;
    size_t events;        /* that wait for the commit */
    bool awaits_refusals; /* some are to be written with the next commit, even if nothing else is */
    bool failing;         /* the last commit failed, which has been logged */
    struct meters meters;
    int64_t (*stopwatch_us)(void); /* may be NULL */
    void (*after_commit)(void *context, bool stored, size_t events);
    void *context;
};

/* Whatever the clock says, this takes a time that can be stored. */
void turn_set_time(struct turn *turn, struct moment now);

/* The service's commit; core.h says when it is called. It does nothing if nothing was written or is awaited.
 */
int turn_commit(struct turn *turn);

/* For `after_commit`: commits rows that no state and no reply depends on, and tells no one. */
int turn_commit_rows(struct turn *turn);

/* Logs the store's error, once for a spell of failures. */
void turn_note_failure(struct turn *turn);

#endif
