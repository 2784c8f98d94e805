#include "server/service/methods/named.h"

#include "proto/base/suggest.h"

enum rpc_error world_named(struct call *call, slice name, struct world **world) {
    *world = world_find(call->session, name);
    if (*world) return RPC_OK;
    return REFUSE(call, RPC_NOT_FOUND,
                  "The instance '%s' has no open world '%.*s'. 'gameflow world' lists them.",
                  call->instance->name.text, SLICE_ARG(name));
}

enum rpc_error type_named(struct call *call, slice name, enum base_type *type) {
    int base = catalog_base_type(&call->config->catalog, name);
    *type = base < 0 ? TYPE_ACTOR : (enum base_type)base;
    if (base >= 0) return RPC_OK;
    return REFUSE(call, RPC_BAD_REQUEST, "There is no type '%.*s'. The built-in types are " TYPE_LIST ".",
                  SLICE_ARG(name));
}

enum rpc_error refuse_unshelved(struct call *call, const struct shelf *shelf, const char *what, slice name) {
    struct suggestion nearest = suggest_for(name);
    for (size_t i = 0; i < shelf->items.count && i < SUGGEST_AMONG; i++)
        suggest_consider(&nearest, *(const slice *)shelf->items.items[i]);
    call->effort += shelf->items.count / 4;
    return REFUSE(call, RPC_NOT_FOUND, "There is no %s '%.*s'.%s 'gameflow assets' lists them.", what,
                  SLICE_ARG(name), suggest_hint(&nearest));
}

enum rpc_error asset_named(struct call *call, slice name, enum base_type type, const struct asset **asset) {
    const struct shelf *assets = &call->config->catalog.assets;
    *asset = shelf_find(assets, name);
    if (!*asset) return refuse_unshelved(call, assets, "asset", name);
    if ((*asset)->base == type) return RPC_OK;
    return REFUSE(call, RPC_BAD_REQUEST, "'%s' is an asset of the type %s, not %s.", (*asset)->name.ptr,
                  type_words[(*asset)->base], type_words[type]);
}
