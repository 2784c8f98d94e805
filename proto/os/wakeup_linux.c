#include "proto/os/wakeup.h"

#include "proto/os/descriptor_posix.h"
#include <sys/eventfd.h>

os_error wakeup_open(struct wakeup *wakeup) {
    *wakeup = (struct wakeup){0};
    return take_descriptor(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), &wakeup->handle);
}

void wakeup_set(const struct wakeup *wakeup) {
    eventfd_write(descriptor_of(wakeup->handle), 1);
}

bool wakeup_clear(const struct wakeup *wakeup) {
    eventfd_t count;
    return eventfd_read(descriptor_of(wakeup->handle), &count) == 0;
}
