/* Puts configurations in force, and carries each instance's states over to them. */
#ifndef SERVICE_CONFIGURE_H
#define SERVICE_CONFIGURE_H

#include "server/service/state.h"

/* At start-up: the latest stored revision, or no configuration. */
int configure_from_store(struct service *service, struct fault *fault);

void configure_close(struct service *service);

/* Adds `config_error` to a snapshot while the host's latest set stands refused. */
void configure_pack_failure(struct service *service, struct map snapshot);

#endif
