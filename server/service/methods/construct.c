/* The construction methods: they read the request, ask the planner, and pack its answer. */
#include "proto/wire/keys.h"
#include "server/construction/plan.h"
#include "server/service/core/config_pack.h"
#include "server/service/methods/methods.h"
#include "server/service/methods/named.h"
#include "server/service/sessions/config_query.h"
#include "server/service/sessions/plan_watch.h"
#include "server/service/sessions/sessions.h"

#define MOST_LISTED 1024
#define MOST_LOGGED_BYTES (64 * KIB)
#define COMPONENT_COST 4
#define COMPARISONS_IN_A_STEP 8
#define BYTES_IN_A_STEP 64

struct request {
    enum base_type type;
    struct resolution resolution;
    struct map result;
};

static void pack_class_source(struct map map, enum base_type type, const struct slot *slot) {
    map_optional(map, KEY_CLASS_SOURCE,
                 type == TYPE_ACTOR ? NO_SLICE : slice_of(class_source_words[slot->source]));
    map_optional(map, KEY_CLASS, slot->class_name);
}

/* A line for `verbose_log`. */
PRINTF_LIKE(3, 4)
static void narrate(const struct call *call, struct config_query *query, const char *format, ...) {
    if (!call->config->catalog.verbose_log || query->lines.len >= MOST_LOGGED_BYTES) return;
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&query->lines, format, arguments);
    va_end(arguments);
    if (query->lines.len >= MOST_LOGGED_BYTES) buffer_add_text(&query->lines, "; the rest is not logged");
    buffer_add_char(&query->lines, '\0');
}

static enum rpc_error log_lines(struct call *call, struct config_query *query) {
    const struct buffer *lines = &query->lines;
    for (size_t at = 0; at < lines->len && !lines->failed; at += strlen(lines->data + at) + 1)
        logger_write(&call->sessions->logger, LOG_INFO, "construction: %s", lines->data + at);
    return RPC_OK;
}

static enum rpc_error read_level(struct call *call, struct name *override) {
    if (OPTION(call, world) || object_bool(OPTION(call, watch)))
        return REFUSE(call, RPC_BAD_REQUEST, "'level' goes with neither 'world' nor 'watch'. Leave one out.");
    const struct shelf *levels = &call->config->catalog.levels;
    slice name = object_text(OPTION(call, level));
    const struct level *level = shelf_find(levels, name);
    if (!level) return refuse_unshelved(call, levels, "level", name);
    enum base_type type;
    enum rpc_error error = type_named(call, object_text(call->arguments), &type);
    if (!error && level->overrides[type]) name_set(override, level->overrides[type]->name);
    return error;
}

/* The asset that the request's world or level has for its type, if any. */
static enum rpc_error read_override(struct call *call, struct name *override) {
    bool is_live = OPTION(call, world) || object_bool(OPTION(call, watch));
    if (is_live && call->config != call->configuration->config)
        return REFUSE(
            call, RPC_BAD_REQUEST,
            "'world' and 'watch' are of the revision in force. For an earlier one, give a 'level'.");
    if (OPTION(call, level)) return read_level(call, override);
    if (!OPTION(call, world)) return RPC_OK;
    struct world *world;
    enum base_type type;
    enum rpc_error error = type_named(call, object_text(call->arguments), &type);
    if (!error) error = world_named(call, object_text(OPTION(call, world)), &world);
    if (!error) *override = world->overrides[type];
    return error;
}

static enum rpc_error watch_if_asked(struct call *call) {
    if (!object_bool(OPTION(call, watch))) return RPC_OK;
    struct world *world = NULL;
    if (OPTION(call, world)) world = world_find(call->session, object_text(OPTION(call, world)));
    return plan_watch_begin(call->session, world) ? REFUSE_NO_MEMORY(call) : RPC_OK;
}

static enum rpc_error resolve(struct call *call, const struct config_query *query, struct request *request) {
    const struct asset *asset = NULL;
    enum rpc_error error = type_named(call, object_text(call->arguments), &request->type);
    if (!error && OPTION(call, asset))
        error = asset_named(call, object_text(OPTION(call, asset)), request->type, &asset);
    if (error) return error;
    request->resolution =
        plan_resolve(&call->config->catalog, request->type, asset, name_slice(&query->subject));
    return RPC_OK;
}

static void pack_ancestors(struct map result, const struct asset *asset) {
    if (!asset || !asset->parent) return;
    struct items names = items_open(map_key(result, KEY_ANCESTORS));
    for (const struct asset *at = asset->parent; at; at = at->parent)
        pack_slice(items_next(&names), at->name);
}

static void pack_resolution(struct call *call, struct config_query *query, struct request *request) {
    const struct catalog *catalog = &call->config->catalog;
    const struct asset *asset = request->resolution.asset;
    const char *origin = asset_origin_words[request->resolution.origin];
    struct map result = request->result = map_open(call->out);
    map_optional(result, KEY_ASSET, asset ? asset->name : NO_SLICE);
    map_optional(result, KEY_TYPE, asset ? asset->type_name : NO_SLICE);
    pack_ancestors(result, asset);
    map_text(result, KEY_ORIGIN, origin);
    pack_class_source(result, request->type, &catalog->slots[request->type]);
    if (asset)
        field_value_pack(&asset->fields, map_key(result, KEY_FIELDS));
    else
        pack_nil(map_key(result, KEY_FIELDS));
    narrate(call, query, "%s resolves to %s (origin %s)", type_words[request->type],
            asset ? asset->name.ptr : "nothing", origin);
}

PRINTF_LIKE(2, 3) static void warn(struct items *warnings, const char *format, ...) {
    struct fault text;
    va_list arguments;
    va_start(arguments, format);
    fault_vformat(&text, format, arguments);
    va_end(arguments);
    pack_text(items_next(warnings), text.message);
}

static struct items begin_warnings(const struct request *request) {
    struct items warnings = items_open(map_key(request->result, KEY_WARNINGS));
    slice stale = request->resolution.stale_override;
    if (stale.len)
        warn(&warnings,
             "The world's override '%.*s' is no longer among the configuration's %s assets, so it was passed "
             "over.",
             SLICE_ARG(stale), type_words[request->type]);
    return warnings;
}

static enum rpc_error answer_resolve(struct call *call, struct config_query *query) {
    struct request request;
    enum rpc_error error = resolve(call, query, &request);
    if (error) return error;
    pack_resolution(call, query, &request);
    begin_warnings(&request);
    return RPC_OK;
}

enum rpc_error method_resolve(struct call *call) {
    struct config_query query = {.work = answer_resolve, .finish = log_lines};
    struct request request;
    enum rpc_error error = read_override(call, &query.subject);
    if (!error) error = resolve(call, &query, &request);
    if (!error) error = watch_if_asked(call);
    if (error) return error;
    const struct asset *asset = request.resolution.asset;
    return config_query_run(call, &query, asset ? field_value_size(&asset->fields) / BYTES_IN_A_STEP : 0);
}

/* The list lives in the request's zone. */
static enum rpc_error read_names(struct call *call, const char *what, const msgpack_object *list,
                                 const slice **names, size_t *count) {
    *count = object_count(list);
    if (*count > MOST_LISTED)
        return REFUSE(call, RPC_LIMIT, "%s passes the limit of %d entries.", what, MOST_LISTED);
    slice *read = msgpack_zone_malloc(call->zone, (*count + 1) * sizeof *read);
    if (!read) return REFUSE_NO_MEMORY(call);
    *names = read;
    for (size_t i = 0; i < *count; i++) {
        if (!object_is_text(object_at(list, i)))
            return REFUSE(call, RPC_BAD_REQUEST, "%s must be a list of text.", what);
        read[i] = object_text(object_at(list, i));
    }
    return RPC_OK;
}

static enum rpc_error read_capabilities(struct call *call, struct platform *platform) {
    enum rpc_error error = read_names(call, KEY_CAPABILITIES, OPTION(call, capabilities),
                                      &platform->capabilities, &platform->capability_count);
    for (size_t i = 0; !error && i < platform->capability_count; i++) {
        struct name *tag = msgpack_zone_malloc(call->zone, sizeof *tag);
        if (!tag) return REFUSE_NO_MEMORY(call);
        const char *problem = tag_normalize(platform->capabilities[i], tag);
        if (problem)
            return REFUSE(call, RPC_BAD_REQUEST, "Capability %zu must be a tag, but it %s.", i, problem);
        ((slice *)platform->capabilities)[i] = name_slice(tag);
    }
    return error;
}

static enum rpc_error read_platform(struct call *call, struct platform *platform) {
    const struct shelf *profiles = &call->config->catalog.profiles;
    int role = OPTION(call, role) ? word_index(role_words, object_text(OPTION(call, role))) : ROLE_HOST;
    if (role < 0) return REFUSE(call, RPC_BAD_REQUEST, "role is server, owner, remote or host.");
    *platform = (struct platform){.role = (enum role)role,
                                  .all_capabilities = !OPTION(call, profile) && !OPTION(call, capabilities)};
    if (OPTION(call, profile) && OPTION(call, capabilities))
        return REFUSE(call, RPC_BAD_REQUEST, "Give 'profile' or 'capabilities', not both.");
    enum rpc_error error = read_names(call, KEY_HAS, OPTION(call, has), &platform->has, &platform->has_count);
    if (error || !OPTION(call, profile)) return error ? error : read_capabilities(call, platform);
    const struct profile *profile = shelf_find(profiles, object_text(OPTION(call, profile)));
    if (!profile) return refuse_unshelved(call, profiles, "profile", object_text(OPTION(call, profile)));
    platform->capabilities = profile->capabilities;
    platform->capability_count = profile->count;
    return RPC_OK;
}

static void pack_skip(struct map map, const struct component *component, enum skip skip) {
    map_text(map, KEY_REASON, skip_words[skip]);
    if (component->capability.len) map_slice(map, KEY_CAPABILITY, component->capability);
    if (component->client_only) map_bool(map, KEY_CLIENT_ONLY, true);
    if (component->server_only) map_bool(map, KEY_SERVER_ONLY, true);
}

static void pack_components(struct call *call, struct config_query *query, const struct list *components,
                            const struct platform *platform, bool injected, struct buffer *out) {
    struct items items = items_open(out);
    for (size_t i = 0; i < components->count; i++) {
        const struct component *component = components->items[i];
        enum skip skip = plan_component(component, platform);
        if ((skip == SKIP_NONE) != injected) continue;
        struct map map = map_open(items_next(&items));
        map_slice(map, KEY_CLASS, component->class_name);
        map_slice(map, KEY_NAME, component->name);
        if (skip) pack_skip(map, component, skip);
        narrate(call, query, "component %s for the role %s: %s%s", component->name.ptr,
                role_words[platform->role], skip ? "skipped, " : "", skip_words[skip]);
    }
}

static void pack_missing(struct call *call, struct config_query *query, const struct list *required,
                         const struct platform *platform, struct buffer *out) {
    struct items missing = items_open(out);
    for (size_t i = 0; i < required->count; i++) {
        const char *class_name = required->items[i];
        if (platform_has(platform, slice_of(class_name))) continue;
        pack_text(items_next(&missing), class_name);
        narrate(call, query, "the required component %s is missing", class_name);
    }
}

/* A text, or a list of them. */
static void pack_option(struct map map, const char *key, const msgpack_object *value) {
    if (!value) return;
    struct buffer *out = map_key(map, key);
    if (object_is_text(value)) {
        pack_slice(out, object_text(value));
        return;
    }
    pack_array(out, object_count(value));
    for (size_t i = 0; i < object_count(value); i++) pack_slice(out, object_text(object_at(value, i)));
}

static void pack_basis(const struct call *call, const struct config_query *query,
                       const struct request *request, enum role role) {
    struct map basis = map_open(map_key(request->result, KEY_BASIS));
    map_text(basis, KEY_SLOT, type_words[request->type]);
    map_int(basis, KEY_STAMP, plan_watch_stamp(call->config, name_slice(&query->subject)));
    map_text(basis, KEY_ROLE, role_words[role]);
    pack_option(basis, KEY_WORLD, OPTION(call, world));
    pack_option(basis, KEY_ASSET, OPTION(call, asset));
    pack_option(basis, KEY_PROFILE, OPTION(call, profile));
    pack_option(basis, KEY_CAPABILITIES, OPTION(call, capabilities));
    pack_option(basis, KEY_HAS, OPTION(call, has));
}

static enum rpc_error answer_construct(struct call *call, struct config_query *query) {
    static const struct asset nothing;
    struct platform platform;
    struct request request;
    enum rpc_error error = read_platform(call, &platform);
    if (!error) error = resolve(call, query, &request);
    if (error) return error;
    pack_resolution(call, query, &request);
    const struct asset *asset = request.resolution.asset ? request.resolution.asset : &nothing;
    pack_components(call, query, &asset->components, &platform, true, map_key(request.result, KEY_INJECT));
    pack_components(call, query, &asset->components, &platform, false, map_key(request.result, KEY_SKIPPED));
    pack_missing(call, query, &asset->required, &platform, map_key(request.result, KEY_MISSING_REQUIRED));
    if (object_bool(OPTION(call, watch))) pack_basis(call, query, &request, platform.role);
    struct items warnings = begin_warnings(&request);
    for (size_t i = 0; i < asset->components.count; i++) {
        const struct component *component = asset->components.items[i];
        if (component->invalid_class)
            warn(&warnings, "The component '%s' has the invalid class '%s', so it was skipped.",
                 component->name.ptr, component->class_name.ptr);
        if (component->client_only && component->server_only)
            warn(&warnings, "The component '%s' is both client_only and server_only, so every role gets it.",
                 component->name.ptr);
    }
    return RPC_OK;
}

enum rpc_error method_construct(struct call *call) {
    struct config_query query = {.work = answer_construct, .finish = log_lines};
    struct platform platform;
    struct request request;
    enum rpc_error error = read_platform(call, &platform);
    if (!error) error = read_override(call, &query.subject);
    if (!error) error = resolve(call, &query, &request);
    if (!error) error = watch_if_asked(call);
    if (error) return error;
    const struct asset *asset = request.resolution.asset;
    size_t names = platform.has_count + platform.capability_count, cost = names;
    if (asset) {
        size_t each = COMPONENT_COST + names / COMPARISONS_IN_A_STEP;
        cost += (asset->components.count + asset->required.count) * each +
                field_value_size(&asset->fields) / BYTES_IN_A_STEP;
    }
    return config_query_run(call, &query, cost);
}

static void pack_shelf_names(const struct shelf *shelf, struct buffer *out) {
    pack_array(out, shelf->items.count);
    for (size_t i = 0; i < shelf->items.count; i++) pack_slice(out, *(const slice *)shelf->items.items[i]);
}

static enum rpc_error answer_assets(struct call *call, struct config_query *query) {
    (void)query;
    const struct catalog *catalog = &call->config->catalog;
    struct map result = map_open(call->out);
    pack_array(map_key(result, KEY_SLOTS), TYPE_COUNT);
    for (int type = 0; type < TYPE_COUNT; type++) {
        const struct slot *slot = &catalog->slots[type];
        struct map map = map_open(call->out);
        map_text(map, KEY_TYPE, type_words[type]);
        map_optional(map, KEY_ASSET, slot->asset ? slot->asset->name : NO_SLICE);
        pack_class_source(map, (enum base_type)type, slot);
    }
    pack_array(map_key(result, KEY_ASSETS), catalog->assets.items.count);
    for (size_t i = 0; i < catalog->assets.items.count; i++) {
        const struct asset *asset = catalog->assets.items.items[i];
        struct map map = map_open(call->out);
        map_slice(map, KEY_NAME, asset->name);
        map_slice(map, KEY_TYPE, asset->type_name);
        map_text(map, KEY_SLOT, type_words[asset->base]);
        if (asset->parent) map_slice(map, KEY_EXTENDS, asset->parent->name);
    }
    pack_shelf_names(&catalog->profiles, map_key(result, KEY_PROFILES));
    pack_shelf_names(&catalog->levels, map_key(result, KEY_LEVELS));
    map_optional(result, KEY_DEFAULT_GAME_MODE, catalog->default_game_mode);
    return RPC_OK;
}

enum rpc_error method_assets(struct call *call) {
    const struct catalog *catalog = &call->config->catalog;
    return config_query_run(call, &(struct config_query){.work = answer_assets},
                            catalog->assets.items.count + catalog->profiles.items.count +
                                catalog->levels.items.count);
}
