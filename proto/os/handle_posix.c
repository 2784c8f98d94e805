#include "proto/os/handle.h"

#include "proto/os/descriptor_posix.h"
#include <unistd.h>

void handle_close(os_handle *handle) {
    if (handle_is_open(*handle)) close(descriptor_of(*handle));
    *handle = (os_handle){0};
}

int handle_descriptor(os_handle handle) {
    return descriptor_of(handle);
}
