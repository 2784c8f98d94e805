/* Subscriptions. Each is only a cursor into the stored history: one that keeps up shares a page that is
 * encoded once for all, and one that falls behind reads its own pages when its connection has room again. */
#ifndef SERVICE_SUBSCRIPTION_H
#define SERVICE_SUBSCRIPTION_H

#include "server/service/core/instance.h"

/* After a commit: gives the instance's new events to those that keep up. */
void subscriptions_publish(struct service *service, struct instance *instance);

/* After a new configuration revision. */
/* To the subscribers of one instance, or with NULL of all. */
void subscriptions_announce_config(struct service *service, const struct instance *only);

bool subscriptions_lag(const struct session *session);

/* One slice of reading for those of the session that lag. Needs a store with no uncommitted events. */
void subscriptions_catch_up(struct session *session);

void subscriptions_end(struct session *session);

#endif
