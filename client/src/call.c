/* Any method, by its name. */
#include "client/src/client.h"
#include "client/src/values/builder.h"
#include "proto/wire/protocol.h"

/* The mirror and the subscriptions rest on the library's own use of these. */
static const char *const reserved_methods[] = {METHOD_HELLO, METHOD_SUBSCRIBE, METHOD_SUBSCRIPTION_CHANGE,
                                               METHOD_UNSUBSCRIBE, NULL};

static enum request_kind kind_of(const char *name) {
    const struct wire_method *method = wire_find(wire_methods, slice_of(name));
    if (!method) return REQUEST_WRITE; /* it may be newer than the library */
    if (method->traits & WIRE_LONG) return REQUEST_LONG_WRITE;
    if (method->traits & WIRE_WRITES) return REQUEST_WRITE;
    return REQUEST_READ;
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
