/* One read is always pending, so that looking for input takes no call to the system. */
#include "proto/os/owner_windows.h"
#include "proto/os/pipe_name_windows.h"
#include "proto/os/stream_windows.h"
#include <stdlib.h>

#define BUSY_PAUSE_MS 2

struct transfer {
    OVERLAPPED overlapped;
    bool is_pending;
    char bytes[PIPE_BUFFER_BYTES];
};

struct pipe_stream {
    struct stream_kind base;
    struct pipe_name name;
    bool must_be_ours;
    os_handle pipe; /* closed while the server has no free one */
    os_handle written;
    struct transfer reading, writing;
    slice unread;
    bool has_ended; /* `base.error` says why */
    /* It lasts, since a write that was cancelled with its thread has sent an unknown part of its bytes. */
    os_error write_error;
};

static void end_reading(struct pipe_stream *self, os_error error) {
    self->has_ended = true;
    self->base.error = error;
    SetEvent(handle_of(self->base.event));
}

/* One that is done at once is taken up like any other. */
static void start_reading(struct pipe_stream *self) {
    struct transfer *reading = &self->reading;
    reading->overlapped = (OVERLAPPED){.hEvent = handle_of(self->base.event)};
    os_error error = error_of_call(
        ReadFile(handle_of(self->pipe), reading->bytes, sizeof reading->bytes, NULL, &reading->overlapped));
    reading->is_pending = !error || error == ERROR_IO_PENDING;
    if (!reading->is_pending) end_reading(self, error);
}

/* The server may learn who we are, but not act as us. */
static enum stream_start open_pipe(struct pipe_stream *self) {
    HANDLE opened = CreateFileW(self->name.text, GENERIC_READ | GENERIC_WRITE, 0, NULL, OPEN_EXISTING,
                                FILE_FLAG_OVERLAPPED | SECURITY_SQOS_PRESENT | SECURITY_IDENTIFICATION, NULL);
    os_error error = self->base.error = take_handle(opened, &self->pipe);
    if (error == ERROR_PIPE_BUSY) return STREAM_STARTED;
    if (error) return error == ERROR_ACCESS_DENIED && self->must_be_ours ? STREAM_FOREIGN : STREAM_FAILED;
    if (self->must_be_ours && !owner_has(opened)) {
        handle_close(&self->pipe);
        self->base.error = ERROR_INVALID_OWNER;
        return STREAM_FOREIGN;
    }
    start_reading(self);
    return STREAM_STARTED;
}

static enum stream_start connect_pipe(struct stream_kind *base, int endpoint) {
    (void)endpoint;
    return open_pipe((struct pipe_stream *)base);
}

static os_error finish(const struct pipe_stream *self, struct transfer *transfer, DWORD *count) {
    transfer->is_pending = false;
    return error_of_call(GetOverlappedResult(handle_of(self->pipe), &transfer->overlapped, count, TRUE));
}

static void disconnect(struct stream_kind *base) {
    struct pipe_stream *self = (struct pipe_stream *)base;
    DWORD unused;
    if (handle_is_open(self->pipe)) CancelIoEx(handle_of(self->pipe), NULL);
    if (self->reading.is_pending) finish(self, &self->reading, &unused);
    if (self->writing.is_pending) finish(self, &self->writing, &unused);
    handle_close(&self->pipe);
    self->unread = NO_SLICE;
    self->has_ended = false;
    self->write_error = 0;
}

static bool is_under_way(const struct transfer *transfer) {
    return transfer->is_pending && !HasOverlappedIoCompleted(&transfer->overlapped);
}

static ptrdiff_t send_some(struct stream_kind *base, slice bytes) {
    struct pipe_stream *self = (struct pipe_stream *)base;
    struct transfer *writing = &self->writing;
    if (!handle_is_open(self->pipe) && open_pipe(self) != STREAM_STARTED) return -1;
    if (!handle_is_open(self->pipe) || is_under_way(writing)) return 0;
    DWORD count = 0;
    if (writing->is_pending) self->write_error = finish(self, writing, &count);
    if (self->write_error) return stream_fail(base, self->write_error);
    count = (DWORD)(bytes.len < sizeof writing->bytes ? bytes.len : sizeof writing->bytes);
    memcpy(writing->bytes, bytes.ptr, count);
    writing->overlapped = (OVERLAPPED){.hEvent = handle_of(self->written)};
    os_error error =
        error_of_call(WriteFile(handle_of(self->pipe), writing->bytes, count, NULL, &writing->overlapped));
    writing->is_pending = error == ERROR_IO_PENDING;
    return error && !writing->is_pending ? stream_fail(base, error) : (ptrdiff_t)count;
}

/* False if there is nothing to be had just now. */
static bool take_read(struct pipe_stream *self) {
    if (!self->reading.is_pending || is_under_way(&self->reading)) return false;
    DWORD count = 0;
    os_error error = finish(self, &self->reading, &count);
    /* A read is cancelled when the thread that began it ends, and a client may move between threads. */
    if (error && error != ERROR_OPERATION_ABORTED) {
        end_reading(self, error);
        return false;
    }
    self->unread = (slice){self->reading.bytes, count};
    return true;
}

static ptrdiff_t receive_some(struct stream_kind *base, char *into, size_t size) {
    struct pipe_stream *self = (struct pipe_stream *)base;
    size_t given = 0;
    while (given < size && (self->unread.len || take_read(self))) {
        size_t count = self->unread.len < size - given ? self->unread.len : size - given;
        memcpy(into + given, self->unread.ptr, count);
        given += count;
        self->unread = slice_from(self->unread, count);
        if (!self->unread.len) start_reading(self);
    }
    return !given && self->has_ended ? -1 : (ptrdiff_t)given;
}

static enum wait_result wait_for(struct stream_kind *base, bool to_send, int timeout_ms) {
    const struct pipe_stream *self = (const struct pipe_stream *)base;
    if (!handle_is_open(self->pipe)) {
        if (timeout_ms) Sleep(BUSY_PAUSE_MS);
        return WAIT_READY;
    }
    if (to_send && !is_under_way(&self->writing)) return WAIT_READY;
    HANDLE events[] = {handle_of(base->event), handle_of(self->written)};
    return wait_for_handles(events, to_send ? 2 : 1, timeout_ms);
}

static void free_pipe(struct stream_kind *base) {
    handle_close(&((struct pipe_stream *)base)->written);
    free(base);
}

struct stream_kind *stream_pipe_new(const struct address *address, struct fault *fault) {
    struct pipe_stream *self = calloc(1, sizeof *self);
    if (!self || take_handle(CreateEventW(NULL, TRUE, FALSE, NULL), &self->written)) {
        fault_format(fault, "Out of memory.");
        free(self);
        return NULL;
    }
    self->base = (struct stream_kind){.connect = connect_pipe,
                                      .disconnect = disconnect,
                                      .send = send_some,
                                      .receive = receive_some,
                                      .wait = wait_for,
                                      .free = free_pipe,
                                      .endpoint_count = 1};
    self->must_be_ours = address->is_default;
    if (pipe_name_find(address, &self->name, fault) == 0) return &self->base;
    free_pipe(&self->base);
    return NULL;
}
