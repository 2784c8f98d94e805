/* Any method, by its name. */
#include "client/src/client.h"
#include "client/src/values/builder.h"

/* A method that is not here may write, as may one that is newer than the library. */
static const char *const reading_methods[] = {
    "status",    "get",          "can_change",    "can_revert", "can_batch", "allowed", "rules",
    "graph",     "check_states", "refusals",      "history",    "samples",   "runs",    "markers",
    "revisions", "config_get",   "config_status", "resolve",    "construct", "assets",  "worlds",
    "instances", "clients",      "statistics",    NULL};

/* The mirror and the subscriptions rest on the library's own use of these. */
static const char *const reserved_methods[] = {"hello", "subscribe", "unsubscribe", NULL};

static enum request_kind kind_of(const char *method) {
    if (strcmp(method, "backup") == 0) return REQUEST_LONG_WRITE;
    return word_index(reading_methods, slice_of(method)) < 0 ? REQUEST_WRITE : REQUEST_READ;
}

static gf_result begin_call(gf_client *client, const char *method, const gf_builder *params) {
    static const struct frame_limits limits = {SIZE_MAX / 2, SIZE_MAX / 2, LIMIT_DEPTH};
    if (!client) return GF_ERR_ARGUMENT;
    if (!method || !*method) return CLIENT_FAIL(client, GF_ERR_ARGUMENT, "A call needs a method's name.");
    if (word_index(reserved_methods, slice_of(method)) >= 0)
        return CLIENT_FAIL(client, GF_ERR_ARGUMENT,
                           "'%s' is the library's own to call. Use gf_open, gf_subscribe or gf_unsubscribe.",
                           method);
    slice packed;
    size_t count;
    gf_result result = builder_read(params, &packed, &count, &client->requests.error);
    if (result) return result;
    struct buffer *out = requests_begin(&client->requests, method, count);
    buffer_add_slice(out, packed);
    /* The daemon would close the connection for it. */
    if (!out->failed && frame_scan(&(struct frame_scanner){0}, buffer_slice(out), &limits) == FRAME_TOO_DEEP)
        return CLIENT_FAIL(client, GF_ERR_LIMIT, "The params are nested more than %d deep.", LIMIT_DEPTH - 2);
    return GF_OK;
}

gf_result gf_call(gf_client *client, const char *method, const gf_builder *params, gf_value **result) {
    if (result) *result = NULL;
    gf_result error = begin_call(client, method, params);
    return error ? error : client_ask(client, kind_of(method), result);
}

gf_result gf_call_async(gf_client *client, const char *method, const gf_builder *params, gf_reply_fn on_reply,
                        void *user) {
    gf_result error = begin_call(client, method, params);
    if (error) return error;
    return async_send(&client->async, kind_of(method),
                      (struct async_callback){.on_reply = on_reply, .user = user});
}
