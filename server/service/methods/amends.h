/* Reads a recorded event's `amends`, for `replay` and `import`. */
#ifndef SERVICE_AMENDS_H
#define SERVICE_AMENDS_H

#include "proto/wire/event_codec.h"

/* False if they are malformed. */
bool amends_read(const msgpack_object *event, struct amends *amends);

#endif
