/* The gf_outcome of a change, from the daemon's answer or for the lack of one. */
#ifndef CLIENT_OUTCOME_H
#define CLIENT_OUTCOME_H

#include "proto/wire/unpack.h"
#include <gameflow.h>

void outcome_from_result(const msgpack_object *result, gf_outcome *outcome);
void outcome_from_error(gf_result error, const char *message, gf_outcome *outcome);

#endif
