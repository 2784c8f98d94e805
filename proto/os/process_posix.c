#include "proto/os/process.h"

#include "proto/os/variant_posix.h"
#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <unistd.h>

static bool catches_stops;
static volatile sig_atomic_t caught_stop, relay_target;
static _Atomic(const char *) doomed_path;

int process_become(const char *program, const char *const *words) {
    execvp(program, (char *const *)words);
    return errno;
}

static void on_stop(int number, siginfo_t *info, void *unused) {
    (void)unused;
    int saved = errno;
    bool from_terminal = variant_is_from_terminal(info);
    caught_stop = number;
    if (relay_target && !from_terminal) kill(relay_target, number);
    errno = saved;
}

void process_catch_stops(void) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    struct sigaction action = {.sa_sigaction = on_stop, .sa_flags = SA_SIGINFO | SA_RESTART};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) sigaction(signals[i], &action, NULL);
    catches_stops = true;
}

int process_caught_stop(void) {
    return caught_stop;
}

void process_relay_stops(int child_id) {
    relay_target = child_id;
    if (child_id && caught_stop) kill(child_id, caught_stop); /* it came while the child was starting */
}

static void on_fatal_signal(int number) {
    const char *path = doomed_path;
    if (path) unlink(path);
    raise(number);
}

void process_remove_if_killed(const char *path) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    struct sigaction action = {.sa_handler = on_fatal_signal, .sa_flags = (int)SA_RESETHAND};
    doomed_path = path;
    if (!path || catches_stops) return;
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) sigaction(signals[i], &action, NULL);
}

bool process_is_ending(void) {
    return false;
}

void process_break_waits_on(int signal_number) {
    struct sigaction action;
    if (sigaction(signal_number, NULL, &action) != 0) return;
    action.sa_flags &= ~SA_RESTART;
    sigaction(signal_number, &action, NULL);
}

void process_survive_closed_pipes(void) {
    signal(SIGPIPE, SIG_IGN);
}

void process_survive_file_size_limit(void) {
    signal(SIGXFSZ, SIG_IGN);
}

int process_new_file_mode(void) {
    mode_t mask = umask(0);
    umask(mask);
    return (int)(0666 & ~mask);
}
