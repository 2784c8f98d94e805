#include "server/service/sessions/tag_warnings.h"

#define MOST_LOGGED 256

void tag_warnings_log(struct tag_warnings *warnings, const char *client, slice warning) {
    struct table *logged = &warnings->logged;
    if (logged->count == MOST_LOGGED || table_find(logged, warning)) return;
    slice kept = arena_copy(&warnings->texts, warning);
    if (!kept.len || !table_put(logged, kept, warnings)) return;
    logger_write(warnings->logger, LOG_WARNING, "From '%s': %s", client, kept.ptr);
    if (logged->count == MOST_LOGGED)
        logger_write(warnings->logger, LOG_WARNING,
                     "That makes %d warnings about tags. No more are logged until the configuration changes.",
                     MOST_LOGGED);
}

void tag_warnings_forget(struct tag_warnings *warnings) {
    table_free(&warnings->logged);
    arena_free(&warnings->texts);
}
