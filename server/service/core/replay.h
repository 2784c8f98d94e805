/* Plays recorded events into an instance, without asking the rules. */
#ifndef SERVICE_REPLAY_H
#define SERVICE_REPLAY_H

#include "server/service/core/instance.h"

/* Set `instance`, and zero the rest. */
struct replay {
    struct instance *instance;
    int64_t recorded_batch, batch; /* the last event's, as it was recorded and as it is here */
};

/* Adds an event whose tags are well formed. Amends are committed at once, as no event tells of them; if that
 * fails, the replay is over. */
int replay_add(struct replay *replay, struct event event, const struct amends *amends);

/* For a caller that ran out of memory: takes back what is not committed. */
void replay_abandon(struct replay *replay);

/* Commits. */
int replay_finish(struct replay *replay);

#endif
