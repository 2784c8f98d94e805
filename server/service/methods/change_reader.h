/* Reads one change from a request. It borrows from the call. */
#ifndef SERVICE_CHANGE_READER_H
#define SERVICE_CHANGE_READER_H

#include "server/service/sessions/call.h"

/* From the arguments and options of a set, a revert or a back. */
enum rpc_error change_read_call(struct call *call, enum operation op, struct change *change);

/* From a step of a batch: a pair, or a map. */
enum rpc_error change_read_step(struct call *call, const msgpack_object *steps, size_t index,
                                struct change *change);

#endif
