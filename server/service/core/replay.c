/* Plays recorded events into an instance, without asking the rules. */
#include "server/service/core/replay.h"
#include "proto/base/utf8.h"
#include "proto/wire/event_codec.h"
#include "proto/wire/keys.h"
#include "server/service/methods/methods.h"
#include "server/service/sessions/subscription.h"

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

bool replay_read_amends(const msgpack_object *event, struct amends *amends) {
    if (!event_unpack_amends(event, amends)) return false;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        struct name tag;
        if (!(amends->channels >> channel & 1) || !amends->previous[channel].len) continue;
        if (tag_normalize(amends->previous[channel], &tag) || tag.len != amends->previous[channel].len)
            return false;
    }
    return true;
}

int replay_amend(struct service *service, struct timeline *timeline, const struct amends *amends) {
    if (!amends->channels) return 0;
    store_amend(service->store, timeline, amends);
    return service_commit(service);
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
        if (!problem && !replay_read_amends(object_at(events, i), &amends))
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
    struct flow_command new_run = {.kind = COMMAND_EMPTY_RUN, .source = call_source(call)};
    if (object_bool(OPTION(call, new_run)) &&
        instance_start_run(service, instance, &new_run, object_text(OPTION(call, label))))
        return REFUSE_NO_MEMORY(call);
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
        struct amends amends;
        replay_read_amends(object_at(events, i), &amends);
        if (replay_amend(service, instance->timeline, &amends)) return call_storage_error(call);
        if (amends.channels) subscriptions_announce_config(service, instance);
    }
    call->effort += object_count(events);
    error = call_commit(call);
    if (error) return error;
    instance->replayer = call->session;
    call->session->has_replayed = true;
    struct map result = map_open(call->out);
    map_int(result, KEY_RUN, instance->timeline->head.run);
    map_int(result, KEY_SEQ, instance->timeline->head.seq);
    return instance_offer_snapshot(call, result);
}
