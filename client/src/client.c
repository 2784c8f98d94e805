/* Opening, closing, and the frame loop. */
#include "client/src/client.h"
#include "proto/base/utf8.h"
#include "proto/os/self.h"
#include <stdlib.h>

#define DEFAULT_TIMEOUT_MS 1000
#define DEFAULT_ASYNC_LIMIT 256
#define ZONE_SIZE (16 * KIB)
#define FIRST_BUFFER (16 * KIB)

static const char *or_variable(const char *given, const char *variable) {
    const char *text = given && *given ? given : self_variable(variable);
    return text ? text : "";
}

static bool keep_options(gf_client *client, const gf_options *given) {
    gf_options *options = &client->options;
    *options = *given;
    options->address = NULL;
    options->error = NULL;
    if (!options->timeout_ms) options->timeout_ms = DEFAULT_TIMEOUT_MS;
    if (!options->async_limit) options->async_limit = DEFAULT_ASYNC_LIMIT;
    const char *name = given->name ? given->name : "",
               *instance = or_variable(given->instance, "GAMEFLOW_INSTANCE");
    if (given->no_instance) {
        instance = "";
        options->must_exist = false;
    }
    buffer_printf(&client->texts, "%s%c%s%c%s%c", name, 0, instance, 0,
                  or_variable(given->token, "GAMEFLOW_TOKEN"), 0);
    if (client->texts.failed) return false;
    options->name = client->texts.data;
    options->instance = options->name + strlen(name) + 1;
    options->token = options->instance + strlen(instance) + 1;
    return true;
}

static void free_client(gf_client *client) {
    client->transport->free(client->transport);
    feed_free(&client->feed);
    worlds_free(client);
    mirror_free(&client->mirror);
    pending_free(&client->pending);
    buffer_free(&client->texts);
    buffer_free(&client->request);
    buffer_free(&client->output);
    buffer_free(&client->input);
    if (client->has_zone) msgpack_zone_destroy(&client->zone);
    free(client);
}

static gf_client *make_client(struct transport *transport, const gf_options *options) {
    gf_client *client = calloc(1, sizeof *client);
    if (!client) {
        transport->free(transport);
        return NULL;
    }
    client->transport = transport;
    chain_init(&client->worlds);
    chain_init(&client->hook_checks.machines);
    bool has_mirror = mirror_init(&client->mirror);
    if (feed_init(&client->feed) && has_mirror && keep_options(client, options) &&
        buffer_reserve(&client->request, FIRST_BUFFER) && buffer_reserve(&client->output, FIRST_BUFFER)) {
        client->pending.capacity = (size_t)client->options.async_limit;
        client->pending.ring = calloc(client->pending.capacity, sizeof *client->pending.ring);
        client->has_zone = msgpack_zone_init(&client->zone, ZONE_SIZE);
        if (client->pending.ring && client->has_zone) return client;
    }
    free_client(client);
    return NULL;
}

static bool is_absence(gf_result result) {
    return result == GF_ERR_DISCONNECTED || result == GF_ERR_TIMEOUT;
}

static gf_result connect_first(gf_client *client) {
    struct transport *transport = client->transport;
    for (int tried = 0; tried < transport->address_count; tried++) {
        for (link_start(client); client->link == LINK_GREETING;) {
            link_service(client);
            if (client->link == LINK_GREETING)
                transport->wait(transport, client->output.len > 0, clock_ms_until(client->link_deadline_us));
        }
        /* One that came up and went at once is no different from one that goes a moment later. */
        client->reported_up = client->link == LINK_UP || client->dropped;
        if (client->reported_up) return GF_OK;
        if (client->link_result == GF_ERR_NOT_FOUND && client->options.must_exist) break;
        if (!is_absence(client->link_result)) return client->link_result;
    }
    return client->options.connect_later ? GF_OK : client->link_result;
}

gf_result client_open(struct transport *transport, const gf_options *options, bool bare, gf_client **result,
                      struct fault *fault) {
    if (!result || options->timeout_ms < 0 || options->async_limit < 0) {
        transport->free(transport);
        fault_format(fault,
                     "Opening needs a place for the client, and no negative timeout_ms or async_limit.");
        return GF_ERR_ARGUMENT;
    }
    gf_client *client = *result = make_client(transport, options);
    if (!client) {
        fault_format(fault, "Out of memory.");
        return GF_ERR_MEMORY;
    }
    client->bare = bare || options->no_mirror || options->no_instance;
    gf_result error = connect_first(client);
    if (!error) return GF_OK;
    *fault = client->link_fault;
    free_client(client);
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
    if (!result) result = client_open(transport, &options, false, client, &fault);
    return client_report_open(&options, result, &fault);
}

void gf_close(gf_client *client) {
    if (!client) return;
    client->closing = true;
    if (client->in_callbacks) return;
    request_finish_writes(client);
    free_client(client);
}

bool gf_is_connected(const gf_client *client) {
    return client && client->link == LINK_UP;
}

gf_result gf_connection_result(const gf_client *client) {
    if (!client) return GF_ERR_ARGUMENT;
    return client->link == LINK_UP ? GF_OK : client->link_result;
}

bool gf_is_read_only(const gf_client *client) {
    return client && client->read_only;
}

const char *gf_last_error(const gf_client *client) {
    return client ? client->error.message : "There is no client.";
}

void client_warn(gf_client *client, slice text) {
    if (!text.len || !client->options.on_warning) return;
    struct fault warning;
    fault_format(&warning, "%.*s", SLICE_ARG(text));
    if (strcmp(warning.message, client->last_warning.message) == 0) return;
    client->last_warning = warning;
    client->options.on_warning(warning.message, client->options.user);
}

int gf_fd(const gf_client *client) {
    return client ? client->transport->fd : -1;
}

static bool has_link_news(const gf_client *client) {
    return client->reported_up ? client->dropped : client->link == LINK_UP;
}

/* Events that come while the link is still coming up wait, so that their callbacks can use it. */
static bool has_events(const gf_client *client) {
    return client->link != LINK_GREETING && feed_has_callbacks(&client->feed);
}

static bool has_callbacks(const gf_client *client) {
    return has_link_news(client) || has_events(client) || pending_is_due(client);
}

static void report_link(gf_client *client) {
    for (int news = 0; news < 2 && has_link_news(client) && !client->closing; news++) {
        client->reported_up = !client->reported_up;
        client->dropped = false;
        if (client->options.on_connection)
            client->options.on_connection(client->reported_up, client->options.user);
    }
}

gf_result gf_poll(gf_client *client) {
    if (!client) return GF_ERR_ARGUMENT;
    if (client->in_callbacks)
        return CLIENT_FAIL(client, GF_ERR_NESTED, "gf_poll cannot be called from a callback.");
    link_service(client);
    if (has_callbacks(client)) {
        client->in_callbacks = true;
        client->blocking_calls = 0;
        report_link(client);
        if (has_events(client)) feed_dispatch(client);
        pending_dispatch(client);
        feed_free_ended(&client->feed);
        client->in_callbacks = false;
    }
    if (!client->closing) return client->link == LINK_UP ? GF_OK : GF_ERR_DISCONNECTED;
    gf_close(client);
    return GF_OK;
}

static bool has_io_to_do(const gf_client *client) {
    return client->input_unread ||
           (client->link == LINK_UP && (feed_needs_fetch(&client->feed) || hook_checks_are_due(client))) ||
           (client->output.len && client->transport->sending_is_work);
}

int gf_next_poll_ms(const gf_client *client) {
    if (!client) return -1;
    if (has_callbacks(client) || has_io_to_do(client)) return 0;
    if (client->output.len) return 5; /* the caller watches the descriptor only for reading */
    return link_deadline(client) == INT64_MAX ? -1 : clock_ms_until(link_deadline(client));
}

gf_result gf_wait(gf_client *client, int timeout_ms) {
    if (!client) return GF_ERR_ARGUMENT;
    if (client->in_callbacks)
        return CLIENT_FAIL(client, GF_ERR_NESTED, "gf_wait cannot be called from a callback.");
    int64_t seq = client->mirror.state.seq,
            end_us = timeout_ms < 0 ? INT64_MAX : clock_steady_us() + (int64_t)timeout_ms * 1000;
    for (bool last = false;;) {
        link_service(client);
        if (has_callbacks(client) || client->mirror.state.seq != seq) return GF_OK;
        if (last) return GF_ERR_TIMEOUT;
        int64_t wake_us = has_io_to_do(client)             ? 0
                          : link_deadline(client) < end_us ? link_deadline(client)
                                                           : end_us;
        enum wait_result woke = client->transport->wait(client->transport, client->output.len > 0,
                                                        wake_us == INT64_MAX ? -1 : clock_ms_until(wake_us));
        last = woke == WAIT_INTERRUPTED || !clock_ms_until(end_us);
    }
}
