/* Reads changes from a request. They borrow from the call. */
#ifndef SERVICE_CHANGE_READER_H
#define SERVICE_CHANGE_READER_H

#include "proto/wire/pack.h"
#include "server/service/sessions/call.h"

/* From the arguments and options of a set, a revert or a back. */
enum rpc_error change_read_call(struct call *call, enum operation op, struct change *change);

/* From the steps of a batch, each a pair or a map, into the call's scratch. */
enum rpc_error change_read_steps(struct call *call, const msgpack_object *steps, struct flow_command *batch);

/* Adds and logs a warning for the first change whose short tag looks meant as a full one. */
void change_warn_of_other_root(struct call *call, const struct change *changes, size_t count,
                               struct map outcome);

#endif
