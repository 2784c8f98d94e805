/* Sets, reverts, backs and timeouts, with what they do to the stack and their follow-ups. */
#ifndef FLOW_CHANGES_H
#define FLOW_CHANGES_H

#include "server/flow/stepping.h"

void changes_make(struct stepping *stepping);
void changes_fire_timeout(struct stepping *stepping);

#endif
