/* Logs each warning about the tags that clients use once under a configuration. */
#ifndef SERVICE_TAG_WARNINGS_H
#define SERVICE_TAG_WARNINGS_H

#include "proto/base/arena.h"
#include "proto/base/table.h"
#include "server/service/core/logger.h"

/* Set `logger`, and zero the rest. */
struct tag_warnings {
    const struct logger *logger;
    struct arena texts;
    struct table logged;
};

void tag_warnings_log(struct tag_warnings *warnings, const char *client, slice warning);

/* Also frees their memory. */
void tag_warnings_forget(struct tag_warnings *warnings);

#endif
