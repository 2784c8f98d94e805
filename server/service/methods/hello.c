/* Who a connection is, and what it may do. */
#include "proto/wire/keys.h"
#include "server/service/core/core.h"
#include "server/service/methods/methods.h"
#include "server/service/sessions/access.h"
#include "server/service/sessions/sessions.h"

/* Takes a time that depends on the guess's length alone. */
static bool is_token(slice guess, slice token) {
    if (!token.len) return false;
    volatile unsigned difference = guess.len != token.len;
    for (size_t i = 0; i < guess.len; i++)
        difference |= (unsigned char)(guess.ptr[i] ^ token.ptr[i % token.len]);
    return difference == 0;
}

static enum rpc_error authenticate(struct call *call, enum access *access) {
    const struct service_options *options = call->sessions->options;
    struct session *session = call->session;
    slice token = slice_trim(object_text(OPTION(call, token)));
    bool full = is_token(token, options->token), read = is_token(token, options->read_token);
    *access = session->access;
    if (read) *access = ACCESS_READ;
    if (full) *access = ACCESS_FULL;
    /* The Unix socket needs no token, so one meant for another daemon does no harm there. */
    if (full || read || !session->remote || (!OPTION(call, token) && session->access != ACCESS_NONE))
        return RPC_OK;
    session->failed_tokens++;
    return REFUSE(call, RPC_FORBIDDEN, "%s Give the daemon's token with --token-file or GAMEFLOW_TOKEN.",
                  token.len ? "The token is wrong." : "Over TCP a token is needed.");
}

enum rpc_error method_hello(struct call *call) {
    struct session *session = call->session;
    enum access access;
    enum rpc_error error = authenticate(call, &access);
    if (error) return error;
    if (OPTION(call, protocol) && object_int(OPTION(call, protocol)) != PROTOCOL_VERSION)
        return REFUSE(call, RPC_BAD_REQUEST,
                      "This daemon speaks protocol %d. Upgrade the older of the daemon and the client.",
                      PROTOCOL_VERSION);
    slice instance = object_text(OPTION(call, instance));
    if (OPTION(call, instance) && !instance.len)
        return REFUSE(call, RPC_BAD_REQUEST,
                      "An instance's name cannot be empty. Leave it out for 'default'.");
    if (OPTION(call, history) && !instance.len)
        return REFUSE(call, RPC_BAD_REQUEST, "'history' goes with 'instance'. Name the instance too.");
    session->access = access;
    chain_remove(&session->in_anonymous);
    if (OPTION(call, name)) name_set(&session->name, object_text(OPTION(call, name)));
    bool read_only = access_may_write(call) != RPC_OK;
    if (instance.len) {
        name_set(&session->instance_name, instance);
        session_leave_instance(session);
        session->is_visiting = OPTION(call, history) != NULL;
        name_set(&session->history, object_text(OPTION(call, history)));
    }
    if (OPTION(call, create)) session->must_exist = !object_bool(OPTION(call, create));
    bool may_be_absent = read_only || session->is_visiting;
    bool is_new = !may_be_absent &&
                  !instances_find(core_instances(call->sessions->core), access_instance_name(session));
    if (instance.len || read_only || OPTION(call, create)) error = access_attach(call);
    /* A reader may name an instance that does not exist yet; its queries will say so. */
    if (error && (!may_be_absent || session->must_exist)) return error;

    struct map result = map_open(call->out);
    map_int(result, KEY_PROTOCOL, PROTOCOL_VERSION);
    map_text(result, KEY_VERSION, GAMEFLOW_VERSION);
    map_slice(result, KEY_INSTANCE, access_instance_name(session));
    map_bool(result, KEY_READ_ONLY, read_only);
    map_bool(result, KEY_STAMPS, true);
    if (session->instance) map_optional(result, KEY_HISTORY, slice_of(session->instance->timeline->history));
    if (is_new) map_bool(result, KEY_NEW_INSTANCE, true);
    return RPC_OK;
}
