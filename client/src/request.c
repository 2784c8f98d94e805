/* Sends requests, and waits for the reply of a blocking one. */
#include "client/src/client.h"
#include "proto/os/self.h"
#include "proto/wire/keys.h"

#define MOST_UNSENT MIB
#define KEPT_BUFFER (256 * KIB)
#define LONG_TIMEOUT_US (3600 * SECOND_US)

struct buffer *request_begin(gf_client *client, const char *method, size_t count) {
    if (!++client->last_id) client->last_id = 1; /* 0 stands for "none" */
    buffer_release(&client->request, KEPT_BUFFER);
    pack_request(&client->request, client->last_id, method);
    pack_array(&client->request, count);
    return &client->request;
}

struct map request_with_options(gf_client *client, const char *method) {
    return map_open(request_begin(client, method, 1));
}

gf_result request_check_link(gf_client *client) {
    return client->link == LINK_UP
               ? GF_OK
               : CLIENT_FAIL(client, GF_ERR_DISCONNECTED, "%s", client->link_fault.message);
}

/* The daemon would close the connection for it. */
static gf_result check_size(gf_client *client) {
    if (client->request.len <= LIMIT_FRAME) return GF_OK;
    slice method = unpack_method(buffer_slice(&client->request), &client->zone);
    if ((slice_is(method, "config_apply") || slice_is(method, "import")) &&
        client->request.len <= LIMIT_FRAME_CONFIG)
        return GF_OK;
    return CLIENT_FAIL(client, GF_ERR_LIMIT,
                       "The request passes the limit of 1 MiB, or 16 MiB for a configuration.");
}

gf_result request_queue(gf_client *client) {
    gf_result result = check_size(client);
    if (result) return result;
    if (client->output.len > MOST_UNSENT)
        return CLIENT_FAIL(client, GF_ERR_QUEUE_FULL,
                           "The daemon is not reading, and 1 MiB of requests is waiting for it.");
    if (client->request.failed || !buffer_reserve(&client->output, client->request.len))
        return CLIENT_FAIL(client, GF_ERR_MEMORY, "Out of memory.");
    buffer_add_slice(&client->output, buffer_slice(&client->request));
    return GF_OK;
}

/* False if the connection is over. The caller drops it, after reading what it may still hold. */
static bool send_output(gf_client *client) {
    if (!client->output.len) return true;
    ptrdiff_t sent =
        client->transport->send(client->transport, buffer_slice(&client->output), &client->link_fault);
    if (sent > 0) buffer_consume(&client->output, (size_t)sent);
    return sent >= 0;
}

static void end_broken_link(gf_client *client) {
    struct fault why = client->link_fault;
    inbound_read(client, NULL);
    if (client->link == LINK_DOWN) return;
    client->link_fault = why;
    link_drop(client, GF_ERR_DISCONNECTED);
}

void request_flush(gf_client *client) {
    if (client->link != LINK_DOWN && !send_output(client)) end_broken_link(client);
}

void request_finish_writes(gf_client *client) {
    if (!client->unanswered_id || client->writer != self_id()) return;
    struct transport *transport = client->transport;
    int64_t deadline_us = clock_steady_us() + (int64_t)client->options.timeout_ms * 1000;
    for (int timeout_ms = 1; client->unanswered_id && timeout_ms;) {
        request_flush(client);
        if (client->link == LINK_DOWN) return;
        timeout_ms = clock_ms_until(deadline_us);
        if (client->input_unread ||
            transport->wait(transport, client->output.len > 0, timeout_ms) == WAIT_READY)
            inbound_read(client, NULL);
    }
}

void request_offer(gf_client *client) {
    if (!client->transport->sending_is_work) send_output(client);
}

/* Returns whether any of the request, which is the last `size` bytes of the output, was sent. */
static bool await_reply(gf_client *client, struct awaited *awaited, size_t size, int64_t deadline_us) {
    struct transport *transport = client->transport;
    bool left = false;
    for (int timeout_ms = 1; client->link == LINK_UP && !awaited->answered && timeout_ms;) {
        if (!send_output(client)) {
            end_broken_link(client);
            break;
        }
        left |= client->output.len < size;
        timeout_ms = clock_ms_until(deadline_us);
        if (client->input_unread ||
            transport->wait(transport, client->output.len > 0, timeout_ms) == WAIT_READY)
            inbound_read(client, awaited);
    }
    if (!left && client->link == LINK_UP) client->output.len -= size;
    return left;
}

int64_t request_timeout_us(const gf_client *client, enum request_kind kind) {
    return kind == REQUEST_LONG_WRITE ? LONG_TIMEOUT_US : (int64_t)client->options.timeout_ms * 1000;
}

gf_result request_run(gf_client *client, enum request_kind kind, const msgpack_object **result) {
    *result = NULL;
    gf_result error = request_check_link(client);
    if (!error) error = request_queue(client);
    if (error) return error;
    client->blocking_calls++;
    struct awaited *awaited = &client->awaited;
    *awaited = (struct awaited){.id = client->last_id};
    int64_t timeout_us = request_timeout_us(client, kind);
    bool left = await_reply(client, awaited, client->request.len, clock_steady_us() + timeout_us);
    if (awaited->answered) {
        *result = &awaited->result;
        return awaited->error;
    }
    error = request_check_link(client);
    if (!error) {
        error = CLIENT_FAIL(client, GF_ERR_TIMEOUT, "The daemon did not answer within %d ms.",
                            (int)(timeout_us / 1000));
        client->blocking_calls += POLL_BLOCKING_CALLS;
    }
    if (!left || kind == REQUEST_READ) return error;
    return CLIENT_FAIL(client, GF_ERR_OUTCOME_UNKNOWN, OUTCOME_UNKNOWN_FORMAT, client->error.message);
}

gf_result request_value(gf_client *client, enum request_kind kind, gf_value **value) {
    const msgpack_object *result;
    if (value) *value = NULL;
    gf_result error = request_run(client, kind, &result);
    if (error) return error;
    if (!client->bare) mirror_load(&client->mirror, object_get(result, KEY_SNAPSHOT), false);
    if (!value) return GF_OK;
    *value = (gf_value *)object_copy(result);
    return *value ? GF_OK : CLIENT_FAIL(client, GF_ERR_MEMORY, "Out of memory.");
}

gf_result request_refuse(gf_value **value) {
    if (value) *value = NULL;
    return GF_ERR_ARGUMENT;
}

gf_result request_plain(gf_client *client, const char *method, gf_value **value) {
    if (!client) return request_refuse(value);
    request_begin(client, method, 0);
    return request_value(client, REQUEST_READ, value);
}
