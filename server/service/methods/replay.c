/* Checks recorded events, and has the core play them into an instance. */
#include "server/service/core/replay.h"
#include "proto/base/utf8.h"
#include "proto/wire/event_codec.h"
#include "proto/wire/keys.h"
#include "server/service/methods/methods.h"
#include "server/service/sessions/instance_users.h"
#include "server/service/sessions/snapshot.h"

/* It lasts until the next is read. */
struct recorded {
    struct event event;
    struct amends amends;
    struct name to;
};

static bool may_go_to_none(const struct event *event) {
    return event->kind == KIND_INITIAL || event->kind == KIND_RENAME || event->via == VIA_BACK ||
           event->via == VIA_RESTORE;
}

static const char *read_event(const msgpack_object *object, struct blobs *blobs, struct recorded *recorded) {
    struct event *event = &recorded->event;
    blobs_clear(blobs);
    if (!event_unpack(object, event) || event->kind == KIND_OTHER)
        return "needs a channel, a known kind, and texts of at most 255 bytes";
    if (!utf8_is_text(event->source)) return "has a source that is not UTF-8";
    if (!event_unpack_details(event, blobs))
        return "has a stack, data or a time in state that is not well formed";
    if (!event_unpack_amends(event, blobs, &recorded->amends))
        return "has 'amends' that are not channels with their previous states, or 'amended' that is not well "
               "formed";
    if (blobs->kept.failed) return "cannot be read, as the daemon is out of memory";
    if (!event->to.len) return may_go_to_none(event) ? NULL : "has no 'to'";
    if (tag_normalize(event->to, &recorded->to)) return "has a malformed tag";
    event->to = name_slice(&recorded->to);
    return NULL;
}

static enum rpc_error check_events(struct call *call, const msgpack_object *events) {
    if (object_count(events) > LIMIT_PAGE_EVENTS)
        return REFUSE(call, RPC_LIMIT, "The limit for one replay request is %d events. Send several.",
                      LIMIT_PAGE_EVENTS);
    int64_t batch = 0;
    for (size_t i = 0, steps = 0; i < object_count(events); i++) {
        struct recorded recorded;
        const char *problem = read_event(object_at(events, i), call->blobs, &recorded);
        if (problem)
            return REFUSE(call, RPC_BAD_REQUEST, "Event %zu %s. Pass events as history gives them.", i,
                          problem);
        steps = recorded.event.batch && recorded.event.batch == batch ? steps + 1 : 1;
        batch = recorded.event.batch;
        if (steps > LIMIT_MOVE_EVENTS)
            return REFUSE(call, RPC_LIMIT, "A batch passes the limit of %d events.", LIMIT_MOVE_EVENTS);
    }
    return RPC_OK;
}

enum rpc_error method_replay(struct call *call) {
    struct instance *instance = call->instance;
    const msgpack_object *events = call->arguments;
    enum rpc_error error = check_events(call, events);
    if (error) return error;
    struct flow_command new_run = {.kind = COMMAND_EMPTY_RUN, .source = call_source(call)};
    if (object_bool(OPTION(call, new_run)) &&
        instance_start_run(instance, &new_run, object_text(OPTION(call, label))))
        return REFUSE_NO_MEMORY(call);
    struct replay replay = {.instance = instance};
    for (size_t i = 0; i < object_count(events); i++) {
        struct recorded recorded;
        if (read_event(object_at(events, i), call->blobs, &recorded)) {
            replay_abandon(&replay);
            return REFUSE_NO_MEMORY(call);
        }
        if (replay_add(&replay, recorded.event, &recorded.amends)) return call_storage_error(call);
    }
    call->effort += object_count(events);
    if (replay_finish(&replay)) return call_storage_error(call);
    instance_users(instance)->replayer = call->session;
    call->session->has_replayed = true;
    struct map result = map_open(call->out);
    map_int(result, KEY_RUN, instance->timeline->head.run);
    map_int(result, KEY_SEQ, instance->timeline->head.seq);
    snapshot_offer(call, result);
    return RPC_OK;
}
