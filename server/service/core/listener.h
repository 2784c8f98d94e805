/* How the core tells those above it what has happened. It needs none of them: any function may be NULL. */
#ifndef SERVICE_LISTENER_H
#define SERVICE_LISTENER_H

#include <stdbool.h>
#include <stdint.h>

struct instance;

struct core_listener {
    /* After a commit, for each instance that has new markers or refusals. */
    void (*notes_stored)(void *context, struct instance *instance);
    /* Then for each that has those or new events, which are the ones after `seq`. */
    void (*events_stored)(void *context, struct instance *instance, int64_t seq);
    /* After those, and also after a commit that failed. */
    void (*commit_ended)(void *context, bool stored);
    /* The instance's snapshot has changed in a way that no event tells of. */
    void (*instance_amended)(void *context, struct instance *instance);
    /* Whether it must not expire now. */
    bool (*is_needed)(void *context, const struct instance *instance);
    /* Just before it is freed. */
    void (*instance_ending)(void *context, struct instance *instance);
    void (*config_changed)(void *context);
    void *context;
};

#endif
