/* The client's copy of the eight channels. */
#ifndef CLIENT_MIRROR_H
#define CLIENT_MIRROR_H

#include "proto/base/name.h"
#include "proto/event.h"

struct mirror {
    bool filled;
    int64_t seq, run, time_us, config_revision;
    struct name instance;
    struct mirrored {
        struct name root, state, previous;
        int64_t since_us;
    } channels[CHANNEL_COUNT];
};

void mirror_init(struct mirror *mirror);

/* Takes a snapshot that is not older than the mirror, or with `replace` any. */
void mirror_load(struct mirror *mirror, const msgpack_object *snapshot, bool replace);

/* Takes the event if it is the next. */
void mirror_advance(struct mirror *mirror, const struct event *event);

/* Whether a full tag of the channel is under a short or full branch. */
bool mirror_is_under(const struct mirror *mirror, int channel, slice tag, slice branch);

#endif
