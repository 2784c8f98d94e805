/* Requests as MessagePack. Not installed and not exported: only the library and the CLI use it. */
#ifndef CLIENT_RAW_H
#define CLIENT_RAW_H

#include "client/src/transport.h"
#include "proto/wire/pack.h"
#include "proto/wire/unpack.h"

/* Takes the transport over, also on failure. A `bare` client has no mirror, and makes no instance by opening.
 */
gf_result client_open(struct transport *transport, const gf_options *options, bool bare, gf_client **client,
                      struct fault *fault);

/* Hands the fault to the game if the options ask for it. Returns `result`. */
gf_result client_report_open(const gf_options *options, gf_result result, const struct fault *fault);

/* Begins a request. Pack `count` params into the buffer; an options map counts as one. */
struct buffer *request_begin(gf_client *client, const char *method, size_t count);

/* Begins a request that has options alone. */
struct map request_with_options(gf_client *client, const char *method);

enum request_kind {
    REQUEST_READ,
    REQUEST_WRITE,      /* a lost reply leaves its outcome unknown */
    REQUEST_LONG_WRITE, /* the same, with an hour to answer in */
};

/* Sends the request and waits. The result lasts until the next call on the client. */
gf_result request_run(gf_client *client, enum request_kind kind, const msgpack_object **result);

static inline slice config_file_text(const gf_config_file *file) {
    return file->size && file->text ? (slice){file->text, file->size} : slice_of(file->text);
}

/* A copy in one allocation, for free(). Each of its texts ends in NUL. NULL if memory ran out. */
msgpack_object *object_copy(const msgpack_object *object);

/* The same, of scanned bytes. */
msgpack_object *object_unpack_copy(slice bytes);

#endif
