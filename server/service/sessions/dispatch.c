#include "server/service/sessions/dispatch.h"

#include "proto/base/suggest.h"
#include "proto/base/utf8.h"
#include "proto/wire/keys.h"
#include "proto/wire/pack.h"
#include "server/service/core/core.h"
#include "server/service/core/timers.h"
#include "server/service/sessions/access.h"
#include "server/service/sessions/instance_users.h"
#include "server/service/sessions/output.h"
#include "server/service/sessions/past_configs.h"
#include "server/service/sessions/sessions.h"
#include <assert.h>

#define COMMIT_EFFORT 64
#define BYTES_IN_AN_EFFORT 512
#define KEPT_RESULT (64 * KIB)
#define ZONE_SIZE (64 * KIB)

int dispatcher_init(struct dispatcher *dispatcher, const struct method *methods) {
    for (size_t i = 0; wire_methods[i].name; i++)
        assert(methods[i].name && strcmp(methods[i].name, wire_methods[i].name) == 0);
    dispatcher->methods = methods;
    return msgpack_zone_init(&dispatcher->zone, ZONE_SIZE) ? 0 : -1;
}

void dispatcher_free(struct dispatcher *dispatcher) {
    buffer_free(&dispatcher->result);
    buffer_free(&dispatcher->text);
    blobs_free(&dispatcher->blobs);
    msgpack_zone_destroy(&dispatcher->zone);
}

static void begin_call(struct call *call, struct session *session, struct fault *error) {
    struct sessions *sessions = session->sessions;
    const struct configuration *configuration = core_configuration(sessions->core);
    *call = (struct call){.sessions = sessions,
                          .session = session,
                          .store = core_store(sessions->core),
                          .configuration = configuration,
                          .config = configuration->config,
                          .text = &sessions->dispatcher->text,
                          .changes = sessions->dispatcher->changes,
                          .blobs = &sessions->dispatcher->blobs,
                          .out = &sessions->dispatcher->result,
                          .error = error};
}

static void end_job(struct session *session) {
    session->job->free(session->job);
    session->job = NULL;
}

static enum rpc_error find_method(struct call *call, slice name) {
    const struct method *methods = call->sessions->dispatcher->methods;
    call->signature = wire_find(wire_methods, name);
    if (call->signature) {
        call->method = &methods[call->signature - wire_methods];
        return RPC_OK;
    }
    struct suggestion nearest = suggest_for(name);
    for (const struct method *method = methods; method->name; method++)
        suggest_consider(&nearest, slice_of(method->name));
    return REFUSE(call, RPC_UNKNOWN_METHOD, "There is no method '%.*s'.%s", SLICE_ARG(utf8_cut(name, 80)),
                  suggest_hint(&nearest));
}

/* However busy the turn, a request does not overtake a timeout that was due before it. Only while nothing can
 * be stored, a read does, as it would else fail with the timeout's commit. */
static void catch_up(struct call *call, bool sees_stored) {
    struct core *core = call->sessions->core;
    if (core_figures(core).failing && !(call->method->traits & WRITES)) return;
    timers_fire(call->instance);
    if (sees_stored) core_settle(core);
}

/* Does what the method's traits ask for before it runs. */
static enum rpc_error prepare(struct call *call) {
    unsigned traits = call->method->traits;
    bool asks_for_past = (traits & AFTER_COMMIT_IF_PAST) && (OPTION(call, at) || OPTION(call, at_time_us));
    bool sees_stored = (traits & AFTER_COMMIT) || asks_for_past;
    if (sees_stored) {
        core_settle(call->sessions->core);
        call->effort += COMMIT_EFFORT;
    }
    if (!(traits & ON_INSTANCE)) return RPC_OK;
    enum rpc_error error = access_attach(call);
    if (error) return error;
    if (call->instance->timer.place) catch_up(call, sees_stored);
    const struct session *replayer = instance_users(call->instance)->replayer;
    if ((traits & CHANGES_STATES) && replayer && replayer != call->session)
        return REFUSE(
            call, RPC_FORBIDDEN,
            "'%s' is replaying into the instance '%s'. Wait until it disconnects, or use another instance.",
            session_label(replayer), call->instance->name.text);
    return RPC_OK;
}

static enum rpc_error run_method(struct call *call) {
    struct session *session = call->session;
    unsigned traits = call->method->traits;
    size_t before = store_effort(call->store);
    session->is_writing = traits & WRITES;
    enum rpc_error error = call->method->run(call);
    session->is_writing = false;
    /* Writes are not charged for the store's work, so that many of them share a commit. */
    if (!(traits & WRITES)) call->effort += store_effort(call->store) - before;
    call->effort += call->out->len / BYTES_IN_AN_EFFORT;
    if (!session->job || !(traits & COMMIT_IF_PUT_OFF)) return error;
    if (core_settle(call->sessions->core)) {
        end_job(session);
        return call_storage_error(call);
    }
    return error;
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
    if (call->method->traits & WRITES) error = access_may_write(call);
    if (!error) error = call_bind(call, params);
    if (!error) error = prepare(call);
    if (!error && (call->method->traits & OF_REVISION) && OPTION(call, revision))
        error = past_config_use(call, object_int(OPTION(call, revision)));
    if (!error && !session->job) error = run_method(call);
    return error;
}

static void reply(struct call *call, uint32_t id, enum rpc_error error) {
    struct session *session = call->session;
    if (!error && call->out->failed)
        error = REFUSE(call, RPC_LIMIT, "The answer is too large for the daemon's memory.");
    bool is_at_risk = store_is_dirty(call->store);
    bool held = is_at_risk || core_awaits_refusals(call->sessions->core);
    struct buffer *out = held ? &session->held : &session->output;
    size_t before = out->len;
    if (error) {
        pack_error(out, id, (int)error, call->error->message);
    } else {
        pack_reply(out, id);
        buffer_add_slice(out, buffer_slice(call->out));
    }
    if (!held) {
        output_wrote(session, before);
        return;
    }
    if (is_at_risk)
        buffer_add(&session->held_ids, &id, sizeof id);
    else
        session->held_safe = out->len;
    chain_add(&call->sessions->holding, &session->in_holding);
}

static size_t run_frame(struct session *session, slice frame, bool is_again);

/* Ends a job that has prepared for its request. Returns the effort. */
static size_t run_again(struct session *session) {
    struct buffer request = session->job->request;
    session->job->request = (struct buffer){0};
    end_job(session);
    size_t effort = run_frame(session, buffer_slice(&request), true);
    buffer_free(&request);
    return effort;
}

size_t dispatch_job_step(struct session *session) {
    struct job *job = session->job;
    assert(job);
    struct fault fault;
    struct call call;
    begin_call(&call, session, &fault);
    call.instance = session->instance;
    call.store_effort = store_effort(call.store);
    bool done = false;
    enum rpc_error error = job->step(job, &call, &done);
    if (!error && done && job->request.len) return call.effort + run_again(session);
    if (error || done) {
        if (job->wants_reply) reply(&call, job->id, error);
        end_job(session);
    } else if (!job->asleep) {
        chain_add(&session->sessions->busy, &session->in_busy);
    }
    call.effort += store_effort(call.store) - call.store_effort + call.out->len / BYTES_IN_AN_EFFORT;
    buffer_release(call.out, KEPT_RESULT);
    store_trim_tags(call.store);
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

static size_t run_frame(struct session *session, slice frame, bool is_again) {
    struct core *core = session->sessions->core;
    struct fault fault;
    struct call call;
    begin_call(&call, session, &fault);
    call.zone = &session->sessions->dispatcher->zone;
    call.frame = frame;
    call.effort = 1;
    msgpack_object message;
    bool wants_reply;
    uint32_t id = 0;
    if (!request_unpack(frame, call.zone, &message) || !read_envelope(&message, &wants_reply, &id)) {
        session_dismiss(
            session,
            "This is not MessagePack-RPC. A request is [0, id, method, params], with an unsigned 32-bit id.");
    } else {
        const msgpack_object *method = object_at(&message, wants_reply ? 2 : 1);
        if (!is_again) {
            session->requests++;
            core_count_request(core);
        }
        enum rpc_error error = run_request(&call, method, method + 1);
        if (session->job) {
            session->job->id = id;
            session->job->wants_reply = wants_reply;
            call.effort += dispatch_job_step(session);
        } else if (wants_reply) {
            reply(&call, id, error);
        }
        if (session->failed_tokens >= MOST_FAILED_TOKENS) session_dismiss(session, "Too many wrong tokens.");
    }
    msgpack_zone_clear(call.zone);
    if (call.blobs->bytes || call.blobs->kept.failed) blobs_clear(call.blobs);
    buffer_release(call.out, KEPT_RESULT);
    core_end_request(core);
    return call.effort;
}

size_t dispatch_frame(struct session *session, slice frame) {
    return run_frame(session, frame, false);
}
