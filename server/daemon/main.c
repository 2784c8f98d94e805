/* gameflowd: the service on a libuv loop. */
#include "proto/os/folder.h"
#include "server/daemon/log.h"
#include "server/daemon/output.h"
#include "server/daemon/settings.h"
#include "server/host/checkpoint.h"
#include "server/host/listeners.h"
#include "server/host/offload.h"
#include "server/host/reload.h"
#include "server/host/spin.h"
#include <sched.h>
#include <stdlib.h>

/* SQLite's locks are kept while requests come at least this often. */
#define KEEP_LOCKS_US 20000

/* How long the log's last lines may wait for their reader. Those of a failed start are all that it has to
 * say. */
#define STOP_PATIENCE_MS 1000
#define FAILURE_PATIENCE_MS 10000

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
    struct offload offload;
    struct spin spin;
    int64_t busy_until_us;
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

/* Returns when to look again. */
static int64_t keep_locks_while_busy(struct daemon *daemon, int64_t now_us) {
    if (daemon->spin.quick_turns && daemon->connections.read_at_us)
        daemon->busy_until_us = now_us + KEEP_LOCKS_US;
    bool busy = now_us < daemon->busy_until_us;
    store_keep_locks(service_store(daemon->service), busy);
    return busy ? daemon->busy_until_us : SERVICE_NO_DEADLINE;
}

static void wake_by(struct daemon *daemon, int64_t deadline_us, int64_t now_us) {
    if (deadline_us <= now_us)
        uv_idle_start(&daemon->hurry, on_hurry);
    else
        uv_idle_stop(&daemon->hurry);
    if (deadline_us <= now_us || deadline_us == SERVICE_NO_DEADLINE)
        uv_timer_stop(&daemon->alarm);
    else
        uv_timer_start(&daemon->alarm, on_alarm, (uint64_t)(deadline_us - now_us) / 1000 + 2, 0);
}

/* Runs just before the loop would sleep, so all that arrived since the last time shares one commit. */
static void on_turn(uv_prepare_t *turn) {
    struct daemon *daemon = turn->loop->data;
    service_end_turn(daemon->service, clock_now());
    bool flood = connections_flush(&daemon->connections, true);
    checkpoint_advance(&daemon->checkpoint);
    int64_t now_us = clock_steady_us();
    bool spins = spin_after_turn(&daemon->spin, daemon->connections.read_at_us, now_us, flood);
    if (!spins) connections_flush(&daemon->connections, false);
    int64_t locks_us = keep_locks_while_busy(daemon, now_us), service_us = service_deadline(daemon->service);
    if (spins && !daemon->connections.read_at_us)
        sched_yield(); /* the client may be waiting for this very core */
    daemon->connections.read_at_us = 0;
    wake_by(daemon, spins ? 0 : locks_us < service_us ? locks_us : service_us, now_us);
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
    connections_flush(&daemon->connections, false);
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
        .offload = offload_task,
        .offload_context = &daemon->offload,
    };
    daemon->offload.loop = &daemon->loop;
    return folder_make_parents(settings->db, FOLDER_FOR_OWNER, fault) ||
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
    int error = output_say_ready();
    if (error) {
        log_line(LOG_ERROR, "Cannot start a thread: %s.", uv_strerror(error));
        return EXIT_CANNOT_START;
    }
    uv_run(&daemon->loop, UV_RUN_DEFAULT);
    log_line(LOG_INFO, "Stopping.");
    return EXIT_SUCCESS;
}

static int run(int argc, char **argv) {
    static struct daemon daemon;
    struct fault fault;
    int status = settings_parse(argc, argv, &daemon.settings, &fault);
    if (status < 0) log_line(LOG_ERROR, "%s", fault.message);
    if (status) return status < 0 ? EXIT_BAD_INPUT : EXIT_SUCCESS;

    store_own_the_process();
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

int main(int argc, char **argv) {
    /* A closed peer, a file at its size limit and a broken lease each show as an error where they happen. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGIO, SIG_IGN);
    /* A terminal may be set to stop a background job that writes to it. */
    signal(SIGTTOU, SIG_IGN);
    /* One for checkpoints and one for tasks, so that neither waits for the other. */
    setenv("UV_THREADPOOL_SIZE", "2", 1);
    int error = log_start();
    if (error) {
        fprintf(stderr, "Cannot start the log: %s.\n", uv_strerror(error));
        return EXIT_CANNOT_START;
    }
    int status = run(argc, argv);
    output_drain(status ? FAILURE_PATIENCE_MS : STOP_PATIENCE_MS);
    return status;
}
