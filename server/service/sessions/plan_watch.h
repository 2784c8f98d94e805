/* Keeps connections that hold plans told of the stamps that those plans would get now. A stamp stands for all
 * of the service that a plan rests on: the configuration, and a world's override of its type. */
#ifndef SERVICE_PLAN_WATCH_H
#define SERVICE_PLAN_WATCH_H

#include "server/config/config.h"
#include "server/service/sessions/world.h"

/* `override` is empty if there is none. */
int64_t plan_watch_stamp(const struct config *config, slice override);

/* Unless the session watches the world already, it does from now, and is sent its stamps. NULL stands for no
 * world. Fails if memory ran out. */
int plan_watch_begin(struct session *session, struct world *world);

/* After a change to a world's overrides, and to the configuration. */
void plan_watch_tell_of_world(struct world *world);
void plan_watch_tell_of_config(struct sessions *sessions);

/* Before a world closes; and before a session does, with its worlds. */
void plan_watch_end_world(struct world *world);
void plan_watch_end_session(struct session *session);

#endif
