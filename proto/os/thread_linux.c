#include "proto/os/thread.h"

#include "proto/base/limits.h"
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

struct thread {
    pthread_t id;
    const char *name;
    void (*run)(void *context);
    void *context;
};

static void *enter(void *given) {
    const struct thread *thread = given;
    pthread_setname_np(pthread_self(), thread->name);
    /* The same share of the core as before, but it waits for its turn. */
    pthread_setschedparam(pthread_self(), SCHED_BATCH, &(struct sched_param){0});
    thread->run(thread->context);
    return NULL;
}

/* Those of a fault stay open, for the program's crash reporter. */
static void block_signals(sigset_t *before) {
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGABRT};
    sigset_t blocked;
    sigfillset(&blocked);
    for (size_t i = 0; i < COUNT_OF(faults); i++) sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, before);
}

os_error thread_start(const char *name, void (*run)(void *context), void *context, struct thread **result) {
    struct thread *thread = malloc(sizeof *thread);
    *result = NULL;
    if (!thread) return ENOMEM;
    *thread = (struct thread){.name = name, .run = run, .context = context};
    sigset_t before;
    block_signals(&before);
    int error = pthread_create(&thread->id, NULL, enter, thread);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (error)
        free(thread);
    else
        *result = thread;
    return error;
}

void thread_join(struct thread *thread) {
    pthread_join(thread->id, NULL);
    free(thread);
}
