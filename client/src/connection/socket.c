/* The transport to a daemon. */
#include "client/src/connection/transport.h"
#include "proto/os/self.h"
#include "proto/os/stream.h"
#include <stdio.h>
#include <stdlib.h>

struct socket_transport {
    struct transport base;
    struct stream *stream;
    int next_endpoint;
    bool has_sent;
    char shown[280];
};

static int fail(const struct socket_transport *self, struct fault *fault) {
    if (self->has_sent) return FAULT(fault, "The connection to the daemon at %s was lost.", self->shown);
    return FAULT(fault, "There is no daemon at %s (%s). Start one with 'gameflowd', or name another address.",
                 self->shown, os_error_text(stream_error(self->stream)));
}

static void disconnect(struct transport *transport) {
    stream_disconnect(((struct socket_transport *)transport)->stream);
    transport->handle = (os_handle){0};
}

static int connect_next(struct transport *transport, struct fault *fault) {
    struct socket_transport *self = (struct socket_transport *)transport;
    enum stream_start start = stream_connect(self->stream, self->next_endpoint);
    self->next_endpoint = (self->next_endpoint + 1) % transport->address_count;
    self->has_sent = false;
    transport->handle = stream_handle(self->stream);
    if (start == STREAM_FOREIGN)
        return FAULT(fault,
                     "The default socket %s belongs to another user, so it is not trusted. To use it all the "
                     "same, name it as the address.",
                     self->shown);
    return start == STREAM_FAILED ? fail(self, fault) : 0;
}

static ptrdiff_t send_some(struct transport *transport, slice bytes, struct fault *fault) {
    struct socket_transport *self = (struct socket_transport *)transport;
    ptrdiff_t count = stream_send(self->stream, bytes);
    if (count > 0) self->has_sent = true;
    return count < 0 ? fail(self, fault) : count;
}

static ptrdiff_t receive_some(struct transport *transport, char *into, size_t size, struct fault *fault) {
    struct socket_transport *self = (struct socket_transport *)transport;
    ptrdiff_t count = stream_receive(self->stream, into, size);
    return count < 0 ? fail(self, fault) : count;
}

static enum wait_result wait_for(struct transport *transport, bool to_send, int timeout_ms) {
    return stream_wait(((struct socket_transport *)transport)->stream, to_send, timeout_ms);
}

static void free_transport(struct transport *transport) {
    stream_free(((struct socket_transport *)transport)->stream);
    free(transport);
}

gf_result socket_transport_open(const char *text, struct transport **transport, struct fault *fault) {
    struct address address;
    if (!text || !*text) text = self_variable("GAMEFLOW_ADDRESS");
    if (address_parse(text, &address, fault)) return GF_ERR_ARGUMENT;
    struct socket_transport *self = calloc(1, sizeof *self);
    if (self) self->stream = stream_new();
    if (!self || !self->stream) {
        free(self);
        fault_format(fault, "Out of memory.");
        return GF_ERR_MEMORY;
    }
    self->base = (struct transport){.connect = connect_next,
                                    .send = send_some,
                                    .receive = receive_some,
                                    .wait = wait_for,
                                    .disconnect = disconnect,
                                    .free = free_transport,
                                    .is_remote = address.tcp};
    snprintf(self->shown, sizeof self->shown, "%s", address.tcp ? text : address.path);
    self->base.address_count = stream_aim(self->stream, &address, fault);
    if (self->base.address_count < 0) {
        free_transport(&self->base);
        return GF_ERR_DISCONNECTED;
    }
    *transport = &self->base;
    return GF_OK;
}
