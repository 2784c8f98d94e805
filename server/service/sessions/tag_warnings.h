/* Warnings about the tags that a client uses. */
#ifndef SERVICE_ADVICE_H
#define SERVICE_ADVICE_H

#include "server/service/state.h"

/* Logs a warning unless it has been logged under this configuration. */
void advice_log(struct session *session, slice warning);

/* Adds `warning` to an outcome, and logs it, if the change's short tag looks meant as a full one. */
bool advice_on_change(struct session *session, const struct change *change, struct map outcome);

void advice_forget(struct service *service);

#endif
