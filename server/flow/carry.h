/* States that were kept under other rules, brought under these: a save, and the instance's own after a new
 * configuration. */
#ifndef FLOW_CARRY_H
#define FLOW_CARRY_H

#include "server/flow/stepping.h"

void carry_restore(struct stepping *stepping);
void carry_adopt_rules(struct stepping *stepping);

#endif
