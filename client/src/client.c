/* Puts the parts together, and keeps them going. */
#include "client/src/client.h"

#include "client/src/events/notifications.h"
#include "client/src/values/value.h"
#include "proto/os/clock.h"
#include "proto/wire/keys.h"
#include <stdlib.h>

#define DEFAULT_TIMEOUT_MS 1000
#define DEFAULT_ASYNC_LIMIT 256

static void on_reply(void *context, uint32_t id, const msgpack_object *error, const msgpack_object *result) {
    gf_client *client = context;
    if (client->warnings.on_warning)
        warnings_tell(&client->warnings, object_text(object_get(result, KEY_WARNING)));
    async_note_reply(&client->async, id);
    requests_take_reply(&client->requests, id, error, result);
    if (client->connection.state == CONNECTION_GREETING) greeting_note_reply(&client->greeting);
}

static void on_notification(void *context, slice method, slice params) {
    gf_client *client = context;
    if (slice_is(method, NOTIFY_STAMPS))
        plan_stamps_take(&client->plan_stamps, params);
    else
        notifications_take(&client->connection, &client->mirror, &client->backlog, method, params);
}

static void on_drop(void *context, bool was_up) {
    gf_client *client = context;
    if (was_up) client->has_dropped = true;
    requests_take_drop(&client->requests);
    async_note_drop(&client->async);
    worlds_note_drop(&client->worlds);
    own_will_note_drop(&client->will);
    plan_stamps_note_drop(&client->plan_stamps);
}

/* What cannot fail, after which the client can be freed. */
static void join_parts(gf_client *client, const gf_options *options) {
    client->on_connection = options->on_connection;
    client->user = options->user;
    client->warnings.on_warning = options->on_warning;
    client->warnings.user = options->user;
    client->exports.async = &client->async;
    client->will = (struct own_will){.requests = &client->requests, .warnings = &client->warnings};
    worlds_init(&client->worlds, &client->requests);
    plan_stamps_init(&client->plan_stamps, &client->requests);
    client->clock_check = (struct clock_check){.requests = &client->requests, .mirror = &client->mirror};
    subscriptions_init(&client->subscriptions, &client->mirror, &client->backlog);
    hook_checks_init(&client->hook_checks, &client->requests, &client->warnings);
    client->followed = (struct followed){.mirror = &client->mirror,
                                         .subscriptions = &client->subscriptions,
                                         .async = &client->async,
                                         .checks = &client->hook_checks};
    client->greeting = (struct greeting){.requests = &client->requests,
                                         .mirror = &client->mirror,
                                         .backlog = &client->backlog,
                                         .plan_stamps = &client->plan_stamps,
                                         .will = &client->will,
                                         .worlds = &client->worlds};
}

static bool allocate_parts(gf_client *client, struct transport *transport, const gf_options *options) {
    struct connection_handlers handlers = {on_reply, on_notification, on_drop, client};
    int timeout_ms = options->timeout_ms ? options->timeout_ms : DEFAULT_TIMEOUT_MS;
    int async_limit = options->async_limit ? options->async_limit : DEFAULT_ASYNC_LIMIT;
    if (!connection_init(&client->connection, transport, handlers)) return false;
    if (!requests_init(&client->requests, &client->connection, timeout_ms)) return false;
    if (!async_init(&client->async, &client->requests, (size_t)async_limit)) return false;
    if (!mirror_init(&client->mirror)) return false;
    if (!backlog_init(&client->backlog, &client->requests)) return false;
    return greeting_init(&client->greeting, options);
}

gf_client *client_new(struct transport *transport, const gf_options *options) {
    gf_client *client = calloc(1, sizeof *client);
    if (!client) {
        transport->free(transport);
        return NULL;
    }
    join_parts(client, options);
    if (allocate_parts(client, transport, options)) return client;
    client_free(client);
    return NULL;
}

void client_free(gf_client *client) {
    greeting_free(&client->greeting);
    subscriptions_free(&client->subscriptions);
    backlog_free(&client->backlog);
    mirror_free(&client->mirror);
    plan_stamps_free(&client->plan_stamps);
    own_will_free(&client->will);
    worlds_free(&client->worlds); /* before the ring, whose requests may be beside theirs in the chain */
    exports_free(&client->exports);
    async_free(&client->async);
    requests_free(&client->requests);
    connection_free(&client->connection);
    free(client);
}

static int64_t earlier(int64_t one_us, int64_t other_us) {
    return one_us < other_us ? one_us : other_us;
}

int64_t client_deadline(const gf_client *client) {
    if (client->connection.state == CONNECTION_DOWN) return client->connection.retry_us;
    if (client->connection.state == CONNECTION_GREETING) return client->greeting.deadline_us;
    const struct transport *transport = client->connection.transport;
    int64_t deadline_us = earlier(async_deadline(&client->async), client->worlds.due_us);
    return transport->deadline ? earlier(deadline_us, transport->deadline(transport)) : deadline_us;
}

bool client_has_work(const gf_client *client) {
    const struct connection *connection = &client->connection;
    if (connection->has_unread) return true;
    if (connection->output.len && connection->transport->sending_is_work) return true;
    return connection_is_up(connection) &&
           (backlog_needs_fetch(&client->backlog) || notes_need_to_ask(&client->backlog.notes) ||
            hook_checks_are_due(&client->hook_checks));
}

static void meet_deadlines(gf_client *client) {
    struct connection *connection = &client->connection;
    int64_t deadline_us = client_deadline(client);
    if (deadline_us == NO_DEADLINE) return;
    int64_t now_us = clock_steady_us();
    if (deadline_us > now_us) return;
    if (connection->state == CONNECTION_DOWN) {
        greeting_start(&client->greeting);
    } else if (connection->state == CONNECTION_GREETING) {
        connection_drop(connection, GF_ERR_TIMEOUT, "The daemon did not answer within %d ms.",
                        client->requests.timeout_ms);
    } else {
        /* A reply that is here but unread is not late. */
        if (!connection->has_unread) async_expire(&client->async, now_us);
        if (client->worlds.due_us <= now_us) worlds_restore(&client->worlds);
    }
}

static void send_what_is_due(gf_client *client) {
    if (connection_is_up(&client->connection)) {
        clock_check_ask(&client->clock_check);
        if (backlog_needs_fetch(&client->backlog)) backlog_fetch(&client->backlog);
        notes_ask(&client->backlog.notes);
        hook_checks_ask(&client->hook_checks, client->mirror.config_revision);
    }
    connection_flush(&client->connection);
}

void client_service(gf_client *client) {
    send_what_is_due(client);
    if (!connection_is_down(&client->connection)) connection_read(&client->connection, NULL);
    meet_deadlines(client);
    send_what_is_due(client); /* the daemon prepares the next page while the game plays its frame */
}

void client_take_snapshot(gf_client *client, const msgpack_object *result) {
    if (client->greeting.wants_events)
        notifications_take_answer(&client->connection, &client->mirror, result, client->requests.asked_us);
}

gf_result client_ask(gf_client *client, enum request_kind kind, gf_value **value) {
    const msgpack_object *result;
    if (value) *value = NULL;
    gf_result error = requests_run(&client->requests, kind, &result);
    if (error) return error;
    client_take_snapshot(client, result);
    if (!value) return GF_OK;
    *value = (gf_value *)object_copy(result);
    return *value ? GF_OK : CLIENT_FAIL(client, GF_ERR_MEMORY, "Out of memory.");
}

gf_result client_refuse(gf_value **value) {
    if (value) *value = NULL;
    return GF_ERR_ARGUMENT;
}

gf_result client_ask_plain(gf_client *client, const char *method, gf_value **value) {
    if (!client) return client_refuse(value);
    requests_begin(&client->requests, method, 0);
    return client_ask(client, REQUEST_READ, value);
}
