/* Apart from variant_macos.c, so that the libraries with no thread link no call about threads. */
#include "proto/os/variant_posix.h"

#include <pthread.h>

void variant_enter_background(const char *name) {
    pthread_setname_np(name);
}
