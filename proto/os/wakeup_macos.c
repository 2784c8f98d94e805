#include "proto/os/wakeup.h"

#include "proto/os/descriptor_posix.h"
#include <fcntl.h>
#include <unistd.h>

static os_error prepare(int fd) {
    os_error error = error_of_call(fcntl(fd, F_SETFD, FD_CLOEXEC));
    if (!error) error = error_of_call(fcntl(fd, F_SETFL, O_NONBLOCK));
    if (!error) error = error_of_call(fcntl(fd, F_SETNOSIGPIPE, 1));
    return error;
}

os_error wakeup_open(struct wakeup *wakeup) {
    *wakeup = (struct wakeup){0};
    int ends[2];
    if (pipe(ends) != 0) return errno;
    *wakeup = (struct wakeup){.handle = handle_from_native(ends[0]), .setter = handle_from_native(ends[1])};
    os_error error = prepare(ends[0]);
    if (!error) error = prepare(ends[1]);
    if (error) wakeup_close(wakeup);
    return error;
}

/* It fails only when the pipe is full, and so is set already. */
void wakeup_set(const struct wakeup *wakeup) {
    write(descriptor_of(wakeup->setter), "", 1);
}

bool wakeup_clear(const struct wakeup *wakeup) {
    char bytes[512];
    bool was_set = false;
    while (read(descriptor_of(wakeup->handle), bytes, sizeof bytes) > 0) was_set = true;
    return was_set;
}
