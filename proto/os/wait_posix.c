#include "proto/os/wait.h"

#include <poll.h>
#include <sched.h>
#include <stddef.h>

enum wait_result wait_asleep(int timeout_ms) {
    return poll(NULL, 0, timeout_ms) < 0 ? WAIT_INTERRUPTED : WAIT_TIMED_OUT;
}

void wait_for_others(void) {
    sched_yield();
}
