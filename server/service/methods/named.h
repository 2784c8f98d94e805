/* Each finds what a request names, or sets the error. */
#ifndef SERVICE_NAMED_H
#define SERVICE_NAMED_H

#include "server/service/sessions/call.h"
#include "server/service/sessions/world.h"
#include "server/store/runs.h"

enum rpc_error world_named(struct call *call, slice name, struct world **world);
enum rpc_error type_named(struct call *call, slice name, enum base_type *type);
enum rpc_error asset_named(struct call *call, slice name, enum base_type type, const struct asset **asset);
enum rpc_error refuse_unshelved(struct call *call, const struct shelf *shelf, const char *what, slice name);

/* By the option `run`, or the current one. */
enum rpc_error run_named(struct call *call, struct run *run);

/* Of a file to write, if the session may name one. */
enum rpc_error file_named(struct call *call, slice given, char path[LIMIT_PATH]);

#endif
