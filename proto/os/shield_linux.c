#include "proto/os/shield.h"

#include "proto/base/limits.h"
#include <errno.h>
#include <signal.h>

static const int shielded[] = {SIGPIPE, SIGXFSZ, SIGIO};

/* The shield has a bit for each that was not blocked already. */
struct shield shield_raise(void) {
    sigset_t all, before;
    sigemptyset(&all);
    for (size_t i = 0; i < COUNT_OF(shielded); i++) sigaddset(&all, shielded[i]);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    struct shield shield = {0};
    for (size_t i = 0; i < COUNT_OF(shielded); i++)
        if (!sigismember(&before, shielded[i])) shield.opaque |= 1U << i;
    return shield;
}

void shield_lower(struct shield shield) {
    if (!shield.opaque) return;
    sigset_t ours;
    sigemptyset(&ours);
    for (size_t i = 0; i < COUNT_OF(shielded); i++)
        if (shield.opaque & (1U << i)) sigaddset(&ours, shielded[i]);
    /* One that is pending would strike as soon as it is unblocked. */
    while (sigtimedwait(&ours, NULL, &(struct timespec){0}) > 0 || errno == EINTR) continue;
    pthread_sigmask(SIG_UNBLOCK, &ours, NULL);
}
