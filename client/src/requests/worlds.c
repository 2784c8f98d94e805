#include "client/src/requests/worlds.h"

#include "proto/base/name.h"
#include "proto/os/clock.h"
#include "proto/wire/keys.h"
#include <stdlib.h>

/* The daemon may not have noticed yet that the old connection, which holds the name, is dead. */
#define RETRY_US SECOND_US

struct override {
    struct name type, asset;
};

struct own_world {
    struct worlds *worlds;
    struct chain in_all;
    struct name name, level;
    struct buffer overrides; /* struct override, in the order in which they were last set */
    bool is_open;
    struct request opening;
};

static struct own_world *world_at(const struct chain *link) {
    return CHAIN_ITEM(link, struct own_world, in_all);
}

static struct own_world *find(const struct worlds *worlds, const char *name) {
    CHAIN_EACH (link, &worlds->all)
        if (slice_equal(name_slice(&world_at(link)->name), slice_of(name))) return world_at(link);
    return NULL;
}

static void forget(struct own_world *world) {
    if (!world) return;
    request_cancel(&world->opening);
    chain_remove(&world->in_all);
    buffer_free(&world->overrides);
    free(world);
}

void worlds_init(struct worlds *worlds, struct requests *requests) {
    worlds->requests = requests;
    worlds->due_us = NO_DEADLINE;
    chain_init(&worlds->all);
}

void worlds_free(struct worlds *worlds) {
    CHAIN_EACH (link, &worlds->all) forget(world_at(link));
}

static void begin_open(struct requests *requests, const char *name, const char *level) {
    struct buffer *out = requests_begin(requests, METHOD_WORLD_OPEN, 2);
    pack_text(out, name);
    map_optional(map_open(out), KEY_LEVEL, slice_of(level));
}

static void begin_override(struct requests *requests, const char *world, const char *type,
                           const char *asset) {
    struct buffer *out = requests_begin(requests, METHOD_WORLD_OVERRIDE, 3);
    pack_text(out, world);
    pack_text(out, type);
    pack_optional(out, slice_of(asset));
}

static gf_result run_write(struct requests *requests) {
    const msgpack_object *unused;
    return requests_run(requests, REQUEST_WRITE, &unused);
}

void worlds_note_drop(struct worlds *worlds) {
    CHAIN_EACH (link, &worlds->all) world_at(link)->is_open = false;
}

static void restore_overrides(const struct own_world *world) {
    struct requests *requests = world->worlds->requests;
    const struct override *overrides = BUFFER_ITEMS(&world->overrides, struct override);
    for (size_t i = 0; i < BUFFER_COUNT(&world->overrides, struct override); i++) {
        begin_override(requests, world->name.text, overrides[i].type.text, overrides[i].asset.text);
        requests_queue(requests, NULL, NULL, NULL);
    }
}

/* Overrides follow only a successful open, lest they land in another client's world of the same name. */
static void on_opened(void *context, const struct reply *reply) {
    struct own_world *world = context;
    if (!reply->is_answer) return;
    world->is_open = !reply->error;
    if (world->is_open) {
        restore_overrides(world);
    } else if (reply->error == GF_ERR_NOT_FOUND) {
        name_set(&world->level, NO_SLICE); /* it has left the configuration */
        world->worlds->due_us = clock_steady_us();
    } else {
        world->worlds->due_us = clock_steady_us() + RETRY_US;
    }
}

void worlds_restore(struct worlds *worlds) {
    worlds->due_us = NO_DEADLINE;
    CHAIN_EACH (link, &worlds->all) {
        struct own_world *world = world_at(link);
        if (world->is_open || request_is_waiting(&world->opening)) continue;
        begin_open(worlds->requests, world->name.text, world->level.text);
        if (requests_queue(worlds->requests, &world->opening, on_opened, world))
            worlds->due_us = clock_steady_us() + RETRY_US;
    }
}

bool worlds_are_opening(const struct worlds *worlds) {
    CHAIN_EACH (link, &worlds->all)
        if (request_is_waiting(&world_at(link)->opening)) return true;
    return false;
}

gf_result worlds_open(struct worlds *worlds, const char *name, const char *level) {
    struct own_world *world = calloc(1, sizeof *world);
    if (!world) return REQUESTS_FAIL(worlds->requests, GF_ERR_MEMORY, "Out of memory.");
    begin_open(worlds->requests, name, level);
    gf_result result = run_write(worlds->requests);
    if (result) {
        free(world);
        return result;
    }
    forget(find(worlds, name));
    world->worlds = worlds;
    name_set(&world->name, slice_of(name));
    name_set(&world->level, slice_of(level));
    world->is_open = true;
    chain_add(&worlds->all, &world->in_all);
    return GF_OK;
}

gf_result worlds_override(struct worlds *worlds, const char *name, const char *type, const char *asset) {
    struct own_world *world = find(worlds, name);
    struct override latest = {0};
    if (world && !buffer_reserve(&world->overrides, sizeof latest))
        return REQUESTS_FAIL(worlds->requests, GF_ERR_MEMORY, "Out of memory.");
    begin_override(worlds->requests, name, type, asset);
    gf_result result = run_write(worlds->requests);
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

gf_result worlds_close(struct worlds *worlds, const char *name) {
    struct own_world *world = find(worlds, name);
    bool already_gone = world && !world->is_open;
    forget(world);
    if (already_gone) return GF_OK;
    pack_text(requests_begin(worlds->requests, METHOD_WORLD_CLOSE, 1), name);
    return run_write(worlds->requests);
}
