/* Plays recorded events into an instance, without asking the rules. */
#include "proto/base/utf8.h"
#include "server/service/methods.h"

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

/* A recording's tags are full already, perhaps under roots of its own. Only a bare word cannot be. */
static void expand_bare_word(const struct rules *rules, struct event *event, struct name *full) {
    if (event->to.len && !tag_parent(event->to).len &&
        !tag_expand(event->to, rules->roots, event->channel, full))
        event->to = name_slice(full);
}

enum rpc_error method_replay(struct call *call) {
    struct service *service = call->service;
    struct instance *instance = call->instance;
    const msgpack_object *events = call->arguments;
    enum rpc_error error = check_events(call, events);
    if (error) return error;
    if (object_bool(OPTION(call, new_run)))
        instance_start_run(service, instance, object_text(OPTION(call, label)), call_source(call), true);
    int64_t recorded_batch = 0, batch = 0;
    for (size_t i = 0; i < object_count(events); i++) {
        struct event event;
        struct name to, full;
        read_event(object_at(events, i), &event, &to);
        expand_bare_word(&service->config->rules, &event, &full);
        if (event.batch != recorded_batch) batch = event.batch ? instance->timeline->head.seq + 1 : 0;
        recorded_batch = event.batch;
        event.batch = batch;
        event.replayed = true;
        instance_append(service, instance, &event);
    }
    call->effort += object_count(events);
    error = call_commit(call);
    if (error) return error;
    instance->replayer = call->session;
    call->session->has_replayed = true;
    struct map result = map_open(call->out);
    map_int(result, "run", instance->timeline->head.run);
    map_int(result, "seq", instance->timeline->head.seq);
    return instance_offer_snapshot(call, result);
}
