/* The refusals that an instance remembers. */
#include "proto/wire/keys.h"
#include "server/service/methods/methods.h"

enum rpc_error method_refusals(struct call *call) {
    const struct instance *instance = call->instance;
    int64_t after = object_int(OPTION(call, after));
    if (after < instance->refusals.count - LIMIT_REFUSALS) after = instance->refusals.count - LIMIT_REFUSALS;
    struct map result = map_open(call->out);
    map_int(result, KEY_TOTAL, instance->refusals.count);
    struct items refusals = items_open(map_key(result, KEY_REFUSALS));
    for (; after < instance->refusals.count; after++) {
        slice refusal = refusals_get(&instance->refusals, after);
        if (refusal.len) buffer_add_slice(items_next(&refusals), refusal);
    }
    return RPC_OK;
}
