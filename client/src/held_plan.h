/* Checks a plan that the game hands back. */
#ifndef CLIENT_HELD_PLAN_H
#define CLIENT_HELD_PLAN_H

#include "proto/base/fault.h"
#include "proto/wire/unpack.h"
#include <gameflow.h>

/* GF_ERR_ARGUMENT, with the reason, if the value is no plan or the options would have given another. Their
 * role must be a gf_role. */
gf_result held_plan_check(const msgpack_object *plan, const gf_construct_options *options,
                          struct fault *fault);

#endif
