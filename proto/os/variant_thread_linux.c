/* Apart from variant_linux.c, so that the libraries with no thread link no call about threads. */
#include "proto/os/variant_posix.h"

#include <pthread.h>

void variant_enter_background(const char *name) {
    pthread_setname_np(pthread_self(), name);
    /* The same share of the core as before, but it waits for its turn. */
    pthread_setschedparam(pthread_self(), SCHED_BATCH, &(struct sched_param){0});
}
