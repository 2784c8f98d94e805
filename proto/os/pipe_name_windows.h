/* The pipe that a local address stands for. It is always on this machine. */
#ifndef PROTO_OS_PIPE_NAME_WINDOWS_H
#define PROTO_OS_PIPE_NAME_WINDOWS_H

#include "proto/os/address.h"
#include "proto/os/native_windows.h"

#define PIPE_BUFFER_BYTES 65536

struct pipe_name {
    wchar_t text[ADDRESS_PATH_MAX + 1];
    uint64_t hash;  /* of the address, however it is spelled */
    bool is_a_file; /* the address is a file's path, and not the pipe's own name */
};

int pipe_name_find(const struct address *address, struct pipe_name *name, struct fault *fault);

#endif
