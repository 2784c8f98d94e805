/* Carries a client's bytes to a service: over a socket, or within the process. Only `wait` ever sleeps. */
#ifndef CLIENT_TRANSPORT_H
#define CLIENT_TRANSPORT_H

#include "proto/base/fault.h"
#include "proto/os/handle.h"
#include "proto/os/wait.h"
#include <gameflow.h>

struct transport {
    /* Starts a connection to the next of its addresses. A failure may show only when sending. */
    int (*connect)(struct transport *transport, struct fault *fault);
    /* Both return the bytes moved, 0 if none can be just now, or -1 if the connection is over. */
    ptrdiff_t (*send)(struct transport *transport, slice bytes, struct fault *fault);
    ptrdiff_t (*receive)(struct transport *transport, char *into, size_t size, struct fault *fault);
    /* Also while disconnected. A negative timeout has no limit. */
    enum wait_result (*wait)(struct transport *transport, bool to_send, int timeout_ms);
    void (*disconnect)(struct transport *transport);
    void (*free)(struct transport *transport);
    os_handle handle; /* for other event loops */
    int address_count;
    bool is_remote;       /* the service takes no path from us */
    bool sending_is_work; /* it runs the request, so async writes are kept for the next poll */
    bool time_stands;     /* the service only reads a file, whose clock stays at its latest event */
    /* The steady time by which to call `receive`, which does the service's timed work; INT64_MAX for never.
     * It is NULL if the handle tells. */
    int64_t (*deadline)(const struct transport *transport);
};

/* NULL `address` is $GAMEFLOW_ADDRESS or the default. Looks a host name up, and does not connect. */
gf_result socket_transport_open(const char *address, struct transport **transport, struct fault *fault);

#endif
