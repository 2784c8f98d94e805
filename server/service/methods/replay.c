/* Checks recorded events, and has the core play them into an instance. */
#include "server/service/core/replay.h"
#include "proto/base/utf8.h"
#include "proto/wire/keys.h"
#include "server/service/methods/amends.h"
#include "server/service/methods/methods.h"
#include "server/service/sessions/instance_users.h"
#include "server/service/sessions/snapshot.h"

static const char *read_event(const msgpack_object *object, struct event *event, struct name *to) {
    if (!event_unpack(object, event) || event->kind == KIND_OTHER)
        return "needs a channel, a known kind, and texts of at most 255 bytes";
    if (!utf8_is_text(event->source)) return "has a source that is not UTF-8";
    if (!event->to.len)
        return event->kind == KIND_INITIAL || event->kind == KIND_RENAME ? NULL : "has no 'to'";
    if (tag_normalize(event->to, to)) return "has a malformed tag";
    event->to = name_slice(to);
    return NULL;
}

static enum rpc_error check_events(struct call *call, const msgpack_object *events) {
    if (object_count(events) > LIMIT_PAGE_EVENTS)
        return REFUSE(call, RPC_LIMIT, "The limit for one replay request is %d events. Send several.",
                      LIMIT_PAGE_EVENTS);
    int64_t batch = 0;
    for (size_t i = 0, steps = 0; i < object_count(events); i++) {
        struct event event;
        struct name to;
        const char *problem = read_event(object_at(events, i), &event, &to);
        struct amends amends;
        if (!problem && !amends_read(object_at(events, i), &amends))
            problem = "has 'amends' that are not channels with their previous states";
        if (problem)
            return REFUSE(call, RPC_BAD_REQUEST, "Event %zu %s. Pass events as history gives them.", i,
                          problem);
        steps = event.batch && event.batch == batch ? steps + 1 : 1;
        batch = event.batch;
        if (steps > LIMIT_BATCH)
            return REFUSE(call, RPC_LIMIT, "A batch passes the limit of %d steps.", LIMIT_BATCH);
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
        struct event event;
        struct name to;
        struct amends amends;
        read_event(object_at(events, i), &event, &to);
        amends_read(object_at(events, i), &amends);
        if (replay_add(&replay, event, &amends)) return call_storage_error(call);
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
