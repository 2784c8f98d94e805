/* The lowest floor: frames to and from a daemon, over a transport that may go away. It knows no method. */
#ifndef CLIENT_CONNECTION_H
#define CLIENT_CONNECTION_H

#include "client/src/connection/transport.h"
#include "proto/wire/frame.h"
#include "proto/wire/unpack.h"

#define NO_DEADLINE INT64_MAX

/* Each may queue output or drop the connection. What it is given lasts until the next read. */
struct connection_handlers {
    void (*on_reply)(void *context, uint32_t id, const msgpack_object *error, const msgpack_object *result);
    /* The params are still packed, for connection_unpack. */
    void (*on_notification)(void *context, slice method, slice params);
    void (*on_drop)(void *context, bool was_up);
    void *context;
};

struct connection {
    struct transport *transport;
    struct connection_handlers handlers;
    enum { CONNECTION_DOWN, CONNECTION_GREETING, CONNECTION_UP } state;
    gf_result result; /* why it last went down */
    struct fault fault;
    int64_t retry_us, back_off_us;

    struct buffer output, input;
    size_t input_at; /* the next frame's start */
    struct frame_scanner scanner;
    bool has_unread;   /* whole frames may be waiting in `input` or the transport */
    bool expects_page; /* a page of history is on its way, so each read takes more */
    msgpack_zone zone;
    bool has_zone;
};

/* On a zeroed struct. It takes the transport over, and needs connection_free even if memory ran out. */
bool connection_init(struct connection *connection, struct transport *transport,
                     struct connection_handlers handlers);
void connection_free(struct connection *connection);

static inline bool connection_is_up(const struct connection *connection) {
    return connection->state == CONNECTION_UP;
}

static inline bool connection_is_down(const struct connection *connection) {
    return connection->state == CONNECTION_DOWN;
}

/* From down to greeting, or false; and from greeting to up. */
bool connection_start(struct connection *connection);
void connection_establish(struct connection *connection);

/* Forgets all input and output, so nothing is ever sent on a later connection, and sets `retry_us`. */
void connection_drop(struct connection *connection, gf_result result, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Sends what it can. If that is false the connection is over, which connection_flush will find too. */
bool connection_send(struct connection *connection);

/* The same, but a connection that is over is read to its end and dropped. */
void connection_flush(struct connection *connection);

/* Hands on the frames that have arrived, up to a bound or until a handler sets *done. `done` may be NULL. */
void connection_read(struct connection *connection, const bool *done);

/* Sleeps until there is something to read, or room for the output. A negative timeout has no limit. */
enum wait_result connection_wait(struct connection *connection, int timeout_ms);

/* Decodes the first value and steps over it, or drops the connection and is false. */
bool connection_unpack(struct connection *connection, slice *bytes, msgpack_object *object);

/* Frees what was decoded so far. */
void connection_forget_objects(struct connection *connection);

#endif
