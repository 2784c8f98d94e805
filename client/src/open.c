/* Opening and closing. */
#include "client/src/open.h"

#include "client/src/client.h"
#include "client/src/values/sized.h"
#include "proto/base/utf8.h"
#include "proto/os/clock.h"

static void await_greeting(gf_client *client) {
    struct connection *connection = &client->connection;
    greeting_start(&client->greeting);
    while (connection->state == CONNECTION_GREETING) {
        client_service(client);
        if (connection->state == CONNECTION_GREETING)
            connection_wait(connection, clock_ms_until(client_deadline(client)));
    }
}

static gf_result connect_first(gf_client *client, bool may_connect_later) {
    const struct connection *connection = &client->connection;
    for (int tried = 0; tried < connection->transport->address_count; tried++) {
        await_greeting(client);
        /* One that came up and went at once is no different from one that goes a moment later. */
        client->reported_up = connection_is_up(connection) || client->has_dropped;
        if (client->reported_up) return GF_OK;
        if (connection->result == GF_ERR_NOT_FOUND && client->greeting.must_exist) break;
        bool is_absent = connection->result == GF_ERR_DISCONNECTED || connection->result == GF_ERR_TIMEOUT;
        if (!is_absent) return connection->result;
    }
    return may_connect_later ? GF_OK : connection->result;
}

gf_result client_open_on(struct transport *transport, const gf_options *options, gf_client **result,
                         struct fault *fault) {
    if (!result || options->timeout_ms < 0 || options->async_limit < 0) {
        transport->free(transport);
        fault_format(fault,
                     "Opening needs a place for the client, and no negative timeout_ms or async_limit.");
        return GF_ERR_ARGUMENT;
    }
    gf_client *client = client_new(transport, options);
    *result = client;
    if (!client) {
        fault_format(fault, "Out of memory.");
        return GF_ERR_MEMORY;
    }
    gf_result error = connect_first(client, options->connect_later);
    if (!error) return GF_OK;
    *fault = client->connection.fault;
    client_free(client);
    *result = NULL;
    return error;
}

gf_result client_report_open(const gf_options *options, gf_result result, const struct fault *fault) {
    if (options->error)
        utf8_copy(options->error->message, sizeof options->error->message,
                  result ? slice_of(fault->message) : NO_SLICE);
    return result;
}

gf_result gf_open_sized(const gf_options *given, size_t options_size, gf_client **client) {
    gf_options options;
    struct transport *transport;
    struct fault fault;
    SIZED_READ(options, given, options_size);
    if (client) *client = NULL;
    gf_result result = socket_transport_open(options.address, &transport, &fault);
    if (!result) result = client_open_on(transport, &options, client, &fault);
    return client_report_open(&options, result, &fault);
}

void gf_close(gf_client *client) {
    if (!client) return;
    client->is_closing = true;
    subscriptions_stop(&client->subscriptions);
    if (client->in_callbacks) return;
    async_finish_writes(&client->async);
    client_free(client);
}

bool gf_is_connected(const gf_client *client) {
    return client && connection_is_up(&client->connection);
}

gf_result gf_connection_result(const gf_client *client) {
    if (!client) return GF_ERR_ARGUMENT;
    return connection_is_up(&client->connection) ? GF_OK : client->connection.result;
}

bool gf_is_read_only(const gf_client *client) {
    return client && client->greeting.is_read_only;
}

const char *gf_last_error(const gf_client *client) {
    return client ? client->requests.error.message : "There is no client.";
}
