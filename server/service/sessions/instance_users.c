#include "server/service/sessions/instance_users.h"

#include <assert.h>
#include <stdlib.h>

int instance_users_make(struct instance *instance) {
    if (instance->user_data) return 0;
    struct instance_users *users = calloc(1, sizeof *users);
    if (!users) return -1;
    chain_init(&users->subscriptions);
    chain_init(&users->worlds);
    instance->user_data = users;
    return 0;
}

void instance_users_free(struct instance *instance) {
    struct instance_users *users = instance_users(instance);
    assert(!users || (chain_is_empty(&users->subscriptions) && chain_is_empty(&users->worlds)));
    free(users);
    instance->user_data = NULL;
}
