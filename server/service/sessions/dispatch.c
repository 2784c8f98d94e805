/* Takes a frame to its method, checks access, and files the reply. */
#include "proto/base/suggest.h"
#include "proto/base/utf8.h"
#include "proto/wire/keys.h"
#include "server/service/sessions/call.h"

#define COMMIT_EFFORT 64
/* Bounds the memory that one turn's uncommitted events take. */
#define MOST_TURN_EVENTS 4096
#define BYTES_IN_AN_EFFORT 512
#define KEPT_RESULT (64 * KIB)

static enum rpc_error find_method(struct call *call, slice name) {
    for (call->method = methods; call->method->name; call->method++)
        if (name.len && call->method->name[0] == name.ptr[0] && slice_is(name, call->method->name))
            return RPC_OK;
    struct suggestion nearest = suggest_for(name);
    for (const struct method *method = methods; method->name; method++)
        suggest_consider(&nearest, slice_of(method->name));
    return REFUSE(call, RPC_UNKNOWN_METHOD, "There is no method '%.*s'.%s", SLICE_ARG(utf8_cut(name, 80)),
                  suggest_hint(&nearest));
}

static enum rpc_error run_request(struct call *call, const msgpack_object *method,
                                  const msgpack_object *params) {
    struct session *session = call->session;
    slice name = object_text(method);
    if (session->access == ACCESS_NONE && !slice_is(name, METHOD_HELLO))
        return REFUSE(call, RPC_FORBIDDEN, "Over TCP the first request must be hello, with a token.");
    if (!object_is_text(method)) return REFUSE(call, RPC_BAD_REQUEST, "The method's name must be text.");
    enum rpc_error error = find_method(call, name);
    if (error) return error;
    unsigned traits = call->method->traits;
    if (traits & WRITES) error = session_may_write(call);
    if (!error) error = call_bind(call, params);
    if (error) return error;
    if (traits & AFTER_COMMIT) {
        service_commit(call->service);
        call->effort += COMMIT_EFFORT;
    }
    if (traits & ON_INSTANCE) error = instance_attach(call);
    if (error) return error;
    const struct session *replayer = traits & CHANGES_STATES ? call->instance->replayer : NULL;
    if (replayer && replayer != session)
        return REFUSE(
            call, RPC_FORBIDDEN,
            "'%s' is replaying into the instance '%s'. Wait until it disconnects, or use another instance.",
            session_label(replayer), call->instance->name.text);
    size_t before = store_effort(call->service->store);
    error = call->method->run(call);
    /* Writes are not charged for the store's work, so that many of them share a commit. */
    if (!(traits & WRITES)) call->effort += store_effort(call->service->store) - before;
    call->effort += call->out->len / BYTES_IN_AN_EFFORT;
    return error;
}

static void reply(struct call *call, uint32_t id, enum rpc_error error) {
    struct session *session = call->session;
    if (!error && call->out->failed)
        error = REFUSE(call, RPC_LIMIT, "The answer is too large for the daemon's memory.");
    bool held = store_is_dirty(call->service->store);
    struct buffer *out = held ? &session->held : &session->output;
    size_t before = out->len;
    if (error) {
        pack_error(out, id, (int)error, call->error->message);
    } else {
        pack_reply(out, id);
        buffer_add_slice(out, buffer_slice(call->out));
    }
    if (!held) {
        session_wrote(session, before);
        return;
    }
    buffer_add(&session->held_ids, &id, sizeof id);
    chain_add(&call->service->holding, &session->in_holding);
}

void job_end(struct session *session) {
    if (session->job) session->job->free(session->job);
    session->job = NULL;
}

size_t job_continue(struct session *session) {
    struct service *service = session->service;
    struct fault fault;
    struct call call = {.service = service,
                        .session = session,
                        .instance = session->instance,
                        .config = service->config,
                        .store_effort = store_effort(service->store),
                        .out = &service->result,
                        .error = &fault};
    bool done = false;
    enum rpc_error error = session->job->step(session->job, &call, &done);
    if (!error && !done) {
        if (!session->job->asleep) chain_add(&service->busy, &session->in_busy);
    } else {
        if (session->job->wants_reply) reply(&call, session->job->id, error);
        job_end(session);
    }
    call.effort += store_effort(service->store) - call.store_effort + call.out->len / BYTES_IN_AN_EFFORT;
    buffer_release(&service->result, KEPT_RESULT);
    store_trim_tags(service->store);
    return call.effort;
}

/* Fills in the id of a request. False if this is neither a request nor a notification. */
static bool read_envelope(const msgpack_object *message, bool *wants_reply, uint32_t *id) {
    const msgpack_object *type = object_at(message, 0), *number = object_at(message, 1);
    *wants_reply = object_count(message) == 4;
    int64_t expected = *wants_reply ? MESSAGE_REQUEST : MESSAGE_NOTIFICATION;
    if (!object_is_int(type) || object_int(type) != expected) return false;
    if (!*wants_reply) return object_count(message) == 3;
    *id = (uint32_t)object_int(number);
    return object_is_int(number) && *id == object_int(number);
}

size_t dispatch_frame(struct session *session, slice frame) {
    struct service *service = session->service;
    struct fault fault;
    struct call call = {.service = service,
                        .session = session,
                        .config = service->config,
                        .zone = &service->zone,
                        .frame = frame,
                        .out = &service->result,
                        .error = &fault,
                        .effort = 1};
    msgpack_object message;
    bool wants_reply;
    uint32_t id = 0;
    if (!request_unpack(frame, &service->zone, &message) || !read_envelope(&message, &wants_reply, &id)) {
        session_dismiss(
            session,
            "This is not MessagePack-RPC. A request is [0, id, method, params], with an unsigned 32-bit id.");
    } else {
        const msgpack_object *method = object_at(&message, wants_reply ? 2 : 1);
        session->requests++;
        service->meters.totals[METER_REQUESTS]++;
        enum rpc_error error = run_request(&call, method, method + 1);
        if (session->job) {
            session->job->id = id;
            session->job->wants_reply = wants_reply;
            call.effort += job_continue(session);
        } else if (wants_reply) {
            reply(&call, id, error);
        }
        if (session->failed_tokens >= MOST_FAILED_TOKENS) session_dismiss(session, "Too many wrong tokens.");
    }
    msgpack_zone_clear(&service->zone);
    buffer_release(&service->result, KEPT_RESULT);
    store_trim_tags(service->store);
    if (service->turn_events >= MOST_TURN_EVENTS) service_commit(service);
    return call.effort;
}
