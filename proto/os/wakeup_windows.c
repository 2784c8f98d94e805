#include "proto/os/wakeup.h"

#include "proto/os/native_windows.h"

os_error wakeup_open(struct wakeup *wakeup) {
    *wakeup = (struct wakeup){0};
    return take_handle(CreateEventW(NULL, TRUE, FALSE, NULL), &wakeup->handle);
}

void wakeup_close(struct wakeup *wakeup) {
    handle_close(&wakeup->handle);
}

void wakeup_set(const struct wakeup *wakeup) {
    SetEvent(handle_of(wakeup->handle));
}

bool wakeup_clear(const struct wakeup *wakeup) {
    return wakeup_wait(wakeup, 0) == WAIT_READY && ResetEvent(handle_of(wakeup->handle));
}

enum wait_result wakeup_wait(const struct wakeup *wakeup, int timeout_ms) {
    return wait_for_handles(&(HANDLE){handle_of(wakeup->handle)}, 1, timeout_ms);
}
