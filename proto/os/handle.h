/* Something that the system holds open for us: a file, a socket or a watch. No child program inherits one. */
#ifndef PROTO_OS_HANDLE_H
#define PROTO_OS_HANDLE_H

#include <stdbool.h>
#include <stdint.h>

/* Zero-initialised, it is closed. */
typedef struct {
    intptr_t bits;
} os_handle;

static inline bool handle_is_open(os_handle handle) {
    return handle.bits != 0;
}

/* The system's own value, for an event loop. -1 stands for a closed one. */
static inline intptr_t handle_to_native(os_handle handle) {
    return handle.bits - 1;
}

static inline os_handle handle_from_native(intptr_t native) {
    return (os_handle){native + 1};
}

/* For poll and its kin. -1 if it is closed, or the system has no such numbers. */
int handle_descriptor(os_handle handle);

/* Does nothing to one that is closed. */
void handle_close(os_handle *handle);

#endif
