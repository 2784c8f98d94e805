/* Worlds end with their connection, so the client remembers its own and opens them again. */
#include "client/src/client.h"
#include "proto/wire/keys.h"
#include <stdlib.h>

/* The daemon may not have noticed yet that the old connection, which holds the name, is dead. */
#define RETRY_US SECOND_US

struct override {
    struct name type, asset;
};

struct own_world {
    struct chain link;
    struct name name, level;
    struct buffer overrides; /* struct override, in the order in which they were last set */
    bool is_open;
    uint32_t opening_id; /* of the world_open that is under way, or 0 */
};

static struct own_world *find(gf_client *client, const char *name) {
    CHAIN_EACH (link, &client->worlds) {
        struct own_world *world = CHAIN_ITEM(link, struct own_world, link);
        if (slice_equal(name_slice(&world->name), slice_of(name))) return world;
    }
    return NULL;
}

static void forget(struct own_world *world) {
    if (!world) return;
    chain_remove(&world->link);
    buffer_free(&world->overrides);
    free(world);
}

void worlds_free(gf_client *client) {
    CHAIN_EACH (link, &client->worlds) forget(CHAIN_ITEM(link, struct own_world, link));
}

static void begin_open(gf_client *client, const char *name, const char *level) {
    struct buffer *out = request_begin(client, "world_open", 2);
    pack_text(out, name);
    map_optional(map_open(out), KEY_LEVEL, slice_of(level));
}

static void begin_override(gf_client *client, const char *world, const char *type, const char *asset) {
    struct buffer *out = request_begin(client, "world_override", 3);
    pack_text(out, world);
    pack_text(out, type);
    pack_optional(out, slice_of(asset));
}

void worlds_lost(gf_client *client) {
    CHAIN_EACH (link, &client->worlds) {
        struct own_world *world = CHAIN_ITEM(link, struct own_world, link);
        world->is_open = false;
        world->opening_id = 0;
    }
}

void worlds_restore(gf_client *client) {
    client->worlds_due_us = 0;
    CHAIN_EACH (link, &client->worlds) {
        struct own_world *world = CHAIN_ITEM(link, struct own_world, link);
        if (world->is_open || world->opening_id) continue;
        begin_open(client, world->name.text, world->level.text);
        if (request_queue(client) == GF_OK)
            world->opening_id = client->last_id;
        else
            client->worlds_due_us = clock_steady_us() + RETRY_US;
    }
}

/* Overrides follow only a successful open, lest they land in another client's world of the same name. */
void worlds_take_reply(gf_client *client, uint32_t id, gf_result error) {
    CHAIN_EACH (link, &client->worlds) {
        struct own_world *world = CHAIN_ITEM(link, struct own_world, link);
        if (world->opening_id != id) continue;
        world->opening_id = 0;
        world->is_open = !error;
        if (error == GF_ERR_NOT_FOUND) name_set(&world->level, NO_SLICE); /* it has left the configuration */
        if (error) client->worlds_due_us = clock_steady_us() + (error == GF_ERR_NOT_FOUND ? 0 : RETRY_US);
        const struct override *overrides = BUFFER_ITEMS(&world->overrides, struct override);
        for (size_t i = 0; !error && i < BUFFER_COUNT(&world->overrides, struct override); i++) {
            begin_override(client, world->name.text, overrides[i].type.text, overrides[i].asset.text);
            request_queue(client);
        }
    }
}

bool worlds_are_opening(const gf_client *client) {
    CHAIN_EACH (link, &client->worlds)
        if (CHAIN_ITEM(link, struct own_world, link)->opening_id) return true;
    return false;
}

gf_result gf_world_open(gf_client *client, const char *name, const char *level) {
    if (!client) return GF_ERR_ARGUMENT;
    struct own_world *world = calloc(1, sizeof *world);
    if (!world) return CLIENT_FAIL(client, GF_ERR_MEMORY, "Out of memory.");
    begin_open(client, name, level);
    gf_result result = request_value(client, REQUEST_WRITE, NULL);
    if (result) {
        free(world);
        return result;
    }
    forget(find(client, name));
    name_set(&world->name, slice_of(name));
    name_set(&world->level, slice_of(level));
    world->is_open = true;
    chain_add(&client->worlds, &world->link);
    return GF_OK;
}

gf_result gf_world_override(gf_client *client, const char *name, const char *type, const char *asset) {
    if (!client) return GF_ERR_ARGUMENT;
    struct own_world *world = find(client, name);
    struct override latest = {0};
    if (world && !buffer_reserve(&world->overrides, sizeof latest))
        return CLIENT_FAIL(client, GF_ERR_MEMORY, "Out of memory.");
    begin_override(client, name, type, asset);
    gf_result result = request_value(client, REQUEST_WRITE, NULL);
    if (result || !world) return result;
    name_set(&latest.type, slice_of(type));
    name_set(&latest.asset, slice_of(asset));
    struct override *overrides = BUFFER_ITEMS(&world->overrides, struct override);
    size_t kept = 0;
    for (size_t i = 0; i < BUFFER_COUNT(&world->overrides, struct override); i++)
        if (!slice_equal(name_slice(&overrides[i].type), name_slice(&latest.type)))
            overrides[kept++] = overrides[i];
    world->overrides.len = kept * sizeof latest;
    buffer_add(&world->overrides, &latest, sizeof latest);
    return GF_OK;
}

gf_result gf_world_close(gf_client *client, const char *name) {
    if (!client) return GF_ERR_ARGUMENT;
    struct own_world *world = find(client, name);
    bool already_gone = world && !world->is_open;
    forget(world);
    if (already_gone) return GF_OK;
    pack_text(request_begin(client, "world_close", 1), name);
    return request_value(client, REQUEST_WRITE, NULL);
}

gf_result gf_worlds(gf_client *client, gf_value **worlds) {
    return request_plain(client, "worlds", worlds);
}
