#include "server/service/methods/named.h"

#include "proto/base/suggest.h"
#include "proto/os/path.h"
#include <inttypes.h>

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

enum rpc_error run_named(struct call *call, struct run *run) {
    const struct timeline *timeline = call->instance->timeline;
    int64_t number = OPTION(call, run) ? object_int(OPTION(call, run)) : timeline->head.run;
    int found = runs_find(call->store, timeline, number, run);
    if (found < 0) return call_storage_error(call);
    if (found) return RPC_OK;
    return REFUSE(call, RPC_NOT_FOUND, "There is no run %" PRId64 ". 'gameflow runs' lists them.", number);
}

enum rpc_error file_named(struct call *call, slice given, char path[LIMIT_PATH]) {
    if (call->session->remote || call->session->access != ACCESS_FULL)
        return REFUSE(call, RPC_FORBIDDEN,
                      "Only a local client with full access may name a file on the daemon's machine. From "
                      "here, use 'gameflow export'.");
    if (!path_is_absolute(given) || given.len >= LIMIT_PATH || slice_contains(given, (slice){"", 1}))
        return REFUSE(call, RPC_BAD_REQUEST,
                      "The path must be absolute and shorter than the limit of 4096 bytes.");
    memcpy(path, given.ptr, given.len);
    path[given.len] = '\0';
    if (!store_is_file(call->store, path)) return RPC_OK;
    return REFUSE(call, RPC_BAD_REQUEST, "%s is the database in use. Choose another name.", path);
}
