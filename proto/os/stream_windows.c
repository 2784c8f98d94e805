#include "proto/os/stream_windows.h"

#include <assert.h>
#include <stdlib.h>

struct stream {
    struct stream_kind *kind;
    bool is_connected;
};

struct stream *stream_new(void) {
    return calloc(1, sizeof(struct stream));
}

void stream_free(struct stream *stream) {
    if (stream && stream->kind) {
        stream_disconnect(stream);
        handle_close(&stream->kind->event);
        stream->kind->free(stream->kind);
    }
    free(stream);
}

int stream_aim(struct stream *stream, const struct address *address, struct fault *fault) {
    stream->kind = address->tcp ? stream_tcp_new(address, fault) : stream_pipe_new(address, fault);
    if (!stream->kind) return -1;
    os_error error = take_handle(CreateEventW(NULL, TRUE, FALSE, NULL), &stream->kind->event);
    if (error) return FAULT(fault, "Cannot make an event to wait on: %s.", os_error_text(error));
    return stream->kind->endpoint_count;
}

enum stream_start stream_connect(struct stream *stream, int endpoint) {
    assert(!stream->is_connected && endpoint < stream->kind->endpoint_count);
    ResetEvent(handle_of(stream->kind->event));
    enum stream_start start = stream->kind->connect(stream->kind, endpoint);
    stream->is_connected = true;
    if (start != STREAM_STARTED) stream_disconnect(stream);
    return start;
}

void stream_disconnect(struct stream *stream) {
    if (stream->is_connected) stream->kind->disconnect(stream->kind);
    stream->is_connected = false;
}

ptrdiff_t stream_send(struct stream *stream, slice bytes) {
    return stream->is_connected ? stream->kind->send(stream->kind, bytes) : -1;
}

ptrdiff_t stream_receive(struct stream *stream, char *into, size_t size) {
    return stream->is_connected ? stream->kind->receive(stream->kind, into, size) : -1;
}

os_error stream_error(const struct stream *stream) {
    return stream->kind->error;
}

enum wait_result stream_wait(struct stream *stream, bool to_send, int timeout_ms) {
    return stream->is_connected ? stream->kind->wait(stream->kind, to_send, timeout_ms)
                                : wait_asleep(timeout_ms);
}

os_handle stream_handle(const struct stream *stream) {
    return stream->is_connected ? stream->kind->event : (os_handle){0};
}
