/* gameflow-inspector, which `gameflow inspect` starts. It is a program apart so that nothing else needs HTTP.
 */
#include "tools/cli/standard_files.h"
#include "tools/inspector/http.h"
#include <errno.h>
#include <fcntl.h>
#include <getopt.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* As gameflow's. */
enum { STATUS_USAGE = 2, STATUS_NO_DAEMON, STATUS_TIMED_OUT, STATUS_DAEMON_ERROR };

static void say(const char *message) {
    fputs("gameflow: ", stderr);
    for (; *message; message++) fputc((unsigned char)*message < ' ' ? '?' : *message, stderr);
    fputc('\n', stderr);
}

static int fail(int status, const char *message) {
    say(message);
    return status;
}

/* Twice forked, so that the browser is no child of ours and outlives us. */
static void open_browser(const char *url, const sigset_t *blocked) {
    pid_t child = fork();
    if (child == 0 && fork() == 0) {
        setsid();
        sigprocmask(SIG_UNBLOCK, blocked, NULL);
        dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDOUT_FILENO);
        execlp("xdg-open", "xdg-open", url, (char *)NULL);
    }
    if (child == 0) _exit(0);
    if (child > 0) waitpid(child, NULL, 0);
}

static int serve(struct source *source, uint16_t port, bool opens_browser) {
    sigset_t stops;
    sigemptyset(&stops);
    sigaddset(&stops, SIGINT);
    sigaddset(&stops, SIGTERM);
    sigprocmask(SIG_BLOCK, &stops, NULL);
    signal(SIGPIPE, SIG_IGN);
    struct http http;
    if (!http_start(&http, source, port)) {
        fprintf(stderr, "gameflow: Cannot listen on port %u: %s. Choose another with --port.\n", port,
                strerror(errno));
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
    if (opens_browser) open_browser(http.url, &stops);
    while (sigtimedwait(&stops, NULL, &(struct timespec){.tv_sec = 1}) < 0) source_tick(source);
    http_stop(&http);
    return EXIT_SUCCESS;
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
    if (source.db) unsetenv("GAMEFLOW_INSTANCE"); /* a recording's one instance needs no naming */
    gf_error error;
    gf_result result = source_open(&source, &error);
    if (result)
        return fail(source.db || result == GF_ERR_ARGUMENT ? STATUS_USAGE
                    : result == GF_ERR_DISCONNECTED        ? STATUS_NO_DAEMON
                    : result == GF_ERR_TIMEOUT             ? STATUS_TIMED_OUT
                                                           : STATUS_DAEMON_ERROR,
                    error.message);
    if (source.stand_in) say(error.message);
    int status = serve(&source, (uint16_t)port, opens_browser);
    source_close(&source);
    return status;
}
