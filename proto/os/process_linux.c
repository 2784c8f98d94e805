#include "proto/os/process.h"

#include <pthread.h>
#include <signal.h>
#include <sys/prctl.h>

const char process_url_opener[] = "xdg-open";

static _Thread_local bool ties_children;

static void tie_in_child(void) {
    if (ties_children) prctl(PR_SET_PDEATHSIG, SIGTERM);
}

/* Only the child can ask for this, and uv_spawn has no hook of its own between its fork and its exec. */
static void hook_fork(void) {
    pthread_atfork(NULL, NULL, tie_in_child);
}

void process_tie_children(bool tied) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, hook_fork);
    ties_children = tied;
}
