/* What a server that has a process to itself sets in it. No library may call these. */
#ifndef PROTO_OS_SERVING_H
#define PROTO_OS_SERVING_H

#include <stddef.h>

/* Makes a closed peer, a file at its size limit and a terminal that bars background jobs harmless. */
void serving_prepare(void);

/* Raises the limit on open handles to `wanted`, or as near as it may. Returns it, or `wanted` if it is more.
 */
size_t serving_raise_handle_limit(size_t wanted);

enum serving_request { SERVING_STOP, SERVING_RELOAD };

/* Has the user's signals call this, on any thread and at any point, so it may do only what a signal handler
 * may. NULL lets them end the process again, and returns once no call is under way. */
void serving_take_requests(void (*on_request)(enum serving_request request));

#endif
