#include "client/src/requests/plan_stamps.h"

#include "client/src/values/value.h"
#include "proto/base/name.h"
#include "proto/model/codes.h"
#include "proto/wire/keys.h"
#include <stdlib.h>

struct stamped_world {
    struct name name;        /* empty for plans that were made in no world */
    msgpack_object *by_slot; /* a map */
    bool is_old;             /* only an earlier connection has told of it */
    struct chain in_all;
};

static struct stamped_world *world_at(const struct chain *link) {
    return CHAIN_ITEM(link, struct stamped_world, in_all);
}

void plan_stamps_init(struct plan_stamps *stamps, struct requests *requests) {
    stamps->requests = requests;
    chain_init(&stamps->worlds);
}

static void forget(struct plan_stamps *stamps, struct stamped_world *world) {
    table_remove(&stamps->by_name, name_slice(&world->name));
    chain_remove(&world->in_all);
    free(world->by_slot);
    free(world);
}

void plan_stamps_free(struct plan_stamps *stamps) {
    request_cancel(&stamps->last_question);
    CHAIN_EACH (link, &stamps->worlds) forget(stamps, world_at(link));
    table_free(&stamps->by_name);
}

static bool add(struct plan_stamps *stamps, slice name, const msgpack_object *by_slot) {
    struct stamped_world *world = calloc(1, sizeof *world);
    if (!world) return false;
    world->by_slot = object_copy(by_slot);
    if (world->by_slot && name_set(&world->name, name) &&
        table_put(&stamps->by_name, name_slice(&world->name), world)) {
        chain_add(&stamps->worlds, &world->in_all);
        return true;
    }
    free(world->by_slot);
    free(world);
    return false;
}

void plan_stamps_take(struct plan_stamps *stamps, slice params) {
    msgpack_object list;
    if (!connection_unpack(stamps->requests->connection, &params, &list)) return;
    slice name = object_text(object_at(&list, 0));
    struct stamped_world *world = table_find(&stamps->by_name, name);
    if (world) forget(stamps, world);
    if (!object_is_map(object_at(&list, 1)) || add(stamps, name, object_at(&list, 1))) return;
    /* This connection would not send them again, and the world's plans would stay stale. */
    connection_drop(stamps->requests->connection, GF_ERR_MEMORY, "Out of memory.");
}

void plan_stamps_note_drop(struct plan_stamps *stamps) {
    stamps->must_ask = true;
    CHAIN_EACH (link, &stamps->worlds) world_at(link)->is_old = true;
}

static void forget_old(struct plan_stamps *stamps) {
    CHAIN_EACH (link, &stamps->worlds)
        if (world_at(link)->is_old) forget(stamps, world_at(link));
}

/* The stamps of each world that is still there have come before this. */
static void on_last_answer(void *stamps, const struct reply *reply) {
    if (reply->is_answer) forget_old(stamps);
}

static void ask(struct plan_stamps *stamps, const struct stamped_world *world) {
    struct buffer *out = requests_begin(stamps->requests, METHOD_RESOLVE, 2);
    pack_text(out, type_words[TYPE_ACTOR]);
    struct map options = map_open(out);
    map_optional(options, KEY_WORLD, name_slice(&world->name));
    map_bool(options, KEY_WATCH, true);
    request_cancel(&stamps->last_question);
    requests_queue(stamps->requests, &stamps->last_question, on_last_answer, stamps);
}

bool plan_stamps_renew(struct plan_stamps *stamps) {
    if (stamps->must_ask) {
        stamps->must_ask = false;
        CHAIN_EACH (link, &stamps->worlds)
            if (stamps->are_offered) ask(stamps, world_at(link));
        if (!request_is_waiting(&stamps->last_question)) forget_old(stamps);
    }
    return !request_is_waiting(&stamps->last_question);
}

bool plan_stamps_match(const struct plan_stamps *stamps, const msgpack_object *basis) {
    const struct stamped_world *world =
        table_find(&stamps->by_name, object_text(object_get(basis, KEY_WORLD)));
    if (!world) return false;
    const msgpack_object *now = object_find(world->by_slot, object_text(object_get(basis, KEY_SLOT)));
    return now && object_int(now) == object_int(object_get(basis, KEY_STAMP));
}
