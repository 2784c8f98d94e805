/* A client's connection to a daemon, local or by TCP. Only stream_wait sleeps, and nothing raises a signal.
 */
#ifndef PROTO_OS_STREAM_H
#define PROTO_OS_STREAM_H

#include "proto/os/address.h"
#include "proto/os/error.h"
#include "proto/os/handle.h"
#include "proto/os/wait.h"

struct stream;

/* NULL if memory ran out. */
struct stream *stream_new(void);
void stream_free(struct stream *stream);

/* Call once. Looks a host name up, which may take long. Returns how many endpoints it has, or -1. */
int stream_aim(struct stream *stream, const struct address *address, struct fault *fault);

enum stream_start {
    STREAM_STARTED, /* though a failure may still show when sending */
    STREAM_FAILED,
    STREAM_FOREIGN, /* the default address is another user's */
};

/* It must be disconnected, and stays so unless it starts. */
enum stream_start stream_connect(struct stream *stream, int endpoint);
void stream_disconnect(struct stream *stream);

/* Both return the bytes moved, 0 if none can be just now, or -1 if the connection is over. */
ptrdiff_t stream_send(struct stream *stream, slice bytes);
ptrdiff_t stream_receive(struct stream *stream, char *into, size_t size);

/* Why the last call that failed did. */
os_error stream_error(const struct stream *stream);

/* Also while disconnected. A negative timeout has no limit. */
enum wait_result stream_wait(struct stream *stream, bool to_send, int timeout_ms);

/* What another event loop waits on for input. The stream owns it. */
os_handle stream_handle(const struct stream *stream);

#endif
