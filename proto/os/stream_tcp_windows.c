/* Winsock tells of each change only once, through the event, so what it has told is remembered here. */
#include "proto/os/stream_windows.h"
#include "proto/os/tcp_windows.h"
#include <limits.h>
#include <stdlib.h>

#define MOST_ENDPOINTS 4

struct tcp_stream {
    struct stream_kind base;
    struct sockaddr_storage endpoints[MOST_ENDPOINTS];
    int lengths[MOST_ENDPOINTS];
    SOCKET socket;
    bool is_connecting, may_send, has_closed;
    os_error connect_error;
};

static enum stream_start connect_tcp(struct stream_kind *base, int endpoint) {
    struct tcp_stream *self = (struct tcp_stream *)base;
    const struct sockaddr_storage *address = &self->endpoints[endpoint];
    self->is_connecting = true;
    self->may_send = self->has_closed = false;
    self->connect_error = 0;
    self->socket = WSASocketW(address->ss_family, SOCK_STREAM, IPPROTO_TCP, NULL, 0,
                              WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT);
    base->error = error_of_call(self->socket != INVALID_SOCKET);
    if (base->error) return STREAM_FAILED;
    tcp_tune(self->socket);
    long wanted = FD_CONNECT | FD_READ | FD_WRITE | FD_CLOSE;
    base->error =
        error_of_call(WSAEventSelect(self->socket, handle_of(base->event), wanted) == 0 &&
                      connect(self->socket, (const struct sockaddr *)address, self->lengths[endpoint]) == 0);
    return base->error && base->error != WSAEWOULDBLOCK ? STREAM_FAILED : STREAM_STARTED;
}

static void disconnect(struct stream_kind *base) {
    const struct tcp_stream *self = (const struct tcp_stream *)base;
    if (self->socket != INVALID_SOCKET) closesocket(self->socket);
}

/* It resets the event, unless the connection is over. */
static void take_news(struct tcp_stream *self) {
    WSANETWORKEVENTS news = {0};
    WSAEnumNetworkEvents(self->socket, handle_of(self->base.event), &news);
    if (news.lNetworkEvents & FD_CONNECT) {
        self->is_connecting = false;
        self->connect_error = news.iErrorCode[FD_CONNECT_BIT];
    }
    if (news.lNetworkEvents & (FD_CONNECT | FD_WRITE)) self->may_send = true;
    if (news.lNetworkEvents & FD_CLOSE) self->has_closed = true;
    if (self->has_closed || self->connect_error) SetEvent(handle_of(self->base.event));
}

static int piece_of(size_t size) {
    return size < INT_MAX ? (int)size : INT_MAX;
}

static ptrdiff_t fail_unless_passing(struct stream_kind *base) {
    int error = WSAGetLastError();
    return error == WSAEWOULDBLOCK ? 0 : stream_fail(base, error);
}

static ptrdiff_t send_some(struct stream_kind *base, slice bytes) {
    struct tcp_stream *self = (struct tcp_stream *)base;
    if (self->is_connecting) {
        take_news(self);
        /* That may have taken the news of input too. */
        if (!self->is_connecting) SetEvent(handle_of(base->event));
    }
    if (self->connect_error) return stream_fail(base, self->connect_error);
    if (self->is_connecting) return 0;
    int count = send(self->socket, bytes.ptr, piece_of(bytes.len), 0);
    self->may_send = count >= 0;
    return count >= 0 ? count : fail_unless_passing(base);
}

static ptrdiff_t receive_some(struct stream_kind *base, char *into, size_t size) {
    struct tcp_stream *self = (struct tcp_stream *)base;
    take_news(self);
    if (self->connect_error) return stream_fail(base, self->connect_error);
    if (self->is_connecting) return 0;
    int count = recv(self->socket, into, piece_of(size), 0);
    if (count == 0) return stream_fail(base, WSAECONNRESET);
    return count > 0 ? count : fail_unless_passing(base);
}

static enum wait_result wait_for(struct stream_kind *base, bool to_send, int timeout_ms) {
    if (to_send && ((const struct tcp_stream *)base)->may_send) return WAIT_READY;
    return wait_for_handles(&(HANDLE){handle_of(base->event)}, 1, timeout_ms);
}

static void free_tcp(struct stream_kind *base) {
    free(base);
    WSACleanup();
}

static os_error look_up(struct tcp_stream *self, const struct address *address) {
    wchar_t *host = wide_of(address->host), *port = wide_of(address->port);
    ADDRINFOW *found = NULL;
    os_error error = ERROR_INVALID_NAME;
    if (host && port) error = GetAddrInfoW(host, port, &(ADDRINFOW){.ai_socktype = SOCK_STREAM}, &found);
    int *count = &self->base.endpoint_count;
    for (const ADDRINFOW *each = found; each && *count < MOST_ENDPOINTS; each = each->ai_next) {
        memcpy(&self->endpoints[*count], each->ai_addr, each->ai_addrlen);
        self->lengths[(*count)++] = (int)each->ai_addrlen;
    }
    if (found) FreeAddrInfoW(found);
    free(port);
    free(host);
    return error;
}

struct stream_kind *stream_tcp_new(const struct address *address, struct fault *fault) {
    struct tcp_stream *self = calloc(1, sizeof *self);
    os_error error = self ? WSAStartup(MAKEWORD(2, 2), &(WSADATA){0}) : ERROR_NOT_ENOUGH_MEMORY;
    if (error) {
        fault_format(fault, "Cannot use the network: %s.", os_error_text(error));
        free(self);
        return NULL;
    }
    self->base = (struct stream_kind){.connect = connect_tcp,
                                      .disconnect = disconnect,
                                      .send = send_some,
                                      .receive = receive_some,
                                      .wait = wait_for,
                                      .free = free_tcp};
    error = look_up(self, address);
    if (!error) return &self->base;
    fault_format(fault, "Cannot find the host '%s': %s. Check the address.", address->host,
                 os_error_text(error));
    free_tcp(&self->base);
    return NULL;
}
