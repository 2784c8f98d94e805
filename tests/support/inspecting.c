#include "tests/support/inspecting.h"

static const char *host, *secret;

struct process *inspector_start(const char *command) {
    struct process *inspector = process_start(command);
    const char *url = strstr(process_await(inspector, "Ctrl-C"), "http://") + strlen("http://");
    size_t host_length = strcspn(url, "/");
    host = text("%.*s", (int)host_length, url);
    secret = text("%.*s", (int)(strcspn(url, "\r\n") - host_length), url + host_length);
    return inspector;
}

struct peer *inspector_send(const char *verb, const char *question) {
    struct peer *peer = peer_connect(text("tcp://%s", host));
    send_bytes(peer,
               slice_of(text("%s %sapi/%s HTTP/1.0\r\nHost: %s\r\n\r\n", verb, secret, question, host)));
    return peer;
}

struct http_reply inspector_receive(struct peer *peer, long status) {
    const char *reply = peer_read_to_end(peer);
    assert_contains(reply, text(" %ld ", status));
    assert_int_equal(strtol(reply + strlen("HTTP/1.0 "), NULL, 10), status);
    size_t head_length = (size_t)(strstr(reply, "\r\n\r\n") - reply) + 4;
    slice body = slice_from(buffer_slice(&peer->input), head_length);
    char *copy = scratch_memory(body.len + 1);
    memcpy(copy, body.ptr, body.len);
    copy[body.len] = '\0';
    peer_close(peer);
    return (struct http_reply){text("%.*s", (int)head_length, reply), {copy, body.len}};
}

const char *inspector_fetch(const char *verb, const char *question, long status) {
    return inspector_receive(inspector_send(verb, question), status).body.ptr;
}
