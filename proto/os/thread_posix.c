#include "proto/os/thread.h"

#include "proto/base/limits.h"
#include "proto/os/variant_posix.h"
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

/* What Linux usually gives. macOS would give a sixteenth of it. */
#define STACK_BYTES ((size_t)8 * 1024 * 1024)

struct thread {
    pthread_t id;
    const char *name;
    void (*run)(void *context);
    void *context;
};

static void *enter(void *given) {
    const struct thread *thread = given;
    variant_enter_background(thread->name);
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

static int create(struct thread *thread) {
    pthread_attr_t attributes;
    int error = pthread_attr_init(&attributes);
    if (error) return error;
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    error = pthread_create(&thread->id, &attributes, enter, thread);
    pthread_attr_destroy(&attributes);
    return error;
}

os_error thread_start(const char *name, void (*run)(void *context), void *context, struct thread **result) {
    struct thread *thread = malloc(sizeof *thread);
    *result = NULL;
    if (!thread) return ENOMEM;
    *thread = (struct thread){.name = name, .run = run, .context = context};
    sigset_t before;
    block_signals(&before);
    int error = create(thread);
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
