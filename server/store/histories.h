/* The ids that tell one history from another. A copy shows its source's until a writer opens it, as from
 * there on the two may differ. Failure is as store.h describes. */
#ifndef STORE_HISTORIES_H
#define STORE_HISTORIES_H

#include "server/store/store.h"

void histories_make_id(char id[HISTORY_ID_DIGITS + 1]);
bool histories_is_id(slice text);

/* Gives a draft's timeline the id of its source. */
void histories_copy_id(struct store *store, struct timeline *timeline, slice id);

#endif
