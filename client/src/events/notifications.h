/* What the wire's subscription says, taken into the mirror and the backlog. */
#ifndef CLIENT_NOTIFICATIONS_H
#define CLIENT_NOTIFICATIONS_H

#include "client/src/events/backlog.h"
#include "client/src/events/mirror.h"

/* If the mirror cannot take what these are given, they drop the connection, so that the next one fills it
 * afresh. The first two take a result, and the steady time before its request: that of `subscribe`, and one
 * that may have a snapshot. */
void notifications_resume(struct connection *connection, struct mirror *mirror, struct backlog *backlog,
                          const msgpack_object *result, int64_t asked_us);
void notifications_take_answer(struct connection *connection, struct mirror *mirror,
                               const msgpack_object *result, int64_t asked_us);
void notifications_take(struct connection *connection, struct mirror *mirror, struct backlog *backlog,
                        slice method, slice params);

#endif
