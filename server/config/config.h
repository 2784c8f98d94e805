/* A whole configuration: its files, and the two models that they describe. */
#ifndef CONFIG_CONFIG_H
#define CONFIG_CONFIG_H

#include "server/config/files.h"
#include "server/construction/catalog.h"

struct config {
    struct config_files files;
    struct rules rules;
    struct catalog catalog;
    uint64_t fingerprint; /* of the files */
    size_t shares;
};

/* No files: every transition is allowed. NULL if memory ran out. */
struct config *config_empty(void);

/* Takes the files over and reports all that is wrong with them. `thorough` gives the
 * construction warnings even if the settings turn them off. It keeps no state, so any thread may call it. The
 * result may be used only if there are no errors, and is NULL only if memory ran out, which is one. */
struct config *config_load(struct config_files *files, bool thorough, struct diagnostics *diagnostics);

/* Makes the configuration outlast one more config_free. Not safe between threads. */
struct config *config_share(struct config *config);

void config_free(struct config *config);

#endif
