/* Handles as descriptors, for this folder's POSIX files alone. */
#ifndef PROTO_OS_DESCRIPTOR_POSIX_H
#define PROTO_OS_DESCRIPTOR_POSIX_H

#include "proto/os/error.h"
#include "proto/os/handle.h"
#include <errno.h>

static inline int descriptor_of(os_handle handle) {
    return (int)handle_to_native(handle);
}

/* For a call that gives -1 and sets errno when it fails. */
static inline os_error error_of_call(int result) {
    return result < 0 ? errno : 0;
}

/* The same for one that gives a descriptor. */
static inline os_error take_descriptor(int fd, os_handle *handle) {
    *handle = handle_from_native(fd);
    return error_of_call(fd);
}

#endif
