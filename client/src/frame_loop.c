/* Polling and waiting: the only place from which the game's callbacks run. */
#include "client/src/client.h"
#include "proto/os/clock.h"

/* How soon to try again to send, as the caller watches the descriptor only for reading. */
#define RESEND_MS 5

int gf_fd(const gf_client *client) {
    return client ? handle_descriptor(client->connection.transport->handle) : -1;
}

intptr_t gf_handle(const gf_client *client) {
    return client ? handle_to_native(client->connection.transport->handle) : -1;
}

static bool has_connection_news(const gf_client *client) {
    return client->reported_up ? client->has_dropped : connection_is_up(&client->connection);
}

/* Events that come during the greeting wait, so that their callbacks can use the connection. */
static bool has_events(const gf_client *client) {
    return client->connection.state != CONNECTION_GREETING &&
           subscriptions_have_callbacks(&client->subscriptions);
}

/* An outcome follows the events of its write, unless the daemon is away and they cannot come. */
static bool has_outcome(const gf_client *client) {
    if (!async_ready(&client->async)) return false;
    return !connection_is_up(&client->connection) ||
           !backlog_owes(&client->backlog, async_next_seq(&client->async));
}

static bool has_callbacks(const gf_client *client) {
    return has_connection_news(client) || has_events(client) || has_outcome(client);
}

static void report_connection(gf_client *client) {
    for (int news = 0; news < 2 && has_connection_news(client) && !client->is_closing; news++) {
        client->reported_up = !client->reported_up;
        client->has_dropped = false;
        if (client->on_connection) client->on_connection(client->reported_up, client->user);
    }
}

static void report_outcomes(gf_client *client) {
    for (size_t left = async_ready(&client->async); left && !client->is_closing && has_outcome(client);
         left--)
        async_deliver(&client->async);
}

gf_result gf_poll(gf_client *client) {
    if (!client) return GF_ERR_ARGUMENT;
    if (client->in_callbacks)
        return CLIENT_FAIL(client, GF_ERR_NESTED, "gf_poll cannot be called from a callback.");
    client_service(client);
    if (has_callbacks(client)) {
        client->in_callbacks = true;
        report_connection(client);
        if (has_events(client)) subscriptions_dispatch(&client->subscriptions);
        report_outcomes(client);
        client->in_callbacks = false;
    }
    if (client->is_closing) {
        gf_close(client);
        return GF_OK;
    }
    return connection_is_up(&client->connection) ? GF_OK : GF_ERR_DISCONNECTED;
}

static int ms_until(int64_t deadline_us) {
    return deadline_us == NO_DEADLINE ? -1 : clock_ms_until(deadline_us);
}

int gf_next_poll_ms(const gf_client *client) {
    if (!client) return -1;
    if (has_callbacks(client) || client_has_work(client)) return 0;
    if (client->connection.output.len) return RESEND_MS;
    return ms_until(client_deadline(client));
}

static int ms_to_sleep(const gf_client *client, int64_t end_us) {
    if (client_has_work(client)) return 0;
    int64_t deadline_us = client_deadline(client);
    return ms_until(deadline_us < end_us ? deadline_us : end_us);
}

gf_result gf_wait(gf_client *client, int timeout_ms) {
    if (!client) return GF_ERR_ARGUMENT;
    if (client->in_callbacks)
        return CLIENT_FAIL(client, GF_ERR_NESTED, "gf_wait cannot be called from a callback.");
    int64_t seq = client->mirror.state.seq;
    int64_t end_us = timeout_ms < 0 ? NO_DEADLINE : clock_steady_us() + (int64_t)timeout_ms * 1000;
    for (bool is_last = false;;) {
        client_service(client);
        if (has_callbacks(client) || client->mirror.state.seq != seq) return GF_OK;
        if (is_last) return GF_ERR_TIMEOUT;
        enum wait_result woke = connection_wait(&client->connection, ms_to_sleep(client, end_us));
        is_last = woke == WAIT_INTERRUPTED || ms_until(end_us) == 0;
    }
}
