/* The option `search`: any part of a text, under Unicode's simple case folding. */
#ifndef SERVICE_PHRASE_H
#define SERVICE_PHRASE_H

#include "server/service/sessions/call.h"

/* Empty if the call searches for nothing. */
struct phrase {
    size_t len;
    char folded[2 * LIMIT_NAME]; /* folding can turn two bytes into three */
};

void phrase_read(const struct call *call, struct phrase *phrase);

/* Whether the text has it. The work counts towards the call's effort. */
bool phrase_is_in(const struct phrase *phrase, struct call *call, slice text);

#endif
