/* gameflowd: the service on a libuv loop. */
#include "proto/base/whole_file.h"
#include "server/daemon/checkpoint.h"
#include "server/daemon/listeners.h"
#include "server/daemon/log.h"
#include "server/daemon/reload.h"
#include "server/daemon/settings.h"
#include <stdlib.h>

enum { EXIT_CANNOT_START = 1, EXIT_BAD_INPUT = 2 };

static const int handled_signals[] = {SIGINT, SIGTERM, SIGHUP};

struct daemon {
    uv_loop_t loop;
    struct settings settings;
    struct service *service;
    struct listeners listeners;
    struct connections connections;
    struct reload reload;
    struct checkpoint checkpoint;
    uv_prepare_t turn;
    uv_idle_t hurry;
    uv_timer_t alarm;
    uv_signal_t signals[COUNT_OF(handled_signals)];
};

/* These two only keep the loop from sleeping; the work is in on_turn. */
static void on_hurry(uv_idle_t *idle) {
    (void)idle;
}

static void on_alarm(uv_timer_t *timer) {
    (void)timer;
}

/* Runs just before the loop would sleep, so all that arrived since the last time shares one commit. */
static void on_turn(uv_prepare_t *turn) {
    struct daemon *daemon = turn->loop->data;
    struct moment now = clock_now();
    service_end_turn(daemon->service, now);
    connections_flush(&daemon->connections);
    checkpoint_advance(&daemon->checkpoint);
    int64_t deadline = service_deadline(daemon->service);
    if (deadline <= now.steady_us)
        uv_idle_start(&daemon->hurry, on_hurry);
    else
        uv_idle_stop(&daemon->hurry);
    if (deadline <= now.steady_us || deadline == SERVICE_NO_DEADLINE)
        uv_timer_stop(&daemon->alarm);
    else
        uv_timer_start(&daemon->alarm, on_alarm, (uint64_t)clock_ms_until(deadline) + 1, 0);
}

static void on_signal(uv_signal_t *handle, int number) {
    struct daemon *daemon = handle->loop->data;
    if (number != SIGHUP)
        uv_stop(handle->loop);
    else if (daemon->settings.config)
        reload_now(&daemon->reload);
    else
        log_line(LOG_INFO, "SIGHUP: there is no --config folder to read.");
}

static void start_handles(struct daemon *daemon) {
    uv_loop_t *loop = &daemon->loop;
    loop->data = daemon;
    connections_init(&daemon->connections, loop, daemon->service);
    reload_init(&daemon->reload, loop, daemon->service, daemon->settings.config);
    checkpoint_init(&daemon->checkpoint, loop, service_store(daemon->service));
    uv_idle_init(loop, &daemon->hurry);
    uv_timer_init(loop, &daemon->alarm);
    uv_prepare_init(loop, &daemon->turn);
    uv_prepare_start(&daemon->turn, on_turn);
    for (size_t i = 0; i < COUNT_OF(handled_signals); i++) {
        uv_signal_init(loop, &daemon->signals[i]);
        uv_signal_start(&daemon->signals[i], on_signal, handled_signals[i]);
    }
}

static void close_handle(uv_handle_t *handle, void *unused) {
    (void)unused;
    if (!uv_is_closing(handle)) uv_close(handle, NULL);
}

static void stop_handles(struct daemon *daemon) {
    service_end_turn(daemon->service, clock_now());
    connections_flush(&daemon->connections);
    connections_close(&daemon->connections);
    reload_close(&daemon->reload);
    listeners_close(&daemon->listeners);
    uv_walk(&daemon->loop, close_handle, NULL);
    uv_run(&daemon->loop, UV_RUN_DEFAULT);
    checkpoint_close(&daemon->checkpoint);
}

static int open_service(struct daemon *daemon, struct fault *fault) {
    const struct settings *settings = &daemon->settings;
    struct service_options options = {
        .store = {.path = settings->db, .sync_full = settings->sync_full, .host_checkpoints = true},
        .host_configures = settings->config != NULL,
        .config_from_folder = settings->config != NULL,
        .retain_events = settings->retain_events,
        .retain_us = settings->retain_us,
        .token = slice_of(settings->token),
        .read_token = slice_of(settings->read_token),
        .log = log_from_service,
        .stopwatch_us = clock_steady_us,
    };
    return make_parent_folders(settings->db, 0700, fault) ||
           service_open(&options, clock_now(), &daemon->service, fault);
}

static int serve(struct daemon *daemon) {
    const struct settings *settings = &daemon->settings;
    struct fault fault;
    enum apply_status applied = settings->config ? reload_now(&daemon->reload) : APPLY_DONE;
    if (applied) return applied == APPLY_INVALID ? EXIT_BAD_INPUT : EXIT_CANNOT_START;
    if (listeners_start(&daemon->listeners, &daemon->loop, &settings->socket, &settings->listen,
                        &daemon->connections, &fault)) {
        log_line(LOG_ERROR, "%s", fault.message);
        return EXIT_CANNOT_START;
    }
    puts("ready");
    fflush(stdout);
    uv_run(&daemon->loop, UV_RUN_DEFAULT);
    log_line(LOG_INFO, "Stopping.");
    return EXIT_SUCCESS;
}

int main(int argc, char **argv) {
    static struct daemon daemon;
    struct fault fault;
    int status = settings_parse(argc, argv, &daemon.settings, &fault);
    if (status < 0) log_line(LOG_ERROR, "%s", fault.message);
    if (status) return status < 0 ? EXIT_BAD_INPUT : EXIT_SUCCESS;

    /* A closed peer, a file at its size limit and a broken lease each show as an error where they happen. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGIO, SIG_IGN);
    setenv("UV_THREADPOOL_SIZE", "1", 1);
    status = uv_loop_init(&daemon.loop);
    if (status) fault_format(&fault, "Cannot start the event loop: %s.", uv_strerror(status));
    if (status || listeners_claim(&daemon.listeners, &daemon.settings.socket, &fault) ||
        open_service(&daemon, &fault)) {
        log_line(LOG_ERROR, "%s", fault.message);
        listeners_close(&daemon.listeners);
        return EXIT_CANNOT_START;
    }
    start_handles(&daemon);
    status = serve(&daemon);
    stop_handles(&daemon);
    service_close(daemon.service);
    uv_loop_close(&daemon.loop);
    return status;
}
