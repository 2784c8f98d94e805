/* Requests as MessagePack. Not installed and not exported: only the CLI uses it. */
#ifndef CLIENT_RAW_H
#define CLIENT_RAW_H

#include "client/src/client.h"
#include "client/src/open.h"
#include "client/src/values/game_event.h"
#include "client/src/values/value.h"

static inline gf_result client_open(struct transport *transport, const gf_options *given, bool no_mirror,
                                    gf_client **client, struct fault *fault) {
    gf_options options = *given;
    options.no_mirror = no_mirror;
    return client_open_on(transport, &options, client, fault);
}

static inline struct buffer *request_begin(gf_client *client, const char *method, size_t count) {
    return requests_begin(&client->requests, method, count);
}

static inline struct map request_with_options(gf_client *client, const char *method) {
    return requests_begin_options(&client->requests, method);
}

static inline gf_result request_run(gf_client *client, enum request_kind kind,
                                    const msgpack_object **result) {
    return requests_run(&client->requests, kind, result);
}

#endif
