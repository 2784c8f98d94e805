#include "server/host/host.h"

#include "proto/os/folder.h"
#include "proto/os/shield.h"
#include "server/host/listeners.h"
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
    struct worker tasks;
    struct service *service; /* the next two exist only with it */
    struct connections connections;
    struct turns turns;
    struct reload *reload; /* NULL without a folder */
    uv_async_t asked;
    atomic_bool wants_stop, wants_reload;
    bool running;
};

struct inlet *host_inlet(struct host *host) {
    return host->connections.inlet;
}

static void on_asked(uv_async_t *asked) {
    struct host *host = asked->data;
    if (atomic_exchange(&host->wants_reload, false)) {
        if (host->reload)
            reload_now(host->reload);
        else if (host->nothing_to_reload)
            logger_write(&host->logger, LOG_INFO, "%s", host->nothing_to_reload);
    }
    if (!host->wants_stop) return;
    if (host_inlet(host))
        inlet_stop_loop_when_done(host_inlet(host));
    else
        uv_stop(&host->loop);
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
    worker_init(&host->tasks, &host->loop);
    return 0;
}

static void run_task(void *task) {
    config_task_run(task);
}

static void return_task(void *task) {
    config_task_return(task);
}

static void offload_task(struct config_task *task, void *worker) {
    worker_start(worker, run_task, return_task, task);
}

static int start_service(struct host *host, const struct host_options *options, struct fault *fault) {
    buffer_add_slice(&host->token, slice_of(options->token));
    buffer_add_slice(&host->read_token, slice_of(options->read_token));
    if (host->token.failed || host->read_token.failed) return FAULT(fault, "Out of memory.");
    const char *db = options->db ? options->db : ":memory:";
    struct service_options wanted = {
        .store = {.path = db,
                  .mode = options->read_only ? STORE_READ_ONLY : STORE_SERVE,
                  .sync_full = options->sync_full,
                  .host_checkpoints = !options->read_only},
        .host_configures = options->config_folder || options->config_files,
        .config_from_folder = options->config_folder != NULL,
        .retain_events = options->retain_events,
        .retain_us = options->retain_us,
        .expire_us = options->expire_us,
        .token = buffer_slice(&host->token),
        .read_token = buffer_slice(&host->read_token),
        .log = options->log,
        .log_context = options->log_context,
        .stopwatch_us = clock_steady_us,
        .offload = offload_task,
        .offload_context = &host->tasks,
    };
    struct service *service;
    if (!options->read_only && folder_make_parents(db, FOLDER_FOR_OWNER, fault)) return -1;
    if (service_open(&wanted, clock_now(), &service, fault)) return -1;
    host->service = service;
    size_t most = options->most_connections ? options->most_connections : LIMIT_CONNECTIONS;
    connections_init(&host->connections, &host->loop, service, most);
    turns_start(&host->turns, &host->loop, service, &host->connections);
    return 0;
}

static int open_inlet(struct host *host, struct fault *fault) {
    struct connections *connections = &host->connections;
    struct inlet *inlet = calloc(1, sizeof *inlet);
    if (!inlet) return FAULT(fault, "Out of memory.");
    if (inlet_open(inlet, &host->loop, host->service, &connections->read_at_us, fault)) {
        free(inlet);
        return -1;
    }
    connections->inlet = inlet;
    return 0;
}

static enum apply_status apply_files(struct host *host, const struct config_files *given) {
    struct config_files files = {0};
    struct diagnostics diagnostics = {0};
    config_files_add_all(&files, given, &diagnostics);
    enum apply_status status = service_apply_config(host->service, &files, &diagnostics, clock_now());
    diagnostics_free(&diagnostics);
    return status;
}

static enum host_status configure(struct host *host, const struct host_options *options,
                                  struct fault *fault) {
    const char *folder = options->config_folder;
    enum apply_status applied = APPLY_DONE;
    if (folder) {
        host->reload = reload_new(&host->loop, host->service, folder, options->config_files, &host->logger);
        if (!host->reload) {
            fault_format(fault, "Out of memory.");
            return HOST_CANNOT_START;
        }
        applied = reload_now(host->reload);
    } else if (options->config_files) {
        applied = apply_files(host, options->config_files);
    }
    if (applied == APPLY_DONE) return HOST_OPEN;
    fault_format(fault, "The configuration in %s was not applied.", folder ? folder : "memory");
    return applied == APPLY_INVALID ? HOST_BAD_CONFIG : HOST_CANNOT_START;
}

/* The socket is claimed first, so that a second server stops before it touches a database. */
static enum host_status start(struct host *host, const struct host_options *options, struct fault *fault) {
    listeners_init(&host->listeners, &host->loop, &host->connections, &host->logger);
    if (options->socket && listeners_claim(&host->listeners, options->socket, fault))
        return HOST_CANNOT_LISTEN;
    if (start_service(host, options, fault)) return HOST_CANNOT_START;
    if (options->has_inlet && open_inlet(host, fault)) return HOST_CANNOT_START;
    enum host_status status = configure(host, options, fault);
    if (status != HOST_OPEN) return status;
    if (options->tcp && listeners_start_tcp(&host->listeners, options->tcp, fault)) return HOST_CANNOT_LISTEN;
    if (options->socket && listeners_start_local(&host->listeners, fault)) return HOST_CANNOT_LISTEN;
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
    if (host_inlet(host)) inlet_close(host_inlet(host));
    worker_close(&host->tasks);
    if (host->reload) reload_stop(host->reload);
    listeners_close(&host->listeners);
    uv_close((uv_handle_t *)&host->asked, NULL);
    /* Until the handles have closed and the workers have given their work back. */
    uv_run(&host->loop, UV_RUN_DEFAULT);
    if (host->reload) reload_free(host->reload);
    if (host->service) {
        turns_free(&host->turns);
        service_close(host->service);
    }
    uv_loop_close(&host->loop);
    shield_lower(shield);
    free(host_inlet(host));
    buffer_free(&host->token);
    buffer_free(&host->read_token);
    free(host);
}
