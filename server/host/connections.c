#include "server/host/connections.h"

#include "proto/os/peer.h"
#include <stdio.h>
#include <stdlib.h>

#define LOCAL_RESERVE 64
#define QUEUED_WRITE (16 * KIB)
#define FLOOD_BYTES (4 * KIB)
#define GATHER_BYTES (64 * KIB)
#define GATHER_US 1000
#define PEER_CHECK_MS 5000

struct connection {
    union {
        uv_handle_t handle;
        uv_stream_t stream;
        uv_pipe_t pipe;
        uv_tcp_t tcp;
    } socket;
    struct connections *connections;
    struct session *session; /* NULL once it is closing */
    struct chain in_all, in_awaiting_ack, in_gathering;
    bool remote, reading, writing;
    bool has_asked; /* since it was last flushed */
    bool deaf;      /* it can no longer be written to, but what it sent is still carried out */
};

struct queued_write {
    uv_write_t request;
    char bytes[];
};

static void flush(struct connection *connection);

os_handle connections_handle_of(const uv_handle_t *socket) {
    uv_os_fd_t native;
    if (uv_fileno(socket, &native) != 0) return (os_handle){0};
    return handle_from_native((intptr_t)native);
}

static void on_closed(uv_handle_t *handle) {
    free(handle->data);
}

static void end(struct connection *connection) {
    if (connection->session) session_close(connection->session);
    connection->session = NULL;
    connection->connections->count--;
    if (connection->remote) connection->connections->remote_count--;
    chain_remove(&connection->in_all);
    chain_remove(&connection->in_awaiting_ack);
    chain_remove(&connection->in_gathering);
    uv_close(&connection->socket.handle, on_closed);
}

static void on_allocate(uv_handle_t *handle, size_t suggested, uv_buf_t *into) {
    (void)suggested;
    struct connections *connections = ((struct connection *)handle->data)->connections;
    *into = uv_buf_init(connections->incoming, sizeof connections->incoming);
}

static void on_read(uv_stream_t *stream, ssize_t count, const uv_buf_t *bytes);

static void set_reading(struct connection *connection, bool reading) {
    if (connection->reading == reading) return;
    connection->reading = reading;
    if (!reading)
        uv_read_stop(&connection->socket.stream);
    else if (uv_read_start(&connection->socket.stream, on_allocate, on_read))
        session_end_input(connection->session);
}

/* The service spends only so much on a connection in one turn, and then wishes to pause. */
static void on_read(uv_stream_t *stream, ssize_t count, const uv_buf_t *bytes) {
    struct connection *connection = stream->data;
    if (count < 0) session_end_input(connection->session);
    if (count > 0) {
        struct moment now = clock_now();
        connection->has_asked = true;
        if (!connection->connections->read_at_us) connection->connections->read_at_us = now.steady_us;
        session_receive(connection->session, (slice){bytes->base, (size_t)count}, now);
    }
    if (session_wish(connection->session) != SESSION_READ) set_reading(connection, false);
}

static void on_written(uv_write_t *request, int status) {
    struct connection *connection = request->handle->data;
    free(request);
    connection->writing = false;
    if (status < 0) connection->deaf = true;
    if (connection->session) flush(connection);
}

/* libuv's queue has no bound, so it gets one small piece, only to tell us when the socket has room. */
static size_t queue_write(struct connection *connection, slice output) {
    size_t size = output.len < QUEUED_WRITE ? output.len : QUEUED_WRITE;
    struct queued_write *write = malloc(sizeof *write + size);
    if (write) {
        uv_buf_t piece = uv_buf_init(memcpy(write->bytes, output.ptr, size), (unsigned)size);
        connection->writing =
            uv_write(&write->request, &connection->socket.stream, &piece, 1, on_written) == 0;
        if (connection->writing) return size;
    }
    free(write);
    connection->deaf = true;
    session_end_input(connection->session);
    return 0;
}

static void on_peer_check(uv_timer_t *timer) {
    struct connections *connections = timer->data;
    CHAIN_EACH (link, &connections->awaiting_ack) {
        struct connection *connection = CHAIN_ITEM(link, struct connection, in_awaiting_ack);
        enum peer_health health = peer_check(connections_handle_of(&connection->socket.handle));
        if (health == PEER_DEAD)
            end(connection);
        else if (health == PEER_WELL)
            chain_remove(link);
    }
    if (chain_is_empty(&connections->awaiting_ack)) uv_timer_stop(timer);
}

static void watch_for_ack(struct connection *connection) {
    struct connections *connections = connection->connections;
    if (chain_is_empty(&connections->awaiting_ack))
        uv_timer_start(&connections->peer_check, on_peer_check, PEER_CHECK_MS, PEER_CHECK_MS);
    chain_add(&connections->awaiting_ack, &connection->in_awaiting_ack);
}

static void send_output(struct connection *connection, slice output) {
    size_t sent = 0;
    if (!connection->deaf) {
        uv_buf_t all = uv_buf_init((char *)output.ptr, (unsigned)output.len);
        int count = uv_try_write(&connection->socket.stream, &all, 1);
        connection->deaf = count < 0 && count != UV_EAGAIN;
        sent = count > 0 ? (size_t)count : 0;
        if (connection->remote) watch_for_ack(connection);
    }
    if (!connection->deaf && sent < output.len) sent += queue_write(connection, slice_from(output, sent));
    session_sent(connection->session, connection->deaf ? output.len : sent);
}

static void flush(struct connection *connection) {
    chain_remove(&connection->in_gathering);
    connection->has_asked = false;
    slice output = session_output(connection->session);
    if (output.len && !connection->writing) send_output(connection, output);
    enum session_wish wish = session_wish(connection->session);
    if (wish == SESSION_ABORT || (wish == SESSION_FINISH && !connection->writing))
        end(connection);
    else
        set_reading(connection, wish == SESSION_READ);
}

bool connections_flush(struct connections *connections, bool gather) {
    int64_t now_us = connections->read_at_us;
    if (chain_is_empty(&connections->gathering)) connections->gathering_since_us = now_us;
    bool may_gather = gather && now_us - connections->gathering_since_us < GATHER_US;
    bool has_flood = false;
    for (struct session *session; (session = service_next_ready(connections->service));) {
        struct connection *connection = session_owner(session);
        if (!connection) {
            inlet_flush(connections->inlet);
            continue;
        }
        size_t unsent = session_output(session).len;
        if (gather && now_us && !connection->has_asked && unsent >= FLOOD_BYTES) {
            chain_add(&connections->gathering, &connection->in_gathering);
            has_flood = true;
        } else {
            flush(connection);
        }
        if (unsent >= GATHER_BYTES) may_gather = false;
    }
    bool flood = !chain_is_empty(&connections->gathering);
    if (has_flood && !gather_holds_flood(&connections->gather)) flood = may_gather = false;
    if (!may_gather) gather_note_sent(&connections->gather, !gather);
    /* After the replies, so that the writers are at work meanwhile. */
    for (struct chain *link; !may_gather && (link = chain_take(&connections->gathering));)
        flush(CHAIN_ITEM(link, struct connection, in_gathering));
    return flood;
}

static void turn_away(struct connection *connection, const char *reason) {
    session_dismiss(connection->session, reason);
    if (!connection->writing) send_output(connection, session_output(connection->session));
    end(connection);
}

/* Those that have not authenticated go first, and remote ones never take the last places from local ones. */
static void enforce_limits(struct connection *newcomer) {
    struct connections *connections = newcomer->connections;
    size_t limit = connections->limit, reserve = limit / 4 < LOCAL_RESERVE ? limit / 4 : LOCAL_RESERVE;
    struct session *oldest;
    size_t anonymous = service_anonymous(connections->service, &oldest);
    if (connections->count <= limit && connections->remote_count <= limit - reserve &&
        anonymous <= limit / 4 + 1)
        return;
    char reason[160];
    snprintf(reason, sizeof reason,
             "The daemon is at its limit of %zu connections, a quarter of which may be waiting to "
             "authenticate. Try again later.",
             limit);
    turn_away(oldest ? session_owner(oldest) : newcomer, reason);
}

static void open_session(struct connection *connection) {
    os_handle handle = connections_handle_of(&connection->socket.handle);
    char peer[PEER_NAME_SIZE];
    if (connection->remote) {
        peer_name_remote(handle, peer);
        peer_tune(handle);
    } else {
        peer_name_local(handle, peer);
    }
    connection->session =
        session_open(connection->connections->service, peer, connection->remote, connection, clock_now());
}

/* NULL if memory ran out. */
static struct connection *add_connection(struct connections *connections, uv_loop_t *loop, bool remote) {
    struct connection *connection = calloc(1, sizeof *connection);
    if (!connection) return NULL;
    connection->connections = connections;
    connection->remote = remote;
    if (remote)
        uv_tcp_init(loop, &connection->socket.tcp);
    else
        uv_pipe_init(loop, &connection->socket.pipe, 0);
    connection->socket.handle.data = connection;
    connections->count++;
    if (remote) connections->remote_count++;
    chain_add(&connections->all, &connection->in_all);
    return connection;
}

static void begin(struct connection *connection, bool is_connected) {
    if (is_connected) open_session(connection);
    if (!connection->session) {
        end(connection);
        return;
    }
    set_reading(connection, true);
    enforce_limits(connection);
}

void connections_accept(uv_stream_t *listener, int status) {
    if (status < 0) return;
    struct connection *connection = add_connection(listener->data, listener->loop, listener->type == UV_TCP);
    if (!connection) abort(); /* libuv would never call again for a listener whose client was not accepted */
    begin(connection, uv_accept(listener, &connection->socket.stream) == 0);
}

void connections_adopt(struct connections *connections, uv_loop_t *loop, uv_file pipe) {
    struct connection *connection = add_connection(connections, loop, false);
    bool is_open = connection && uv_pipe_open(&connection->socket.pipe, pipe) == 0;
    if (connection) begin(connection, is_open);
    if (is_open) return;
    uv_fs_t request;
    uv_fs_close(NULL, &request, pipe, NULL);
    uv_fs_req_cleanup(&request);
}

void connections_init(struct connections *connections, uv_loop_t *loop, struct service *service,
                      size_t limit) {
    connections->limit = limit;
    connections->service = service;
    chain_init(&connections->all);
    chain_init(&connections->awaiting_ack);
    chain_init(&connections->gathering);
    uv_timer_init(loop, &connections->peer_check);
    connections->peer_check.data = connections;
}

void connections_close(struct connections *connections) {
    CHAIN_EACH (link, &connections->all) end(CHAIN_ITEM(link, struct connection, in_all));
    uv_close((uv_handle_t *)&connections->peer_check, NULL);
}
