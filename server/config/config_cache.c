#include "server/config/config_cache.h"

static void lend_diagnostics(const struct diagnostics *kept, struct diagnostics *diagnostics) {
    diagnostics->errors = kept->errors;
    diagnostics->warnings = kept->warnings;
    diagnostics->notes = kept->notes;
    for (size_t i = 0; i < kept->items.count; i++)
        list_add(&diagnostics->items, &diagnostics->arena, kept->items.items[i]);
}

/* One with errors is loaded again, as they may have been for want of memory. */
static bool holds(const struct config_cache *cache, const struct config_files *files) {
    return cache->config && !cache->diagnostics.errors && config_files_equal(&cache->config->files, files);
}

struct config *config_cache_load(struct config_cache *cache, struct config_files *files,
                                 struct diagnostics *diagnostics) {
    config_files_finish(files, diagnostics);
    if (!cache || diagnostics->errors || diagnostics->items.count)
        return config_load(files, false, diagnostics);
    if (holds(cache, files)) {
        config_files_free(files);
    } else {
        config_cache_free(cache);
        cache->config = config_load(files, false, &cache->diagnostics);
    }
    lend_diagnostics(&cache->diagnostics, diagnostics);
    return cache->config ? config_share(cache->config) : NULL;
}

void config_cache_free(struct config_cache *cache) {
    config_free(cache->config);
    diagnostics_free(&cache->diagnostics);
    cache->config = NULL;
}
