#include "proto/os/handle.h"

#include "proto/os/native_windows.h"

void handle_close(os_handle *handle) {
    if (handle_is_open(*handle)) CloseHandle(handle_of(*handle));
    *handle = (os_handle){0};
}

int handle_descriptor(os_handle handle) {
    (void)handle;
    return -1;
}
