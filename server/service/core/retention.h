/* Prunes history on request and by the retention settings, and sweeps the rows away in the background. */
#ifndef SERVICE_RETENTION_H
#define SERVICE_RETENTION_H

#include "server/service/state.h"

void retention_note_events(struct service *service, size_t count);

/* The steady time of its next work, or SERVICE_NO_DEADLINE. */
int64_t retention_deadline(const struct service *service);

/* Does one slice, and commits it. Needs a store with nothing uncommitted. */
void retention_work(struct service *service);

#endif
