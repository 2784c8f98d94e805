/* The second floor: requests, each of which carries the function that its reply goes to. */
#ifndef CLIENT_REQUESTS_H
#define CLIENT_REQUESTS_H

#include "client/src/connection/connection.h"
#include "proto/base/chain.h"
#include "proto/wire/pack.h"

enum request_kind {
    REQUEST_READ,
    REQUEST_WRITE,      /* a lost reply leaves its outcome unknown */
    REQUEST_LONG_WRITE, /* the same, with an hour to answer in */
};

/* It lasts until the completion returns. */
struct reply {
    bool is_answer; /* false if the connection dropped or the request was given up */
    gf_result error;
    const char *message;          /* of the error, or "" */
    const msgpack_object *result; /* NULL with an error */
};

/* Runs once unless the request is cancelled, inside any call that reads. It may send, and must not block. */
typedef void (*completion_fn)(void *context, const struct reply *reply);

/* The sender owns the memory, which is zeroed at first and stays in place while the request waits. */
struct request {
    struct chain in_waiting;
    uint32_t id;
    completion_fn complete;
    void *context;
};

struct requests {
    struct connection *connection;
    int timeout_ms;
    struct fault error; /* of the latest call that failed */

    struct buffer begun; /* the request that is being packed */
    struct buffer data;  /* scratch, with room for any set's data */
    const char *begun_method;
    uint32_t last_id;
    struct chain waiting; /* in the order sent, which is the order of the replies */

    msgpack_object result;             /* of the latest blocking call */
    int64_t asked_us;                  /* the steady time at which that began */
    unsigned blocking_calls, timeouts; /* running counts */
};

#define REQUESTS_FAIL(requests, result, ...) (fault_format(&(requests)->error, __VA_ARGS__), result)

/* On a zeroed struct. False if memory ran out. Freeing runs no completion. */
bool requests_init(struct requests *requests, struct connection *connection, int timeout_ms);
void requests_free(struct requests *requests);

/* Pack `count` params into the buffer; an options map counts as one. `method` must last until it is sent. */
struct buffer *requests_begin(struct requests *requests, const char *method, size_t count);

/* Begins a request that has options alone. */
struct map requests_begin_options(struct requests *requests, const char *method);

/* Adds the request that was begun to the output. With a NULL `request` its reply is passed over. */
gf_result requests_queue(struct requests *requests, struct request *request, completion_fn complete,
                         void *context);

/* Sends the request that was begun, and waits. The result lasts until the connection is next read. */
gf_result requests_run(struct requests *requests, enum request_kind kind, const msgpack_object **result);

static inline bool request_is_waiting(const struct request *request) {
    return request->in_waiting.next != NULL;
}

/* Its reply will be passed over. */
static inline void request_cancel(struct request *request) {
    chain_remove(&request->in_waiting);
}

/* Completes a waiting request with no answer. */
void request_give_up(struct request *request, gf_result error, const char *message);

/* From the connection. */
void requests_take_reply(struct requests *requests, uint32_t id, const msgpack_object *error,
                         const msgpack_object *result);
void requests_take_drop(struct requests *requests);

/* Fails unless the connection is up. */
gf_result requests_check_connection(struct requests *requests);

int64_t requests_timeout_us(const struct requests *requests, enum request_kind kind);

/* Says that a write's reply was lost, and why. `why` may be the fault's own text. */
gf_result outcome_unknown(struct fault *fault, const char *why);

#endif
