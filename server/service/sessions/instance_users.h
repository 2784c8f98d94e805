/* What the sessions hold on an instance. */
#ifndef SERVICE_INSTANCE_USERS_H
#define SERVICE_INSTANCE_USERS_H

#include "server/service/core/instance.h"

struct instance_users {
    struct chain subscriptions, worlds;
    struct session *replayer;
};

/* NULL until a session has attached to the instance. */
static inline struct instance_users *instance_users(const struct instance *instance) {
    return instance->user_data;
}

/* Makes them unless the instance has them. Fails if memory ran out. */
int instance_users_make(struct instance *instance);
void instance_users_free(struct instance *instance);

#endif
