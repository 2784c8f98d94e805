#include "server/service/sessions/world.h"

#include "proto/base/suggest.h"
#include "proto/wire/keys.h"
#include "server/service/methods/methods.h"
#include <stdlib.h>

static void end(struct world *world) {
    chain_remove(&world->in_session);
    chain_remove(&world->in_instance);
    free(world);
}

void worlds_end(struct session *session) {
    CHAIN_EACH (link, &session->worlds) end(CHAIN_ITEM(link, struct world, in_session));
}

static struct world *find(struct instance *instance, slice name) {
    CHAIN_EACH (link, &instance->worlds) {
        struct world *world = CHAIN_ITEM(link, struct world, in_instance);
        if (slice_equal(name_slice(&world->name), name)) return world;
    }
    return NULL;
}

enum rpc_error world_named(struct call *call, slice name, struct world **world) {
    *world = find(call->instance, name);
    if (*world) return RPC_OK;
    return REFUSE(call, RPC_NOT_FOUND,
                  "The instance '%s' has no open world '%.*s'. 'gameflow world' lists them.",
                  call->instance->name.text, SLICE_ARG(name));
}

enum rpc_error type_named(struct call *call, slice name, enum base_type *type) {
    int base = catalog_base_type(&call->config->catalog, name);
    *type = base < 0 ? TYPE_ACTOR : (enum base_type)base;
    return base >= 0
               ? RPC_OK
               : REFUSE(call, RPC_BAD_REQUEST,
                        "There is no type '%.*s'. The built-in types are " TYPE_LIST ".", SLICE_ARG(name));
}

enum rpc_error refuse_unshelved(struct call *call, const struct shelf *shelf, const char *what, slice name) {
    struct suggestion nearest = suggest_for(name);
    for (size_t i = 0; i < shelf->items.count && i < SUGGEST_AMONG; i++)
        suggest_consider(&nearest, *(const slice *)shelf->items.items[i]);
    call->effort += shelf->items.count / 4;
    return REFUSE(call, RPC_NOT_FOUND, "There is no %s '%.*s'.%s 'gameflow assets' lists them.", what,
                  SLICE_ARG(name), suggest_hint(&nearest));
}

enum rpc_error asset_named(struct call *call, slice name, enum base_type type, const struct asset **asset) {
    const struct shelf *assets = &call->config->catalog.assets;
    *asset = shelf_find(assets, name);
    if (!*asset) return refuse_unshelved(call, assets, "asset", name);
    if ((*asset)->base == type) return RPC_OK;
    return REFUSE(call, RPC_BAD_REQUEST, "'%s' is an asset of the type %s, not %s.", (*asset)->name.ptr,
                  type_words[(*asset)->base], type_words[type]);
}

enum rpc_error method_world_open(struct call *call) {
    struct session *session = call->session;
    const struct shelf *levels = &call->config->catalog.levels;
    slice name = object_text(call->arguments), level_name = object_text(OPTION(call, level));
    if (!name.len) return REFUSE(call, RPC_BAD_REQUEST, "A world needs a name.");
    struct world *world = find(call->instance, name);
    if (world && world->opener != session)
        return REFUSE(call, RPC_FORBIDDEN,
                      "The world '%s' is held by another connection ('%s'). Choose another name or instance.",
                      world->name.text, session_label(world->opener));
    const struct level *level = shelf_find(levels, level_name);
    if (level_name.len && !level) return refuse_unshelved(call, levels, "level", level_name);
    if (!world) {
        if (chain_count(&session->worlds) == LIMIT_WORLDS)
            return REFUSE(call, RPC_LIMIT, "This connection has its limit of %d worlds. Close one.",
                          LIMIT_WORLDS);
        world = calloc(1, sizeof *world);
        if (!world) return REFUSE_NO_MEMORY(call);
        name_set(&world->name, name);
        world->opener = session;
        chain_add(&session->worlds, &world->in_session);
        chain_add(&call->instance->worlds, &world->in_instance);
    }
    name_set(&world->level, level_name);
    for (int type = 0; type < TYPE_COUNT; type++)
        name_set(&world->overrides[type],
                 level && level->overrides[type] ? level->overrides[type]->name : NO_SLICE);
    pack_bool(call->out, true);
    return RPC_OK;
}

enum rpc_error method_world_override(struct call *call) {
    const msgpack_object *asset_name = &call->arguments[2];
    const struct asset *asset = NULL;
    struct world *world;
    enum base_type type;
    enum rpc_error error = world_named(call, object_text(&call->arguments[0]), &world);
    if (!error) error = type_named(call, object_text(&call->arguments[1]), &type);
    if (!error && !object_is_nil(asset_name)) error = call_check(call, "The asset", WIRE_NAME, asset_name);
    if (!error && !object_is_nil(asset_name))
        error = asset_named(call, object_text(asset_name), type, &asset);
    if (error) return error;
    name_set(&world->overrides[type], asset ? asset->name : NO_SLICE);
    pack_bool(call->out, true);
    return RPC_OK;
}

enum rpc_error method_world_close(struct call *call) {
    struct world *world;
    enum rpc_error error = world_named(call, object_text(call->arguments), &world);
    if (error) return error;
    end(world);
    pack_bool(call->out, true);
    return RPC_OK;
}

enum rpc_error method_worlds(struct call *call) {
    struct map result = map_open(call->out);
    struct items worlds = items_open(map_key(result, KEY_WORLDS));
    bool more = false;
    CHAIN_EACH (link, &call->instance->worlds) {
        const struct world *world = CHAIN_ITEM(link, struct world, in_instance);
        more = call->out->len > LIMIT_PAGE_BYTES;
        if (more) break;
        struct map map = map_open(items_next(&worlds));
        map_slice(map, KEY_NAME, name_slice(&world->name));
        map_optional(map, KEY_LEVEL, name_slice(&world->level));
        map_optional(map, KEY_OWNER, name_slice(&world->opener->name));
        struct map overrides = map_open(map_key(map, KEY_OVERRIDES));
        for (int type = 0; type < TYPE_COUNT; type++)
            if (world->overrides[type].len)
                map_slice(overrides, type_words[type], name_slice(&world->overrides[type]));
    }
    map_bool(result, KEY_MORE, more);
    call->effort += worlds.count;
    return RPC_OK;
}
