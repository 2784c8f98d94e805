/* Worlds: named sets of construction overrides that live only as long as the connection that opened them. */
#ifndef SERVICE_WORLD_H
#define SERVICE_WORLD_H

#include "server/service/sessions/call.h"

struct world {
    struct name name, level;
    struct name overrides[TYPE_COUNT]; /* by name, as the configuration may change under them */
    struct session *opener;
    struct chain in_session, in_instance;
};

void worlds_end(struct session *session);

/* Each finds what a request names, or sets the error. */
enum rpc_error world_named(struct call *call, slice name, struct world **world);
enum rpc_error type_named(struct call *call, slice name, enum base_type *type);
enum rpc_error asset_named(struct call *call, slice name, enum base_type type, const struct asset **asset);
enum rpc_error refuse_unshelved(struct call *call, const struct shelf *shelf, const char *what, slice name);

#endif
