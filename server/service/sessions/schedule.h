/* Gives the sessions their turns, and passes on to them what the core reports. */
#ifndef SERVICE_SCHEDULE_H
#define SERVICE_SCHEDULE_H

#include "server/service/core/listener.h"
#include "server/service/sessions/sessions.h"

struct core_listener schedule_listener(struct sessions *sessions);

/* Applies wills that are due, and gives each busy session one slice of its long work. */
void schedule_work(struct sessions *sessions);

/* Dismisses those that have taken too long to authenticate. */
void schedule_dismiss_late(struct sessions *sessions, int64_t steady_us);

/* As service_deadline, for the sessions alone. */
int64_t schedule_deadline(const struct sessions *sessions);

#endif
