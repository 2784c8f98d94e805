#include "proto/os/wakeup.h"

#include "proto/os/descriptor_posix.h"
#include <poll.h>
#include <sys/eventfd.h>

os_error wakeup_open(struct wakeup *wakeup) {
    *wakeup = (struct wakeup){0};
    return take_descriptor(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), &wakeup->handle);
}

void wakeup_close(struct wakeup *wakeup) {
    handle_close(&wakeup->handle);
}

void wakeup_set(const struct wakeup *wakeup) {
    eventfd_write(descriptor_of(wakeup->handle), 1);
}

bool wakeup_clear(const struct wakeup *wakeup) {
    eventfd_t count;
    return eventfd_read(descriptor_of(wakeup->handle), &count) == 0;
}

enum wait_result wakeup_wait(const struct wakeup *wakeup, int timeout_ms) {
    int ready = poll(&(struct pollfd){.fd = descriptor_of(wakeup->handle), .events = POLLIN}, 1, timeout_ms);
    if (ready < 0) return WAIT_INTERRUPTED;
    return ready ? WAIT_READY : WAIT_TIMED_OUT;
}
