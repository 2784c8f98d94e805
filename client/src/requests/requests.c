#include "client/src/requests/requests.h"

#include "proto/base/limits.h"
#include "proto/model/codes.h"
#include "proto/model/data.h"
#include "proto/os/clock.h"
#include "proto/wire/protocol.h"
#include <assert.h>

#define MOST_UNSENT MIB
#define FIRST_BUFFER (16 * KIB)
#define KEPT_BUFFER (256 * KIB)
#define LONG_TIMEOUT_US (3600 * SECOND_US)

bool requests_init(struct requests *requests, struct connection *connection, int timeout_ms) {
    requests->connection = connection;
    requests->timeout_ms = timeout_ms;
    chain_init(&requests->waiting);
    return buffer_reserve(&requests->begun, FIRST_BUFFER) && buffer_reserve(&requests->data, DATA_MOST_BYTES);
}

void requests_free(struct requests *requests) {
    buffer_free(&requests->begun);
    buffer_free(&requests->data);
}

struct buffer *requests_begin(struct requests *requests, const char *method, size_t count) {
    requests->last_id++;
    if (!requests->last_id) requests->last_id = 1; /* 0 stands for "none" */
    requests->begun_method = method;
    buffer_release(&requests->begun, KEPT_BUFFER);
    pack_request(&requests->begun, requests->last_id, method);
    pack_array(&requests->begun, count);
    return &requests->begun;
}

struct map requests_begin_options(struct requests *requests, const char *method) {
    return map_open(requests_begin(requests, method, 1));
}

gf_result requests_check_connection(struct requests *requests) {
    if (connection_is_up(requests->connection)) return GF_OK;
    return REQUESTS_FAIL(requests, GF_ERR_DISCONNECTED, "%s", requests->connection->fault.message);
}

int64_t requests_timeout_us(const struct requests *requests, enum request_kind kind) {
    return kind == REQUEST_LONG_WRITE ? LONG_TIMEOUT_US : (int64_t)requests->timeout_ms * 1000;
}

gf_result outcome_unknown(struct fault *fault, const char *why) {
    struct fault text;
    fault_format(
        &text, "Outcome unknown: the change may or may not have been made, and it will not be sent again. %s",
        why);
    *fault = text;
    return GF_ERR_OUTCOME_UNKNOWN;
}

/* The daemon would close the connection for it. */
static bool is_too_large(const struct requests *requests) {
    if (requests->begun.len <= LIMIT_FRAME) return false;
    if (requests->begun.len > LIMIT_FRAME_CONFIG) return true;
    return !wire_method_is(slice_of(requests->begun_method), WIRE_LARGE);
}

gf_result requests_queue(struct requests *requests, struct request *request, completion_fn complete,
                         void *context) {
    assert(!request || !request_is_waiting(request));
    struct buffer *output = &requests->connection->output;
    if (is_too_large(requests))
        return REQUESTS_FAIL(
            requests, GF_ERR_LIMIT,
            "The request passes the limit of 1 MiB, or 16 MiB for a configuration, a save or a replay.");
    if (output->len > MOST_UNSENT)
        return REQUESTS_FAIL(requests, GF_ERR_QUEUE_FULL,
                             "The daemon is not reading, and 1 MiB of requests is waiting for it.");
    if (requests->begun.failed || !buffer_reserve(output, requests->begun.len))
        return REQUESTS_FAIL(requests, GF_ERR_MEMORY, "Out of memory.");
    buffer_add_slice(output, buffer_slice(&requests->begun));
    if (!request) return GF_OK;
    *request = (struct request){.id = requests->last_id, .complete = complete, .context = context};
    chain_add(&requests->waiting, &request->in_waiting);
    return GF_OK;
}

static void complete(struct request *request, const struct reply *reply) {
    assert(request_is_waiting(request));
    chain_remove(&request->in_waiting);
    request->complete(request->context, reply);
}

void request_give_up(struct request *request, gf_result error, const char *message) {
    complete(request, &(struct reply){.error = error, .message = message});
}

/* It is nearly always the first. Ids rise along the chain, so a late reply ends the search at once too. */
static struct request *find_waiting(const struct requests *requests, uint32_t id) {
    CHAIN_EACH (link, &requests->waiting) {
        struct request *request = CHAIN_ITEM(link, struct request, in_waiting);
        if (request->id == id) return request;
        bool is_later = request->id - id < UINT32_MAX / 2; /* ids wrap round */
        if (is_later) break;
    }
    return NULL;
}

static gf_result result_of_error(const msgpack_object *error) {
    int64_t number = object_int(object_at(error, 0));
    if (number < RPC_BAD_REQUEST || number > RPC_NOT_FOUND) return GF_ERR_OTHER;
    return (gf_result)(GF_ERR_BAD_REQUEST + number - RPC_BAD_REQUEST);
}

void requests_take_reply(struct requests *requests, uint32_t id, const msgpack_object *error,
                         const msgpack_object *result) {
    struct request *request = find_waiting(requests, id);
    if (!request) return;
    if (object_is_nil(error)) {
        complete(request, &(struct reply){.is_answer = true, .message = "", .result = result});
        return;
    }
    struct fault fault;
    fault_format(&fault, "%.*s", SLICE_ARG(object_text(object_at(error, 1))));
    complete(request,
             &(struct reply){.is_answer = true, .error = result_of_error(error), .message = fault.message});
}

void requests_take_drop(struct requests *requests) {
    const struct fault *why = &requests->connection->fault;
    requests->error = *why;
    while (!chain_is_empty(&requests->waiting))
        request_give_up(CHAIN_ITEM(requests->waiting.next, struct request, in_waiting), GF_ERR_DISCONNECTED,
                        why->message);
}

struct blocking_call {
    struct request request;
    struct requests *requests;
    bool is_answered, was_sent; /* the latter if any of it was */
    gf_result error;
};

static void keep_reply(void *context, const struct reply *reply) {
    struct blocking_call *call = context;
    if (!reply->is_answer) return;
    call->is_answered = true;
    call->error = reply->error;
    if (reply->error)
        fault_format(&call->requests->error, "%s", reply->message);
    else
        call->requests->result = *reply->result;
}

/* The request is the last `size` bytes of the output, and is taken back if none of it could be sent. */
static void await_reply(struct blocking_call *call, size_t size, int64_t deadline_us) {
    struct connection *connection = call->requests->connection;
    for (int timeout_ms = 1; request_is_waiting(&call->request) && timeout_ms;) {
        if (!connection_send(connection)) {
            request_cancel(&call->request); /* the last reads would overwrite its result */
            connection_flush(connection);
            break;
        }
        if (connection->output.len < size) call->was_sent = true;
        timeout_ms = clock_ms_until(deadline_us);
        if (connection_wait(connection, timeout_ms) == WAIT_READY)
            connection_read(connection, &call->is_answered);
    }
    request_cancel(&call->request);
    if (call->was_sent || !connection_is_up(connection)) return;
    if (connection->output.len < size)
        call->was_sent = true;
    else
        connection->output.len -= size;
}

gf_result requests_run(struct requests *requests, enum request_kind kind, const msgpack_object **result) {
    struct blocking_call call = {.requests = requests};
    *result = NULL;
    gf_result error = requests_check_connection(requests);
    if (!error) error = requests_queue(requests, &call.request, keep_reply, &call);
    if (error) return error;
    requests->blocking_calls++;
    int64_t timeout_us = requests_timeout_us(requests, kind);
    requests->asked_us = clock_steady_us();
    await_reply(&call, requests->begun.len, requests->asked_us + timeout_us);
    if (call.is_answered) {
        if (!call.error) *result = &requests->result;
        return call.error;
    }
    error = requests_check_connection(requests);
    if (error && requests->connection->result == GF_ERR_MEMORY) error = GF_ERR_MEMORY;
    if (!error) {
        requests->timeouts++;
        error = REQUESTS_FAIL(requests, GF_ERR_TIMEOUT, "The daemon did not answer within %d ms.",
                              (int)(timeout_us / 1000));
    }
    if (!call.was_sent || kind == REQUEST_READ) return error;
    return outcome_unknown(&requests->error, requests->error.message);
}
