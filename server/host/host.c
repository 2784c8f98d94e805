#include "server/host/host.h"

#include "proto/os/folder.h"
#include "proto/os/shield.h"
#include "server/host/listeners.h"
#include "server/host/offload.h"
#include "server/host/reload.h"
#include "server/host/turns.h"
#include <assert.h>
#include <stdatomic.h>
#include <stdlib.h>

struct host {
    uv_loop_t loop;
    struct logger logger;
    const char *nothing_to_reload;
    struct buffer token, read_token;
    struct listeners listeners;
    struct offload offload;
    struct service *service; /* the next two exist only with it */
    struct connections connections;
    struct turns turns;
    struct reload *reload; /* NULL without a folder */
    uv_async_t asked;
    atomic_bool wants_stop, wants_reload;
    bool running;
};

static void on_asked(uv_async_t *asked) {
    struct host *host = asked->data;
    if (atomic_exchange(&host->wants_reload, false)) {
        if (host->reload)
            reload_now(host->reload);
        else if (host->nothing_to_reload)
            logger_write(&host->logger, LOG_INFO, "%s", host->nothing_to_reload);
    }
    if (host->wants_stop) uv_stop(&host->loop);
}

void host_ask_to_stop(struct host *host) {
    host->wants_stop = true;
    uv_async_send(&host->asked);
}

void host_ask_to_reload(struct host *host) {
    host->wants_reload = true;
    uv_async_send(&host->asked);
}

/* On failure there is no loop to close. */
static int start_loop(struct host *host, struct fault *fault) {
    int error = uv_loop_init(&host->loop);
    if (!error) {
        error = uv_async_init(&host->loop, &host->asked, on_asked);
        if (error) uv_loop_close(&host->loop);
    }
    if (error) return FAULT(fault, "Cannot start the event loop: %s.", uv_strerror(error));
    host->asked.data = host;
    host->offload.loop = &host->loop;
    return 0;
}

static int start_service(struct host *host, const struct host_options *options, struct fault *fault) {
    buffer_add_slice(&host->token, slice_of(options->token));
    buffer_add_slice(&host->read_token, slice_of(options->read_token));
    if (host->token.failed || host->read_token.failed) return FAULT(fault, "Out of memory.");
    const char *db = options->db ? options->db : ":memory:";
    struct service_options wanted = {
        .store = {.path = db, .sync_full = options->sync_full, .host_checkpoints = true},
        .host_configures = options->config_folder != NULL,
        .config_from_folder = options->config_folder != NULL,
        .retain_events = options->retain_events,
        .retain_us = options->retain_us,
        .token = buffer_slice(&host->token),
        .read_token = buffer_slice(&host->read_token),
        .log = options->log,
        .log_context = options->log_context,
        .stopwatch_us = clock_steady_us,
        .offload = offload_task,
        .offload_context = &host->offload,
    };
    struct service *service;
    if (folder_make_parents(db, FOLDER_FOR_OWNER, fault)) return -1;
    if (service_open(&wanted, clock_now(), &service, fault)) return -1;
    host->service = service;
    size_t most = options->most_connections ? options->most_connections : LIMIT_CONNECTIONS;
    connections_init(&host->connections, &host->loop, service, most);
    turns_start(&host->turns, &host->loop, service, &host->connections);
    return 0;
}

static enum host_status follow_folder(struct host *host, const char *folder, struct fault *fault) {
    host->reload = reload_new(&host->loop, host->service, folder, &host->logger);
    if (!host->reload) {
        fault_format(fault, "Out of memory.");
        return HOST_CANNOT_START;
    }
    enum apply_status applied = reload_now(host->reload);
    if (applied == APPLY_DONE) return HOST_OPEN;
    fault_format(fault, "The configuration in %s was not applied.", folder);
    return applied == APPLY_INVALID ? HOST_BAD_CONFIG : HOST_CANNOT_START;
}

/* The socket is claimed first, so that a second server stops before it touches a database. */
static enum host_status start(struct host *host, const struct host_options *options, struct fault *fault) {
    listeners_init(&host->listeners, &host->loop, &host->connections, &host->logger);
    if (options->socket && listeners_claim(&host->listeners, options->socket, fault))
        return HOST_CANNOT_START;
    if (start_service(host, options, fault)) return HOST_CANNOT_START;
    if (options->config_folder) {
        enum host_status status = follow_folder(host, options->config_folder, fault);
        if (status != HOST_OPEN) return status;
    }
    if (options->tcp && listeners_start_tcp(&host->listeners, options->tcp, fault)) return HOST_CANNOT_START;
    if (options->socket && listeners_start_local(&host->listeners, fault)) return HOST_CANNOT_START;
    return HOST_OPEN;
}

enum host_status host_open(const struct host_options *options, struct host **result, struct fault *fault) {
    assert(options->most_connections <= LIMIT_CONNECTIONS);
    *result = NULL;
    struct host *host = calloc(1, sizeof *host);
    if (!host) fault_format(fault, "Out of memory.");
    if (!host || start_loop(host, fault)) {
        free(host);
        return HOST_CANNOT_START;
    }
    host->logger = (struct logger){options->log, options->log_context};
    host->nothing_to_reload = options->nothing_to_reload;
    struct shield shield = shield_raise();
    enum host_status status = start(host, options, fault);
    shield_lower(shield);
    if (status == HOST_OPEN)
        *result = host;
    else
        host_close(host);
    return status;
}

void host_run(struct host *host) {
    struct shield shield = shield_raise();
    host->running = true;
    uv_run(&host->loop, UV_RUN_DEFAULT);
    host->running = false;
    shield_lower(shield);
}

void host_close(struct host *host) {
    if (!host) return;
    assert(!host->running);
    struct shield shield = shield_raise();
    if (host->service) {
        turns_stop(&host->turns);
        connections_close(&host->connections);
    }
    if (host->reload) reload_stop(host->reload);
    listeners_close(&host->listeners);
    uv_close((uv_handle_t *)&host->asked, NULL);
    /* Until the handles have closed and the pool has given its work back. */
    uv_run(&host->loop, UV_RUN_DEFAULT);
    if (host->reload) reload_free(host->reload);
    if (host->service) {
        turns_free(&host->turns);
        service_close(host->service);
    }
    uv_loop_close(&host->loop);
    shield_lower(shield);
    buffer_free(&host->token);
    buffer_free(&host->read_token);
    free(host);
}
