/* The two kinds of stream. Each function is as stream.h has it. */
#ifndef PROTO_OS_STREAM_WINDOWS_H
#define PROTO_OS_STREAM_WINDOWS_H

#include "proto/os/native_windows.h"
#include "proto/os/stream.h"

/* Each kind's own struct begins with this. */
struct stream_kind {
    enum stream_start (*connect)(struct stream_kind *self, int endpoint);
    void (*disconnect)(struct stream_kind *self); /* also if it is not connected */
    ptrdiff_t (*send)(struct stream_kind *self, slice bytes);
    ptrdiff_t (*receive)(struct stream_kind *self, char *into, size_t size);
    enum wait_result (*wait)(struct stream_kind *self, bool to_send, int timeout_ms); /* while connected */
    void (*free)(struct stream_kind *self);
    int endpoint_count;
    os_handle event; /* set while there is something to receive; only a call resets it */
    os_error error;
};

/* NULL on failure. They leave `event` for the caller to open and close. */
struct stream_kind *stream_pipe_new(const struct address *address, struct fault *fault);
struct stream_kind *stream_tcp_new(const struct address *address, struct fault *fault);

static inline ptrdiff_t stream_fail(struct stream_kind *self, os_error error) {
    self->error = error;
    return -1;
}

#endif
