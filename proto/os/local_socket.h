/* The server's end of a local address, which only its owner can connect to. */
#ifndef PROTO_OS_LOCAL_SOCKET_H
#define PROTO_OS_LOCAL_SOCKET_H

#include "proto/os/address.h"
#include "proto/os/error.h"
#include "proto/os/lock_file.h"

/* Zero-initialised, it holds nothing. */
struct local_socket {
    struct address address;
    struct lock_file lock;
    bool is_bound;
    struct pipe_server *pipes; /* on Windows */
};

/* Makes the address's folder, locks it, and removes what a killed server left there. */
int local_socket_claim(struct local_socket *local, const struct address *address, struct fault *fault);

/* Gives a handle to listen on, which is the caller's to close. On Windows it is an event that resets itself.
 */
os_error local_socket_bind(struct local_socket *local, os_handle *handle);

/* Only on Windows: once that event is set, call it until it gives a closed handle. */
os_handle local_socket_accept(struct local_socket *local);

/* Also after a failure. */
void local_socket_release(struct local_socket *local);

#endif
