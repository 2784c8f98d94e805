/* A message of the stream: one stretch of one run. README.md has the format. */
#ifndef FLEET_MESSAGE_H
#define FLEET_MESSAGE_H

#include "proto/base/name.h"
#include "tools/fleet/parcel.h"
#include "tools/fleet/position.h"

#define MESSAGE_VERSION 1
#define HISTORY_DIGITS 32

/* Whose history it is. */
struct origin {
    struct name machine, instance;
    char history[HISTORY_DIGITS + 1];
    int64_t branch; /* counts the other pasts that were published under the same id */
};

struct message {
    struct origin origin;
    struct position from, to;
    slice content;        /* borrowed; empty if it is in the parcel */
    struct parcel parcel; /* if there is no content */
};

enum message_status { MESSAGE_SOUND, MESSAGE_MALFORMED, MESSAGE_TOO_NEW };

void message_pack(struct buffer *out, const struct message *message);
enum message_status message_unpack(slice bytes, struct message *message);

/* Decodes bytes from anywhere, which must be just one value. */
bool unpack_whole(slice bytes, msgpack_zone *zone, msgpack_object *object);

#endif
