/* Opens, changes, closes and lists worlds. */
#include "proto/wire/keys.h"
#include "server/service/methods/methods.h"
#include "server/service/methods/named.h"
#include "server/service/sessions/instance_users.h"
#include "server/service/sessions/plan_watch.h"

enum rpc_error method_world_open(struct call *call) {
    struct session *session = call->session;
    const struct shelf *levels = &call->config->catalog.levels;
    slice name = object_text(call->arguments), level_name = object_text(OPTION(call, level));
    if (!name.len) return REFUSE(call, RPC_BAD_REQUEST, "A world needs a name.");
    struct world *world = world_find(call->session, name);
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
        world = world_open(session, name);
        if (!world) return REFUSE_NO_MEMORY(call);
    }
    name_set(&world->level, level_name);
    for (int type = 0; type < TYPE_COUNT; type++)
        name_set(&world->overrides[type],
                 level && level->overrides[type] ? level->overrides[type]->name : NO_SLICE);
    plan_watch_tell_of_world(world);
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
    plan_watch_tell_of_world(world);
    pack_bool(call->out, true);
    return RPC_OK;
}

enum rpc_error method_world_close(struct call *call) {
    struct world *world;
    enum rpc_error error = world_named(call, object_text(call->arguments), &world);
    if (error) return error;
    plan_watch_end_world(world);
    world_close(world);
    pack_bool(call->out, true);
    return RPC_OK;
}

enum rpc_error method_worlds(struct call *call) {
    struct map result = map_open(call->out);
    struct items worlds = items_open(map_key(result, KEY_WORLDS));
    bool more = false;
    CHAIN_EACH (link, &instance_users(call->instance)->worlds) {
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
