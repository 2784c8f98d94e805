#include "proto/os/wakeup.h"

#include "proto/os/descriptor_posix.h"
#include <poll.h>

void wakeup_close(struct wakeup *wakeup) {
    handle_close(&wakeup->setter);
    handle_close(&wakeup->handle);
}

enum wait_result wakeup_wait(const struct wakeup *wakeup, int timeout_ms) {
    int ready = poll(&(struct pollfd){.fd = descriptor_of(wakeup->handle), .events = POLLIN}, 1, timeout_ms);
    if (ready < 0) return WAIT_INTERRUPTED;
    return ready ? WAIT_READY : WAIT_TIMED_OUT;
}
