#include "tests/support/peer.h"

#include "proto/os/folder.h"
#include "proto/os/stream.h"
#include "proto/wire/frame.h"
#include "server/service/core/config_pack.h"

#define PATIENCE_MS 30000

void host_stop(struct host *host) {
    service_close(host->service);
    host->service = NULL;
}

static void stop_host(void *host) {
    host_stop(host);
}

void host_restart(struct host *host) {
    struct fault fault;
    host_stop(host);
    if (service_open(&host->options, host->now, &host->service, &fault)) STOP("%s", fault.message);
}

struct host *host_start_with(struct service_options options) {
    struct host *host = scratch_memory(sizeof *host);
    *host = (struct host){.options = options, .now = {1800000000 * SECOND_US, 1000 * SECOND_US}};
    if (!options.store.path) host->options.store.path = ":memory:";
    defer(stop_host, host);
    host_restart(host);
    return host;
}

struct host *host_start(const char *db) {
    return host_start_with((struct service_options){.store.path = db});
}

void host_pass(struct host *host, int64_t microseconds) {
    host->now.wall_us += microseconds;
    host->now.steady_us += microseconds;
    do service_end_turn(host->service, host->now);
    while (service_deadline(host->service) <= host->now.steady_us);
}

void peer_close(struct peer *peer) {
    if (peer->session) session_close(peer->session);
    if (peer->stream) stream_free(peer->stream);
    buffer_free(&peer->input);
    buffer_free(&peer->notes);
    exchange_free(&peer->exchange);
    *peer = (struct peer){.fd = -1};
}

static void close_peer(void *peer) {
    peer_close(peer);
}

static struct peer *make_peer(void) {
    struct peer *peer = scratch_memory(sizeof *peer);
    peer->fd = -1;
    defer(close_peer, peer);
    return peer;
}

struct peer *peer_join(struct host *host, bool remote) {
    struct peer *peer = make_peer();
    peer->host = host;
    peer->exchange.wants_every_key = true;
    peer->session = session_open(host->service, "test", remote, peer, host->now);
    return peer;
}

struct peer *peer_connect(const char *address) {
    struct peer *peer = make_peer();
    struct address parsed;
    struct fault fault;
    peer->stream = stream_new();
    assert_non_null(peer->stream);
    if (address_parse(address, &parsed, &fault) || stream_aim(peer->stream, &parsed, &fault) < 0)
        STOP("%s", fault.message);
    if (stream_connect(peer->stream, 0) != STREAM_STARTED)
        STOP("cannot connect to %s: %s", address, os_error_text(stream_error(peer->stream)));
    peer->fd = (int)handle_to_native(stream_handle(peer->stream));
    return peer;
}

static bool send_all(struct stream *stream, slice bytes) {
    while (bytes.len) {
        ptrdiff_t count = stream_send(stream, bytes);
        if (count < 0) return false;
        if (!count && stream_wait(stream, true, PATIENCE_MS) == WAIT_TIMED_OUT) return false;
        bytes = slice_from(bytes, (size_t)count);
    }
    return true;
}

bool send_bytes(struct peer *peer, slice bytes) {
    exchange_sent(&peer->exchange, bytes);
    if (!peer->host) return send_all(peer->stream, bytes);
    session_receive(peer->session, bytes, peer->host->now);
    return true;
}

void pack_call(struct buffer *out, uint32_t id, const char *method, const char *params) {
    pack_request(out, id, method);
    pack_yaml(out, params);
}

static void send_and_free(struct peer *peer, struct buffer *request) {
    send_bytes(peer, buffer_slice(request));
    buffer_free(request);
}

void send_call(struct peer *peer, const char *method, const char *params) {
    struct buffer request = {0};
    pack_call(&request, ++peer->last_id, method, params);
    send_and_free(peer, &request);
}

static bool receive_more(struct peer *peer) {
    assert_true(buffer_reserve(&peer->input, 64 * KIB));
    ptrdiff_t count;
    while (!(count = stream_receive(peer->stream, peer->input.data + peer->input.len, 64 * KIB)))
        if (stream_wait(peer->stream, false, PATIENCE_MS) == WAIT_TIMED_OUT)
            STOP("the daemon has gone silent");
    if (count > 0) peer->input.len += (size_t)count;
    return count > 0;
}

const char *peer_read_to_end(struct peer *peer) {
    while (receive_more(peer)) continue;
    return text("%s", buffer_text(&peer->input));
}

static bool read_more(struct peer *peer) {
    buffer_consume(&peer->input, peer->input_at);
    peer->input_at = 0;
    if (peer->host) {
        if (!session_output(peer->session).len) host_pass(peer->host, 0);
        slice output = session_output(peer->session);
        buffer_add_slice(&peer->input, output);
        session_sent(peer->session, output.len);
        return output.len > 0;
    }
    return receive_more(peer);
}

slice next_frame(struct peer *peer) {
    static const struct frame_limits limits = {LIMIT_UNSENT_OUTPUT, LIMIT_UNSENT_OUTPUT, FRAME_MAX_DEPTH};
    struct frame_scanner scanner = {0};
    enum frame_status status;
    while ((status = frame_scan(&scanner, slice_from(buffer_slice(&peer->input), peer->input_at), &limits)) ==
           FRAME_PARTIAL)
        if (!read_more(peer)) return NO_SLICE;
    assert_int_equal(status, FRAME_COMPLETE);
    slice frame = {peer->input.data + peer->input_at, scanner.offset};
    peer->input_at += frame.len;
    struct fault fault;
    if (exchange_received(&peer->exchange, frame, &fault))
        STOP("%s. Mend the service, or proto/wire/protocol.c.", fault.message);
    return frame;
}

void skip_output(struct peer *peer) {
    while (peer->input_at < peer->input.len || session_output(peer->session).len) next_frame(peer);
}

doc next_message(struct peer *peer) {
    slice frame = next_frame(peer);
    return frame.len ? decode(frame) : NULL;
}

doc next_reply(struct peer *peer) {
    doc message;
    while (int_at(message = next_message(peer), "0") == MESSAGE_NOTIFICATION)
        buffer_add(&peer->notes, &message, sizeof(void *));
    return message;
}

doc next_note(struct peer *peer) {
    return peer->next_note < BUFFER_COUNT(&peer->notes, void *)
               ? BUFFER_ITEMS(&peer->notes, void *)[peer->next_note++]
               : next_message(peer);
}

static doc result_of(struct peer *peer, const char *method) {
    doc reply = next_reply(peer);
    if (!reply || !object_is_nil(at(reply, "2"))) STOP("%s gave %s", method, json(reply));
    assert_int_equal(int_at(reply, "1"), peer->last_id);
    return at(reply, "3");
}

doc call(struct peer *peer, const char *method, const char *params) {
    send_call(peer, method, params);
    return result_of(peer, method);
}

const char *check_error(struct peer *peer, const char *method, const char *params, enum rpc_error number,
                        const char *file, int line) {
    send_call(peer, method, params);
    doc reply = next_reply(peer);
    check_matches(at(reply, "2.0"), text("%d", (int)number), file, line);
    return text_at(reply, "2.1");
}

void churn(struct peer *peer, size_t count) {
    struct buffer pair = {0}, burst = {0};
    pack_call(&pair, 0, "set", "[AI, B]");
    pack_call(&pair, 0, "set", "[AI, A]");
    for (size_t size; count; count -= size, burst.len = 0) {
        size = count < 1000 ? count : 1000;
        for (size_t i = 0; i < size; i += 2)
            buffer_add(&burst, pair.data, i + 1 < size ? pair.len : pair.len / 2);
        send_bytes(peer, buffer_slice(&burst));
        for (size_t i = 0; i < size; i++) {
            slice reply = next_frame(peer);
            if (!slice_contains(reply, slice_of("success")))
                STOP("a set failed: %s", reply.len ? json(decode(reply)) : "no reply");
        }
    }
    buffer_free(&pair);
    buffer_free(&burst);
}

static doc apply_files(struct peer *peer, struct config_files *files) {
    struct buffer request = {0};
    pack_request(&request, ++peer->last_id, "config_apply");
    pack_array(&request, 1);
    config_files_pack(files, &request);
    config_files_free(files);
    send_and_free(peer, &request);
    return result_of(peer, "config_apply");
}

doc apply_yaml(struct peer *peer, const char *yaml) {
    struct config_files files = {0};
    assert_true(config_files_add(&files, slice_of("flow.yaml"), slice_of(yaml), &(struct diagnostics){0}));
    return apply_files(peer, &files);
}

doc apply_folder(struct peer *peer, const char *folder) {
    struct config_files files = {0};
    assert_true(config_read_folder(folder_walk, folder, &files, &(struct diagnostics){0}, NULL));
    return apply_files(peer, &files);
}

struct peer *peer_with_config(const char *yaml) {
    struct peer *peer = peer_join(host_start(NULL), false);
    doc result = apply_yaml(peer, yaml);
    if (!object_bool(at(result, "ok"))) STOP("%s", json(result));
    return peer;
}

struct peer *peer_with_game(void) {
    struct peer *peer = peer_join(host_start(NULL), false);
    assert_matches(apply_folder(peer, GAME_CONFIG), "{ok: true}");
    return peer;
}

const char *await_closing(struct peer *peer) {
    doc note = next_note(peer);
    assert_matches(at(note, "1"), "closing");
    assert_null(next_message(peer));
    return text_at(note, "2.0");
}
