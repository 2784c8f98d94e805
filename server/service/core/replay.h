/* What `replay` and `import` share: carrying out an event's `amends`. */
#ifndef SERVICE_REPLAY_H
#define SERVICE_REPLAY_H
#include "server/service/state.h"

/* False if they are malformed. */
bool replay_read_amends(const msgpack_object *event, struct amends *amends);
/* Commits, if there are any. */
int replay_amend(struct service *service, struct timeline *timeline, const struct amends *amends);

#endif
