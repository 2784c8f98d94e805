/* gameflow-inspector, which `gameflow inspect` starts. It is a program apart so that nothing else needs HTTP.
 */
#include "proto/os/console.h"
#include "proto/os/process.h"
#include "proto/os/shell.h"
#include "tools/inspector/http.h"
#include "tools/shared/event_loop.h"
#include "tools/shared/exit_status.h"
#include "tools/shared/stand_in.h"
#include "tools/shared/standard_files.h"
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

#define TICK_MS 1000

static void say(const char *message) {
    fputs("gameflow: ", stderr);
    for (; *message; message++)
        console_put(stderr, (slice){(unsigned char)*message < ' ' ? "?" : message, 1});
    fputc('\n', stderr);
}

static int fail(int status, const char *message) {
    say(message);
    return status;
}

static int status_of_opening(const struct source *source, gf_result result) {
    if (source->db) return STATUS_USAGE;
    switch (result) {
    case GF_ERR_ARGUMENT: return STATUS_USAGE;
    case GF_ERR_DISCONNECTED: return STATUS_NO_DAEMON;
    case GF_ERR_TIMEOUT: return STATUS_TIMED_OUT;
    default: return STATUS_DAEMON_ERROR;
    }
}

/* What the main thread waits on. Requests have threads of their own. */
struct waiting {
    uv_loop_t loop;
    uv_signal_t interrupt, terminate;
    uv_timer_t tick;
    uv_process_t browser;
};

static void on_stop(uv_signal_t *watcher, int number) {
    (void)number;
    uv_stop(watcher->loop);
}

static void on_tick(uv_timer_t *timer) {
    source_tick(timer->data);
}

static int stop_on(uv_loop_t *loop, uv_signal_t *watcher, int number) {
    int error = uv_signal_init(loop, watcher);
    return error ? error : uv_signal_start(watcher, on_stop, number);
}

static int begin_waiting(struct waiting *waiting, struct source *source) {
    int error = uv_loop_init(&waiting->loop);
    if (error) return error;
    uv_timer_init(&waiting->loop, &waiting->tick);
    waiting->tick.data = source;
    uv_timer_start(&waiting->tick, on_tick, TICK_MS, TICK_MS);
    error = stop_on(&waiting->loop, &waiting->interrupt, SIGINT);
    if (!error) error = stop_on(&waiting->loop, &waiting->terminate, SIGTERM);
    if (error) event_loop_close(&waiting->loop);
    return error;
}

/* Detached, so that the browser outlives us. If there is none, the printed address will do. */
static void open_browser(struct waiting *waiting, const char *url) {
    if (shell_open_url(url)) return;
    const char *words[] = {process_url_opener, url, NULL};
    uv_stdio_container_t files[STANDARD_FILE_COUNT] = {{.flags = UV_INHERIT_FD, .data.fd = STANDARD_INPUT},
                                                       {.flags = UV_IGNORE},
                                                       {.flags = UV_INHERIT_FD, .data.fd = STANDARD_ERROR}};
    uv_process_options_t options = {.file = words[0],
                                    .args = (char **)words,
                                    .flags = UV_PROCESS_DETACHED,
                                    .stdio = files,
                                    .stdio_count = STANDARD_FILE_COUNT};
    uv_spawn(&waiting->loop, &waiting->browser, &options);
}

static int serve_until_stopped(struct waiting *waiting, struct source *source, uint16_t port,
                               bool opens_browser) {
    struct http http;
    int error = http_start(&http, source, port);
    if (error) {
        fprintf(stderr, "gameflow: Cannot listen on port %u: %s. Choose another with --port.\n", port,
                uv_strerror(error));
        return STATUS_USAGE;
    }
    bool printed = puts(http.url) >= 0 && fflush(stdout) == 0;
    if (!printed && !opens_browser) {
        http_stop(&http);
        return fail(STATUS_USAGE, "Cannot write the inspector's address, so no one could open it.");
    }
    fputs("The inspector is at that address, whose secret lets anyone on this machine see and drive the "
          "game. Ctrl-C stops it.\n",
          stderr);
    if (opens_browser) open_browser(waiting, http.url);
    uv_run(&waiting->loop, UV_RUN_DEFAULT);
    http_stop(&http);
    return EXIT_SUCCESS;
}

static int serve(struct source *source, uint16_t port, bool opens_browser) {
    struct waiting waiting;
    process_survive_closed_pipes();
    int error = begin_waiting(&waiting, source);
    if (error) {
        fprintf(stderr, "gameflow: Cannot listen for Ctrl-C: %s.\n", uv_strerror(error));
        return STATUS_USAGE;
    }
    int status = serve_until_stopped(&waiting, source, port, opens_browser);
    event_loop_close(&waiting.loop);
    return status;
}

int main(int argc, char **argv) {
    static const struct option flags[] = {
        {"address", required_argument, NULL, 'a'}, {"instance", required_argument, NULL, 'i'},
        {"db", required_argument, NULL, 'd'},      {"port", required_argument, NULL, 'p'},
        {"no-open", no_argument, NULL, 'n'},       {0}};
    static struct source source;
    const char *port_text = "0";
    bool opens_browser = true;
    standard_files_reserve();
    console_init();
    opterr = 0;
    for (int flag; (flag = getopt_long(argc, argv, "", flags, NULL)) != -1;) {
        switch (flag) {
        case 'a': source.address = optarg; break;
        case 'i': source.instance = optarg; break;
        case 'd': source.db = optarg; break;
        case 'p': port_text = optarg; break;
        case 'n': opens_browser = false; break;
        default:
            return fail(STATUS_USAGE,
                        "This program is started by 'gameflow inspect'. See gameflow inspect --help.");
        }
    }
    char *end;
    long port = strtol(port_text, &end, 10);
    if (*end || end == port_text || port < 0 || port > UINT16_MAX)
        return fail(STATUS_USAGE, "--port takes a number from 0 to 65535.");
    if (source.db) uv_os_unsetenv("GAMEFLOW_INSTANCE"); /* a recording's one instance needs no naming */
    gf_error error;
    gf_result result = source_open(&source, &error);
    if (result) return fail(status_of_opening(&source, result), error.message);
    if (source.stand_in && instance_is_missed(source.daemon, source.instance)) say(error.message);
    int status = serve(&source, (uint16_t)port, opens_browser);
    source_close(&source);
    return status;
}
