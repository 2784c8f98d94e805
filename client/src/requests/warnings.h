/* Tells the game of likely mistakes. */
#ifndef CLIENT_WARNINGS_H
#define CLIENT_WARNINGS_H

#include "proto/base/fault.h"

struct warnings {
    void (*on_warning)(const char *message, void *user); /* may be NULL */
    void *user;
    struct fault last;
};

/* Hands the text on, unless it is empty or was the last one. */
void warnings_tell(struct warnings *warnings, slice text);

#endif
