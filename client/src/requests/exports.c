#include "client/src/requests/exports.h"

#include "client/src/values/value.h"
#include "proto/os/path.h"
#include "proto/os/whole_file.h"
#include "proto/wire/keys.h"
#include <stdlib.h>

/* Each request that it begins is sent by the caller, who waits for the reply or does not. */
struct export_call {
    struct requests *requests;
    bool is_remote, is_done;
    gf_value *answer;       /* to `export`, once it has come */
    struct whole_file file; /* over TCP */
    int64_t unread;
    gf_reply_fn on_done;
    void *user;
};

static void free_call(struct export_call *call) {
    if (!call) return;
    whole_file_discard(&call->file);
    gf_value_free(call->answer);
    free(call);
}

static gf_result begin_export(struct export_call *call, const char *path, const gf_export_options *given) {
    struct requests *requests = call->requests;
    if (call->is_remote && whole_file_begin(&call->file, path, given->overwrite, &requests->error))
        return GF_ERR_BAD_REQUEST;
    struct map options = requests_begin_options(requests, METHOD_EXPORT);
    if (given->run) map_int(options, KEY_RUN, given->run);
    if (call->is_remote) return GF_OK;
    map_text(options, KEY_PATH, path);
    map_bool(options, KEY_OVERWRITE, given->overwrite);
    return GF_OK;
}

/* The path is made absolute at once: the service has another working directory, and the game may change its
 * own. */
static gf_result begin_anchored(struct export_call *call, const char *path, const gf_export_options *given) {
    struct requests *requests = call->requests;
    struct buffer absolute = {0};
    os_error error = path_add_absolute(&absolute, path);
    const char *text = buffer_text(&absolute);
    gf_result result;
    if (error)
        result = REQUESTS_FAIL(requests, GF_ERR_BAD_REQUEST,
                               "Cannot find the working directory: %s. Give an absolute path.",
                               os_error_text(error));
    else if (absolute.failed)
        result = REQUESTS_FAIL(requests, GF_ERR_MEMORY, "Out of memory.");
    else
        result = begin_export(call, text, given);
    buffer_free(&absolute);
    return result;
}

/* `*call` is for the caller to free, also on failure. */
static gf_result begin(struct exports *exports, const char *path, const gf_export_options *given,
                       struct export_call **call) {
    struct requests *requests = exports->async->requests;
    *call = NULL;
    if (exports->later)
        return REQUESTS_FAIL(requests, GF_ERR_QUEUE_FULL,
                             "An export is under way. Call gf_poll until its callback has run.");
    gf_result error = requests_check_connection(requests);
    if (error) return error;
    *call = calloc(1, sizeof **call);
    if (!*call) return REQUESTS_FAIL(requests, GF_ERR_MEMORY, "Out of memory.");
    (*call)->requests = requests;
    (*call)->is_remote = requests->connection->transport->is_remote;
    return begin_anchored(*call, path, given);
}

static gf_result take_answer(struct export_call *call, const msgpack_object *result) {
    call->answer = (gf_value *)object_copy(result);
    if (!call->answer) return REQUESTS_FAIL(call->requests, GF_ERR_MEMORY, "Out of memory.");
    call->unread = object_int(object_get(result, KEY_BYTES));
    call->is_done = !call->is_remote;
    return GF_OK;
}

static gf_result take_piece(struct export_call *call, const msgpack_object *result) {
    struct fault *fault = &call->requests->error;
    slice piece = object_text(object_get(result, KEY_CONTENT));
    if (!piece.len || (int64_t)piece.len > call->unread)
        return REQUESTS_FAIL(call->requests, GF_ERR_OTHER,
                             "The daemon's recording is not of the size that it gave. Try again.");
    if (whole_file_add(&call->file, piece, fault)) return GF_ERR_STORAGE;
    call->unread -= (int64_t)piece.len;
    call->is_done = call->unread == 0;
    if (call->is_done && whole_file_publish(&call->file, fault)) return GF_ERR_STORAGE;
    return GF_OK;
}

/* Unless the call is done or has failed, it has then begun its next request. */
static gf_result take_reply(struct export_call *call, gf_result error, const msgpack_object *result) {
    if (error == GF_ERR_UNKNOWN_METHOD)
        return REQUESTS_FAIL(call->requests, error,
                             "This daemon is too old to write a recording. Upgrade it, or use 'gameflow "
                             "export'.");
    if (error == GF_ERR_OUTCOME_UNKNOWN && call->is_remote)
        return REQUESTS_FAIL(call->requests, GF_ERR_DISCONNECTED,
                             "The daemon's answer was lost, and no recording was written. Try again.");
    if (!error) error = call->answer ? take_piece(call, result) : take_answer(call, result);
    if (!error && !call->is_done) requests_begin(call->requests, METHOD_EXPORT_READ, 0);
    return error;
}

gf_result exports_run(struct exports *exports, const char *path, const gf_export_options *options) {
    struct export_call *call;
    gf_result error = begin(exports, path, options, &call);
    while (!error && !call->is_done) {
        const msgpack_object *result;
        error = requests_run(call->requests, call->answer ? REQUEST_READ : REQUEST_LONG_WRITE, &result);
        error = take_reply(call, error, result);
    }
    free_call(call);
    return error;
}

static void on_reply(gf_result error, const gf_value *result, const char *message, void *context);

static gf_result send_begun(struct exports *exports, enum request_kind kind) {
    return async_send(exports->async, kind, (struct async_callback){.on_reply = on_reply, .user = exports});
}

static void on_reply(gf_result error, const gf_value *result, const char *message, void *context) {
    struct exports *exports = context;
    struct export_call *call = exports->later;
    if (error) fault_format(&call->requests->error, "%s", message);
    error = take_reply(call, error, (const msgpack_object *)result);
    if (!error && !call->is_done) {
        error = send_begun(exports, REQUEST_READ);
        if (!error) return;
    }
    exports->later = NULL;
    whole_file_discard(&call->file);
    struct fault fault = call->requests->error; /* the callback's own calls may fail too */
    if (call->on_done && error) call->on_done(error, NULL, fault.message, call->user);
    if (call->on_done && !error) call->on_done(GF_OK, call->answer, "", call->user);
    free_call(call);
}

gf_result exports_start(struct exports *exports, const char *path, const gf_export_options *options,
                        gf_reply_fn on_done, void *user) {
    struct export_call *call;
    gf_result error = begin(exports, path, options, &call);
    if (!error) error = send_begun(exports, REQUEST_LONG_WRITE);
    if (error) {
        free_call(call);
        return error;
    }
    call->on_done = on_done;
    call->user = user;
    exports->later = call;
    return GF_OK;
}

void exports_free(struct exports *exports) {
    free_call(exports->later);
}
