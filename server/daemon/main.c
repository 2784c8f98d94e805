/* gameflowd: the host, with a process to itself. */
#include "proto/os/path.h"
#include "proto/os/serving.h"
#include "server/daemon/log.h"
#include "server/daemon/output.h"
#include "server/daemon/settings.h"
#include "server/daemon/signals.h"
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

/* How long the log's last lines may wait for their reader. Those of a failed start are all that it has to
 * say. */
#define STOP_PATIENCE_MS 1000
#define FAILURE_PATIENCE_MS 10000

/* For the database, its log, locks, listeners, the loop and backups. */
#define SPARE_HANDLES 32
#define FEWEST_CONNECTIONS 4

enum { EXIT_CANNOT_START = 1, EXIT_BAD_INPUT = 2 };

static size_t make_room_for_connections(void) {
    size_t handles = serving_raise_handle_limit(LIMIT_CONNECTIONS + SPARE_HANDLES);
    if (handles < SPARE_HANDLES + FEWEST_CONNECTIONS) return FEWEST_CONNECTIONS;
    return handles - SPARE_HANDLES;
}

static enum host_status open_host(const struct settings *settings, struct host **host, struct fault *fault) {
    /* The working directory may be replaced too, so the folder is followed by that one's name. */
    struct buffer folder = {0};
    if (settings->config) path_add_anchored(&folder, settings->config);
    struct host_options options = {
        .db = settings->db,
        .sync_full = settings->sync_full,
        .retain_events = settings->retain_events,
        .retain_us = settings->retain_us,
        .expire_us = settings->expire_us,
        .config_folder = settings->config ? buffer_text(&folder) : NULL,
        .socket = &settings->socket,
        .tcp = settings->listen.tcp ? &settings->listen : NULL,
        .token = settings->token,
        .read_token = settings->read_token,
        .most_connections = make_room_for_connections(),
        .log = log_from_service,
        .nothing_to_reload = "SIGHUP: there is no --config folder to read.",
    };
    enum host_status status = HOST_CANNOT_START;
    if (folder.failed)
        fault_format(fault, "Out of memory.");
    else
        status = host_open(&options, host, fault);
    buffer_free(&folder);
    return status;
}

static int serve(struct host *host) {
    int error = output_say_ready();
    if (error) {
        log_line(LOG_ERROR, "Cannot start a thread: %s.", uv_strerror(error));
        return EXIT_CANNOT_START;
    }
    signals_send_to(host);
    host_run(host);
    log_line(LOG_INFO, "Stopping.");
    return EXIT_SUCCESS;
}

static int run(int argc, char **argv) {
    struct settings settings;
    struct fault fault;
    int parsed = settings_parse(argc, argv, &settings, &fault);
    if (parsed > 0) return EXIT_SUCCESS;
    if (parsed < 0) {
        log_line(LOG_ERROR, "%s", fault.message);
        return EXIT_BAD_INPUT;
    }

    store_own_the_process();
    signals_start();
    struct host *host = NULL;
    enum host_status opened = open_host(&settings, &host, &fault);
    int status = opened == HOST_BAD_CONFIG ? EXIT_BAD_INPUT : EXIT_CANNOT_START;
    if (opened == HOST_OPEN)
        status = serve(host);
    else
        log_line(LOG_ERROR, "%s", fault.message);
    signals_stop();
    host_close(host);
    return status;
}

int main(int argc, char **argv) {
    serving_prepare();
    int error = log_start();
    if (error) {
        fprintf(stderr, "Cannot start the log: %s.\n", uv_strerror(error));
        return EXIT_CANNOT_START;
    }
    int status = run(argc, argv);
    output_drain(status ? FAILURE_PATIENCE_MS : STOP_PATIENCE_MS);
    return status;
}
