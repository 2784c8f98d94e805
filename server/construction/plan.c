#include "server/construction/plan.h"

#include "proto/model/tag.h"
#include <assert.h>

const char *const asset_origin_words[] = {"none", "project", "world", "request", NULL};
const char *const skip_words[] = {"injected", "invalid_class", "capability", "role", "already_present", NULL};

struct resolution plan_resolve(const struct catalog *catalog, enum base_type type,
                               const struct asset *requested, slice override) {
    assert(type < TYPE_COUNT);
    if (requested) return (struct resolution){requested, ORIGIN_REQUEST, NO_SLICE};
    const struct asset *asset = NULL;
    if (override.len) asset = shelf_find(&catalog->assets, override);
    if (asset && asset->base == type) return (struct resolution){asset, ORIGIN_WORLD, NO_SLICE};
    asset = catalog->slots[type].asset;
    return (struct resolution){asset, asset ? ORIGIN_PROJECT : ORIGIN_NONE, override};
}

bool platform_has(const struct platform *platform, slice class_name) {
    for (size_t i = 0; i < platform->has_count; i++)
        if (slice_equal(platform->has[i], class_name)) return true;
    return false;
}

static bool is_capable(const struct platform *platform, slice capability) {
    if (!capability.len || platform->all_capabilities) return true;
    for (size_t i = 0; i < platform->capability_count; i++)
        if (tag_is_under(platform->capabilities[i], capability)) return true;
    return false;
}

static bool suits_role(const struct component *component, enum role role) {
    if (component->client_only == component->server_only || role == ROLE_HOST) return true;
    return role == (component->client_only ? ROLE_OWNER : ROLE_SERVER);
}

enum skip plan_component(const struct component *component, const struct platform *platform) {
    if (component->invalid_class) return SKIP_INVALID_CLASS;
    if (!is_capable(platform, component->capability)) return SKIP_CAPABILITY;
    if (!suits_role(component, platform->role)) return SKIP_ROLE;
    return platform_has(platform, component->class_name) ? SKIP_ALREADY_PRESENT : SKIP_NONE;
}
