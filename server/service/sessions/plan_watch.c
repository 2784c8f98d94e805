#include "server/service/sessions/plan_watch.h"

#include "proto/wire/keys.h"
#include "proto/wire/pack.h"
#include "server/service/core/core.h"
#include "server/service/sessions/output.h"
#include "server/service/sessions/sessions.h"
#include <stdlib.h>

#define STAMP_ROOM (256 * KIB)
/* So that a stamp is exact in a language whose numbers are floats. */
#define STAMP_BITS 53

struct plan_watch {
    struct session *session;
    struct world *world;     /* or NULL */
    struct chain in_session; /* the latest asked for comes last */
    struct chain in_world;
};

int64_t plan_watch_stamp(const struct config *config, slice override) {
    /* Another version may plan otherwise. */
    uint64_t hash = slice_fingerprint(config->fingerprint, slice_of(GAMEFLOW_VERSION));
    return (int64_t)(slice_fingerprint(hash, override) % (UINT64_C(1) << STAMP_BITS));
}

static void pack_stamps(const struct plan_watch *watch, struct buffer *out) {
    const struct config *config = core_configuration(watch->session->sessions->core)->config;
    struct map stamps = map_open(out);
    for (int type = 0; type < TYPE_COUNT; type++) {
        slice override = watch->world ? name_slice(&watch->world->overrides[type]) : NO_SLICE;
        map_int(stamps, type_words[type], plan_watch_stamp(config, override));
    }
}

static void notify(const struct plan_watch *watch, bool has_ended) {
    struct buffer *out = &watch->session->output;
    size_t before = out->len;
    pack_notification(out, NOTIFY_STAMPS);
    pack_array(out, 2);
    pack_optional(out, watch->world ? name_slice(&watch->world->name) : NO_SLICE);
    if (has_ended)
        pack_nil(out);
    else
        pack_stamps(watch, out);
    output_wrote(watch->session, before);
}

static void forget(struct plan_watch *watch) {
    watch->session->plan_watch_count--;
    chain_remove(&watch->in_session);
    chain_remove(&watch->in_world);
    free(watch);
}

static void end(struct plan_watch *watch) {
    notify(watch, true);
    forget(watch);
}

/* A connection that does not read is told once that the watch is over, which bounds what waits for it. */
static void tell(struct plan_watch *watch) {
    if (output_has_room(watch->session, STAMP_ROOM))
        notify(watch, false);
    else
        end(watch);
}

static struct plan_watch *find(const struct session *session, const struct world *world) {
    const struct chain *head = &session->plan_watches;
    for (const struct chain *link = head->previous; link != head; link = link->previous) {
        struct plan_watch *watch = CHAIN_ITEM(link, struct plan_watch, in_session);
        if (watch->world == world) return watch;
    }
    return NULL;
}

int plan_watch_begin(struct session *session, struct world *world) {
    struct plan_watch *watch = find(session, world);
    if (watch) {
        chain_remove(&watch->in_session);
        chain_add(&session->plan_watches, &watch->in_session);
        return 0;
    }
    watch = malloc(sizeof *watch);
    if (!watch) return -1;
    if (session->plan_watch_count == LIMIT_PLAN_WATCHES)
        end(CHAIN_ITEM(chain_take(&session->plan_watches), struct plan_watch, in_session));
    *watch = (struct plan_watch){.session = session, .world = world};
    session->plan_watch_count++;
    chain_add(&session->plan_watches, &watch->in_session);
    if (world) chain_add(&world->plan_watches, &watch->in_world);
    notify(watch, false);
    return 0;
}

void plan_watch_tell_of_world(struct world *world) {
    CHAIN_EACH (link, &world->plan_watches) tell(CHAIN_ITEM(link, struct plan_watch, in_world));
}

void plan_watch_tell_of_config(struct sessions *sessions) {
    CHAIN_EACH (each, &sessions->all) {
        struct session *session = CHAIN_ITEM(each, struct session, in_all);
        CHAIN_EACH (link, &session->plan_watches) tell(CHAIN_ITEM(link, struct plan_watch, in_session));
    }
}

void plan_watch_end_world(struct world *world) {
    CHAIN_EACH (link, &world->plan_watches) end(CHAIN_ITEM(link, struct plan_watch, in_world));
}

void plan_watch_end_session(struct session *session) {
    CHAIN_EACH (link, &session->plan_watches) forget(CHAIN_ITEM(link, struct plan_watch, in_session));
    CHAIN_EACH (link, &session->worlds) plan_watch_end_world(CHAIN_ITEM(link, struct world, in_session));
}
