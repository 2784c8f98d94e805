/* One request on its way through a method. */
#ifndef SERVICE_CALL_H
#define SERVICE_CALL_H

#include "proto/wire/protocol.h"
#include "proto/wire/unpack.h"
#include "server/service/core/configuration.h"
#include "server/service/sessions/job.h"
#include "server/service/sessions/session.h"

struct call {
    struct sessions *sessions;
    struct session *session;
    struct instance *instance; /* for a method that works on one */
    struct store *store;       /* to read */
    const struct configuration *configuration;
    const struct config *config; /* in force when the call began, or of the revision that it asks about */
    struct buffer *text;         /* scratch, for a message */
    struct change *changes;      /* scratch, for LIMIT_BATCH of them */
    struct blobs *blobs;         /* for data and stacks that last as long as the arguments */
    msgpack_zone *zone;          /* for memory that lasts as long as the arguments */
    slice frame;
    const struct method *method;
    const struct wire_method *signature;
    const msgpack_object *arguments;
    const msgpack_object *options[OPTION_COUNT]; /* NULL if absent or nil */
    struct buffer *out;                          /* for the result */
    size_t effort;                               /* a method adds what it spent beyond a plain request */
    size_t store_effort;                         /* the store's count when the call began */
    struct fault *error;
};

/* Effort is work, not time: a plain request is 1, and takes about half a microsecond. A job ends its slice
 * when it has spent this much. */
#define SLICE_EFFORT 2048

/* Whether the call has spent a slice, with what the store did for it. */
bool call_is_spent(const struct call *call);

/* Makes the buffer the call's result, without copying it. The buffer gets what the call had. */
void call_answer_with(struct call *call, struct buffer *result);

#define OPTION(call, word) ((call)->options[OPTION_##word])

/* Sets the error's message and gives its number, for `return REFUSE(...)`. */
#define REFUSE(call, number, ...) (fault_format((call)->error, __VA_ARGS__), number)
#define REFUSE_NO_MEMORY(call) REFUSE(call, RPC_LIMIT, "The daemon is out of memory.")

enum rpc_error call_storage_error(struct call *call);

/* The `source` option, or the client's name. */
slice call_source(const struct call *call);

/* The `channels` option as a mask, which is 0 without it. */
enum rpc_error call_channels(struct call *call, unsigned *channels);

/* The `limit` option of a paged method. */
enum rpc_error call_page_limit(struct call *call, size_t *limit);

/* An error that names `what`, unless the value is of that kind. It does not look into a list. */
enum rpc_error call_check(struct call *call, const char *what, enum wire_kind kind,
                          const msgpack_object *value);

/* Checks `params` against the method's row in proto/wire/protocol.c, and fills in the arguments and options.
 */
enum rpc_error call_bind(struct call *call, const msgpack_object *params);

enum method_trait {
    ON_INSTANCE = 1,    /* makes the connection's instance if need be */
    WRITES = 2,         /* forbidden to read-only access */
    CHANGES_STATES = 4, /* forbidden while another connection replays into the instance */
    /* Sees only what is stored, or has effects that a failed commit could not undo, so the turn's writes are
     * committed before it runs. */
    AFTER_COMMIT = 8,
    QUERY = 16,                /* a `can_` method: the same judgement, and no change */
    AFTER_COMMIT_IF_PAST = 32, /* as AFTER_COMMIT, if `at` or `at_time_us` is given */
    /* Its answer rests on the present states. One that is put off could not be taken back with them, so then
       they are committed first. */
    COMMIT_IF_PUT_OFF = 64,
    OF_REVISION = 128, /* the option `revision` chooses the call's configuration */
};

struct method {
    const char *name;
    enum rpc_error (*run)(struct call *call);
    unsigned traits;
};

/* Decodes a scanned frame. Whole floats up to 2^53 become integers, as JavaScript cannot tell them apart. */
bool request_unpack(slice frame, msgpack_zone *zone, msgpack_object *message);

#endif
