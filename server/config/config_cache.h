/* Keeps the configuration that was loaded last, for services that open one after another on files that store
 * the same one. Zero-initialise to start. Not safe between threads, nor are the services that share one. */
#ifndef CONFIG_CONFIG_CACHE_H
#define CONFIG_CONFIG_CACHE_H

#include "server/config/config.h"

struct config_cache {
    struct config *config; /* or NULL */
    struct diagnostics diagnostics;
};

/* Like config_load without `thorough`, and `cache` may be NULL. What it adds to `diagnostics` lasts until the
 * cache is next used. */
struct config *config_cache_load(struct config_cache *cache, struct config_files *files,
                                 struct diagnostics *diagnostics);

/* The configurations that it gave stay good. */
void config_cache_free(struct config_cache *cache);

#endif
