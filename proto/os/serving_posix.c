#include "proto/os/serving.h"

#include "proto/base/limits.h"
#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/resource.h>

typedef void request_taker(enum serving_request request);

static _Atomic(request_taker *) taker;
static atomic_int calls_under_way;

void serving_prepare(void) {
    static const int ignored[] = {SIGPIPE, SIGXFSZ, SIGIO, SIGTTOU};
    for (size_t i = 0; i < COUNT_OF(ignored); i++) signal(ignored[i], SIG_IGN);
}

size_t serving_raise_handle_limit(size_t wanted) {
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    if (files.rlim_cur >= wanted) return wanted;
    files.rlim_cur = files.rlim_max < wanted ? files.rlim_max : wanted;
    setrlimit(RLIMIT_NOFILE, &files);
    getrlimit(RLIMIT_NOFILE, &files);
    return (size_t)files.rlim_cur;
}

static void on_signal(int number) {
    int saved = errno;
    calls_under_way++;
    request_taker *take = taker;
    if (take) take(number == SIGHUP ? SERVING_RELOAD : SERVING_STOP);
    calls_under_way--;
    errno = saved;
}

void serving_take_requests(request_taker *on_request) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction action = {.sa_handler = on_request ? on_signal : SIG_DFL, .sa_flags = SA_RESTART};
    sigfillset(&action.sa_mask);
    taker = on_request;
    for (size_t i = 0; i < COUNT_OF(signals); i++) sigaction(signals[i], &action, NULL);
    while (!on_request && calls_under_way) sched_yield();
}
