/* Worlds: named sets of construction overrides that live only as long as the connection that opened them. */
#ifndef SERVICE_WORLD_H
#define SERVICE_WORLD_H

#include "server/construction/catalog.h"
#include "server/service/sessions/session.h"

struct world {
    struct name name, level;
    struct name overrides[TYPE_COUNT]; /* by name, as the configuration may change under them */
    struct session *opener;
    struct chain plan_watches;
    struct chain in_session, in_instance;
};

/* Among those of the session's instance, whoever opened them. NULL if there is none. */
struct world *world_find(const struct session *session, slice name);

/* Opens one whose name is free in the session's instance. NULL if memory ran out. */
struct world *world_open(struct session *session, slice name);
void world_close(struct world *world);
void worlds_end(struct session *session);

#endif
