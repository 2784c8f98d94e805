/* How one thread wakes another, which may also wait for it in an event loop of its own. */
#ifndef PROTO_OS_WAKEUP_H
#define PROTO_OS_WAKEUP_H

#include "proto/os/error.h"
#include "proto/os/handle.h"
#include "proto/os/wait.h"

struct wakeup {
    os_handle handle; /* ready from a `set` until the next `clear` */
    os_handle setter; /* on a system that needs a second */
};

os_error wakeup_open(struct wakeup *wakeup);
void wakeup_close(struct wakeup *wakeup);

void wakeup_set(const struct wakeup *wakeup);

/* Returns whether it was set. */
bool wakeup_clear(const struct wakeup *wakeup);

/* Leaves it set. A negative timeout has no limit. */
enum wait_result wakeup_wait(const struct wakeup *wakeup, int timeout_ms);

#endif
