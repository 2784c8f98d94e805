/* What a message carries, read and held against where the message says that it starts and ends. */
#ifndef FLEET_CONTENT_H
#define FLEET_CONTENT_H

#include "tools/fleet/message.h"

struct content {
    const msgpack_object *run, *opening, *blocks, *markers, *refusals, *revisions, *changes, *configs;
    struct position start; /* of `opening`; only the event's part is set */
    int64_t first_seq;     /* of what was kept of the run */
    int64_t started_us;
    int64_t dropped; /* the number of a refusal that went over the limit before it was sent, or 0 */
    msgpack_zone *zone;
    msgpack_object root;
};

/* It borrows the bytes. Either way, free it. */
bool content_read(struct content *content, slice bytes, const struct message *message);
void content_free(struct content *content);

/* Whether the message cannot be of the past that led to that position. */
bool content_contradicts(const struct content *content, const struct message *message,
                         const struct position *known);

#endif
