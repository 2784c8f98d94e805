#include "client/src/connection/connection.h"

#include "proto/base/limits.h"
#include "proto/os/clock.h"
#include "proto/wire/keys.h"
#include "proto/wire/pack.h"
#include <assert.h>

#define FIRST_BACK_OFF_US (10 * (int64_t)1000)
#define LONGEST_BACK_OFF_US (500 * (int64_t)1000)
#define ZONE_SIZE (16 * KIB)
#define FIRST_OUTPUT (16 * KIB)
#define KEPT_INPUT (512 * KIB)
#define READ_SIZE (64 * KIB)
#define READS_IN_A_CALL 4
#define READS_FOR_A_PAGE 12 /* the missed events come on top of the live ones */

static const struct frame_limits reply_limits = {LIMIT_UNSENT_OUTPUT, 4 * MIB, FRAME_MAX_DEPTH};

bool connection_init(struct connection *connection, struct transport *transport,
                     struct connection_handlers handlers) {
    connection->transport = transport;
    connection->handlers = handlers;
    connection->has_zone = msgpack_zone_init(&connection->zone, ZONE_SIZE);
    return connection->has_zone && buffer_reserve(&connection->output, FIRST_OUTPUT);
}

void connection_free(struct connection *connection) {
    connection->transport->free(connection->transport);
    buffer_free(&connection->output);
    buffer_free(&connection->input);
    if (connection->has_zone) msgpack_zone_destroy(&connection->zone);
}

void connection_drop(struct connection *connection, gf_result result, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fault_vformat(&connection->fault, format, arguments);
    va_end(arguments);
    bool was_up = connection_is_up(connection);
    connection->transport->disconnect(connection->transport);
    connection->state = CONNECTION_DOWN;
    connection->result = result;
    connection->back_off_us = connection->back_off_us ? connection->back_off_us * 2 : FIRST_BACK_OFF_US;
    if (connection->back_off_us > LONGEST_BACK_OFF_US) connection->back_off_us = LONGEST_BACK_OFF_US;
    connection->retry_us = clock_steady_us() + connection->back_off_us;
    buffer_clear(&connection->output);
    buffer_clear(&connection->input);
    connection->input_at = 0;
    connection->has_unread = false;
    frame_restart(&connection->scanner);
    connection->handlers.on_drop(connection->handlers.context, was_up);
}

bool connection_start(struct connection *connection) {
    assert(connection_is_down(connection));
    struct fault fault;
    if (connection->transport->connect(connection->transport, &fault)) {
        connection_drop(connection, GF_ERR_DISCONNECTED, "%s", fault.message);
        return false;
    }
    connection->state = CONNECTION_GREETING;
    return true;
}

void connection_establish(struct connection *connection) {
    assert(connection->state == CONNECTION_GREETING);
    connection->state = CONNECTION_UP;
    connection->back_off_us = 0;
}

static bool send_output(struct connection *connection, struct fault *fault) {
    if (!connection->output.len) return true;
    ptrdiff_t sent =
        connection->transport->send(connection->transport, buffer_slice(&connection->output), fault);
    if (sent > 0) buffer_consume(&connection->output, (size_t)sent);
    return sent >= 0;
}

bool connection_send(struct connection *connection) {
    struct fault unused;
    return send_output(connection, &unused);
}

void connection_flush(struct connection *connection) {
    struct fault fault;
    if (send_output(connection, &fault)) return;
    connection_read(connection, NULL);
    if (!connection_is_down(connection))
        connection_drop(connection, GF_ERR_DISCONNECTED, "%s", fault.message);
}

enum wait_result connection_wait(struct connection *connection, int timeout_ms) {
    if (connection->has_unread) return WAIT_READY;
    return connection->transport->wait(connection->transport, connection->output.len > 0, timeout_ms);
}

bool connection_unpack(struct connection *connection, slice *bytes, msgpack_object *object) {
    if (unpack_next(bytes, &connection->zone, object)) return true;
    connection_drop(connection, GF_ERR_DISCONNECTED,
                    "The daemon's message could not be decoded, or memory ran out.");
    return false;
}

void connection_forget_objects(struct connection *connection) {
    msgpack_zone_clear(&connection->zone);
}

static void drop_stranger(struct connection *connection) {
    connection_drop(connection, GF_ERR_DISCONNECTED,
                    "What answers at this address is not a GameFlow daemon.");
}

static void take_reply(struct connection *connection, uint32_t id, slice rest) {
    msgpack_object error, result;
    if (!id) return;
    if (!connection_unpack(connection, &rest, &error)) return;
    if (!connection_unpack(connection, &rest, &result)) return;
    connection->handlers.on_reply(connection->handlers.context, id, &error, &result);
}

static void take_notification(struct connection *connection, slice method, slice rest) {
    msgpack_object params;
    if (!slice_is(method, NOTIFY_CLOSING))
        connection->handlers.on_notification(connection->handlers.context, method, rest);
    else if (connection_unpack(connection, &rest, &params))
        connection_drop(connection, GF_ERR_DISCONNECTED, "The daemon closed the connection: %.*s",
                        SLICE_ARG(object_text(object_at(&params, 0))));
}

static void take_frame(struct connection *connection, slice frame) {
    msgpack_object type, second;
    size_t count;
    connection_forget_objects(connection);
    if (!frame_enter_array(&frame, &count) || count < 3) {
        drop_stranger(connection);
        return;
    }
    if (!connection_unpack(connection, &frame, &type)) return;
    if (!connection_unpack(connection, &frame, &second)) return;
    if (object_int(&type) == MESSAGE_NOTIFICATION)
        take_notification(connection, object_text(&second), frame);
    else if (object_int(&type) == MESSAGE_REPLY && count == 4)
        take_reply(connection, (uint32_t)object_int(&second), frame);
}

/* False if it stopped before the input ran out. */
static bool take_frames(struct connection *connection, const bool *done) {
    while (!connection_is_down(connection) && !(done && *done)) {
        slice bytes = slice_from(buffer_slice(&connection->input), connection->input_at);
        enum frame_status status = frame_scan(&connection->scanner, bytes, &reply_limits);
        if (status == FRAME_PARTIAL) return true;
        if (status != FRAME_COMPLETE) {
            drop_stranger(connection);
            return false;
        }
        bytes.len = connection->scanner.offset;
        connection->input_at += bytes.len;
        frame_restart(&connection->scanner);
        take_frame(connection, bytes);
    }
    if (connection->input_at < connection->input.len) connection->has_unread = true;
    return false;
}

/* The bytes that came, or -1 once the connection is dropped. */
static ptrdiff_t receive(struct connection *connection) {
    struct buffer *input = &connection->input;
    struct fault fault;
    buffer_consume(input, connection->input_at);
    connection->input_at = 0;
    if (!input->len) buffer_release(input, KEPT_INPUT);
    if (!buffer_reserve(input, READ_SIZE)) {
        connection_drop(connection, GF_ERR_MEMORY, "Out of memory.");
        return -1;
    }
    ptrdiff_t count =
        connection->transport->receive(connection->transport, input->data + input->len, READ_SIZE, &fault);
    if (count < 0)
        connection_drop(connection, GF_ERR_DISCONNECTED, "%s", fault.message);
    else
        input->len += (size_t)count;
    return count;
}

void connection_read(struct connection *connection, const bool *done) {
    int most_reads = connection->expects_page ? READS_FOR_A_PAGE : READS_IN_A_CALL;
    bool has_more = true;
    connection->has_unread = false;
    for (int reads = 0; take_frames(connection, done) && has_more; reads++) {
        if (reads == most_reads) {
            connection->has_unread = true;
            return;
        }
        ptrdiff_t count = receive(connection);
        if (count < 0) return;
        /* An embedded service works on a page of history only while it is being read. */
        has_more = (size_t)count == READ_SIZE ||
                   (connection->expects_page && connection->transport->sending_is_work);
        if (!count && !has_more) return;
    }
}
