/* The configuration in force. Puts a new one in force, and carries each instance's states over to it. */
#ifndef SERVICE_CONFIGURATION_H
#define SERVICE_CONFIGURATION_H

#include "server/config/config_cache.h"
#include "server/service/core/apply_status.h"
#include "server/service/core/instances.h"

struct configuration {
    struct instances *instances;
    struct config *config; /* in force */
    int64_t revision;
    struct buffer warnings, redirects; /* of the one in force, packed */
    struct diagnostics failure;        /* why the host's latest set was not applied */
    struct buffer failure_line;        /* the first of those errors; empty if there is none */
};

/* Takes the latest stored revision, or no configuration. With `replaced_at_once` that need not be sound. The
 * cache may be NULL. Free the configuration even if this fails. */
int configuration_open(struct configuration *configuration, struct instances *instances,
                       struct config_cache *cache, bool replaced_at_once, struct fault *fault);
void configuration_free(struct configuration *configuration);

/* Applies and commits a set, whole or not at all, and logs the warnings if it does. It takes the files over.
 * Errors already in `diagnostics` fail it. Needs a store with nothing uncommitted. */
enum apply_status configuration_apply(struct configuration *configuration, struct config_files *files,
                                      struct diagnostics *diagnostics);

/* The same for the host, which has no one to answer: it also logs a failure, and keeps it in `failure`. */
enum apply_status configuration_apply_for_host(struct configuration *configuration,
                                               struct config_files *files, struct diagnostics *diagnostics);

/* Warns of each present state that would lose its rule under `next`, as one does that is renamed without a
 * redirect. */
void configuration_warn_of_strays(const struct configuration *configuration, const struct rules *next,
                                  struct diagnostics *diagnostics);

#endif
