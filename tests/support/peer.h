/* A test's end of the protocol: a session of a service in this process, with a clock that the test moves, or
 * a socket to a daemon. Every message that it reads is held to the protocol's table. */
#ifndef TESTS_PEER_H
#define TESTS_PEER_H

#include "server/service/service.h"
#include "tests/support/conformance.h"
#include "tests/support/values.h"

struct host {
    struct service *service;
    struct service_options options;
    struct moment now;
};

struct peer {
    struct host *host;
    struct session *session;
    struct stream *stream;
    int fd; /* the stream's, on POSIX */
    uint32_t last_id;
    struct buffer input, notes; /* notes: the notifications that `call` passed over */
    size_t input_at, next_note;
    struct exchange exchange;
};

/* `db` may be NULL for memory. */
struct host *host_start(const char *db);
struct host *host_start_with(struct service_options options);
/* Its peers must be closed. */
void host_restart(struct host *host);
void host_stop(struct host *host);
/* Moves both clocks on, and ends turns until no work is due. */
void host_pass(struct host *host, int64_t microseconds);

struct peer *peer_join(struct host *host, bool remote);
/* A socket path, or a TCP address. */
struct peer *peer_connect(const char *address);
void peer_close(struct peer *peer);

/* A peer on a new service in memory, with that YAML or the test game's folder applied. */
struct peer *peer_with_config(const char *yaml);
struct peer *peer_with_game(void);

/* Both return config_apply's result. */
doc apply_yaml(struct peer *peer, const char *yaml);
doc apply_folder(struct peer *peer, const char *folder);

void pack_call(struct buffer *out, uint32_t id, const char *method, const char *params);
/* To a service this ends no turn. False if the daemon hung up. */
bool send_bytes(struct peer *peer, slice bytes);
void send_call(struct peer *peer, const char *method, const char *params);
/* So many sets of the AI channel, to B and A in turn, answered and checked. */
void churn(struct peer *peer, size_t count);

/* All that comes until the other end closes, as from a web server. */
const char *peer_read_to_end(struct peer *peer);

/* The next frame; empty once the connection is closed, or a service has nothing more to say. It lasts until
 * the next. */
slice next_frame(struct peer *peer);
/* Reads all that a service has said so far, and ends no turn. */
void skip_output(struct peer *peer);
doc next_message(struct peer *peer);
/* The next reply, whole. Notifications before it are kept for next_note. */
doc next_reply(struct peer *peer);
doc next_note(struct peer *peer);

/* The result; the test fails on an error. */
doc call(struct peer *peer, const char *method, const char *params);

/* Returns the error's message. */
const char *check_error(struct peer *peer, const char *method, const char *params, enum rpc_error number,
                        const char *file, int line);
#define call_fails(peer, method, params, number) check_error(peer, method, params, number, __FILE__, __LINE__)

/* Reads the `closing` notification and the end of the connection, and returns the reason. */
const char *await_closing(struct peer *peer);

#endif
