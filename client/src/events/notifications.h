/* What the wire's subscription says, taken into the mirror and the backlog. */
#ifndef CLIENT_NOTIFICATIONS_H
#define CLIENT_NOTIFICATIONS_H

#include "client/src/events/backlog.h"
#include "client/src/events/mirror.h"

/* Both drop the connection if memory runs out. The first takes the result of `subscribe`. */
void notifications_resume(struct connection *connection, struct mirror *mirror, struct backlog *backlog,
                          const msgpack_object *result);
void notifications_take(struct connection *connection, struct mirror *mirror, struct backlog *backlog,
                        slice method, slice params);

#endif
