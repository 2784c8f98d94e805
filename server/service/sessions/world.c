#include "server/service/sessions/world.h"

#include "server/service/sessions/instance_users.h"
#include <assert.h>
#include <stdlib.h>

struct world *world_find(const struct session *session, slice name) {
    CHAIN_EACH (link, &instance_users(session->instance)->worlds) {
        struct world *world = CHAIN_ITEM(link, struct world, in_instance);
        if (slice_equal(name_slice(&world->name), name)) return world;
    }
    return NULL;
}

struct world *world_open(struct session *session, slice name) {
    assert(!world_find(session, name));
    struct world *world = calloc(1, sizeof *world);
    if (!world) return NULL;
    name_set(&world->name, name);
    world->opener = session;
    chain_init(&world->plan_watches);
    chain_add(&session->worlds, &world->in_session);
    chain_add(&instance_users(session->instance)->worlds, &world->in_instance);
    return world;
}

void world_close(struct world *world) {
    assert(chain_is_empty(&world->plan_watches));
    chain_remove(&world->in_session);
    chain_remove(&world->in_instance);
    free(world);
}

void worlds_end(struct session *session) {
    CHAIN_EACH (link, &session->worlds) world_close(CHAIN_ITEM(link, struct world, in_session));
}
