#include "client/bindings/godot/native/client_requests.h"

#include "client/bindings/godot/native/client.h"
#include "client/bindings/godot/native/values.h"

variant client_reply(const gf_client *flow, gf_result error) {
    if (flow) return values_of_reply(error, NULL, gf_last_error(flow));
    return values_of_reply(GF_ERR_DISCONNECTED, NULL,
                           "GameFlow is not open. If opening failed, an earlier error says why.");
}

static gf_client *flow_of(void *self) {
    return ((struct client *)self)->flow;
}

static void on_reply(gf_result error, const gf_value *result, const char *message, void *self) {
    variant_notify(&((struct client *)self)->listener, NOTICE_REPLY, values_of_reply(error, result, message));
}

static bool build_params(struct call *call, gf_builder *params) {
    bool is_sound = true;
    for (size_t i = 0, count = variant_count(call->arguments[1]); i < count && is_sound; i++) {
        variant param = variant_at(call->arguments[1], i);
        is_sound = values_build(call, params, &param);
        variant_free(&param);
    }
    return is_sound;
}

static variant send_request(void *self, const char *method, const gf_builder *params, bool blocks) {
    gf_client *flow = flow_of(self);
    if (!blocks) return client_reply(flow, gf_call_async(flow, method, params, on_reply, self));
    gf_value *result;
    gf_result error = gf_call(flow, method, params, &result);
    variant reply = values_of_reply(error, result, gf_last_error(flow));
    gf_value_free(result);
    return reply;
}

/* request(method, params, blocks). One that does not block, and has no error yet, gets its reply as a notice.
 * Those come in the order of the requests. */
static variant request(void *self, struct call *call) {
    if (!flow_of(self)) return client_reply(NULL, GF_ERR_DISCONNECTED);
    gf_builder *params = gf_builder_new();
    if (!params) return values_of_reply(GF_ERR_MEMORY, NULL, "Out of memory.");
    variant reply;
    if (build_params(call, params))
        reply = send_request(self, call_text(call, 0), params, variant_bool(call->arguments[2]));
    else
        reply = values_of_reply(GF_ERR_ARGUMENT, NULL,
                                "Only text, numbers and bools can be sent, under keys that are text. Send a "
                                "Vector2 as two numbers, and a node by its name.");
    gf_builder_free(params);
    return reply;
}

/* The rest are calls that the library does more for than to send them. */

/* set_will(channels, tags) */
static variant set_will(void *self, struct call *call) {
    gf_client *flow = flow_of(self);
    size_t count = variant_count(call->arguments[0]);
    gf_step *steps = call_memory(call, count * sizeof *steps);
    for (size_t i = 0; i < count; i++) {
        variant channel = variant_at(call->arguments[0], i), tag = variant_at(call->arguments[1], i);
        const char *name = call_text_of(call, &channel);
        if (!name || !gf_channel_find(name, &steps[i].channel)) steps[i].channel = GF_CHANNEL_COUNT;
        steps[i].tag = call_text_of(call, &tag);
        variant_free(&tag);
        variant_free(&channel);
    }
    return client_reply(flow, flow ? gf_set_will(flow, steps, count) : GF_OK);
}

static variant export_run(void *self, struct call *call) {
    gf_client *flow = flow_of(self);
    gf_export_options options = {.overwrite = variant_bool(call->arguments[1])};
    return client_reply(flow, flow ? gf_export_with(flow, call_text(call, 0), &options) : GF_OK);
}

static variant open_world(void *self, struct call *call) {
    gf_client *flow = flow_of(self);
    return client_reply(flow, flow ? gf_world_open(flow, call_text(call, 0), call_text(call, 1)) : GF_OK);
}

static variant override_in_world(void *self, struct call *call) {
    gf_client *flow = flow_of(self);
    const char *world = call_text(call, 0), *type = call_text(call, 1), *asset = call_text(call, 2);
    return client_reply(flow, flow ? gf_world_override(flow, world, type, asset) : GF_OK);
}

static variant close_world(void *self, struct call *call) {
    gf_client *flow = flow_of(self);
    return client_reply(flow, flow ? gf_world_close(flow, call_text(call, 0)) : GF_OK);
}

const struct method client_requests[] = {
    {"request", 3, TYPE(DICTIONARY), request},
    {"set_will", 2, TYPE(DICTIONARY), set_will},
    {"export_run", 2, TYPE(DICTIONARY), export_run},
    {"open_world", 2, TYPE(DICTIONARY), open_world},
    {"override_in_world", 3, TYPE(DICTIONARY), override_in_world},
    {"close_world", 1, TYPE(DICTIONARY), close_world},
    {0},
};
