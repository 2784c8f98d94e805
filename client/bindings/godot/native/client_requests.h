/* The client's methods that ask the service. Each returns a reply: {error, message, result}. */
#ifndef GODOT_CLIENT_REQUESTS_H
#define GODOT_CLIENT_REQUESTS_H

#include "client/bindings/godot/native/class.h"

extern const struct method client_requests[];

/* The reply for a call on `flow` that has no result. `flow` is NULL if it is not open. */
variant client_reply(const gf_client *flow, gf_result error);

#endif
