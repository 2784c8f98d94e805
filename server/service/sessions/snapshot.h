/* An instance's states as the protocol has them. */
#ifndef SERVICE_SNAPSHOT_H
#define SERVICE_SNAPSHOT_H

#include "proto/wire/pack.h"
#include "server/service/sessions/call.h"

/* A state, the rules to show it under, and the time at which to read its times in state. */
struct view {
    const struct rules *rules;
    const struct state *state;
    int64_t time_us;
    const struct rules *timing; /* whose timeouts were running */
};

struct view snapshot_live_view(const struct instance *instance);

void snapshot_pack_channel(const struct view *view, int index, struct buffer *out);

/* Adds the keys of a snapshot of any moment, which that revision ruled. */
void snapshot_fill_at(const struct view *view, const struct instance *instance, int64_t revision,
                      struct map snapshot);

/* Adds the keys of the live snapshot, with its times in state as of that time. */
void snapshot_fill(const struct configuration *configuration, const struct instance *instance,
                   int64_t time_us, struct map snapshot);

/* Only a subscriber's snapshots carry the redirects, which may be many. */
void snapshot_pack_for_subscriber(const struct configuration *configuration, const struct instance *instance,
                                  struct buffer *out);

/* Adds the live snapshot to a result if the call asked for it. */
void snapshot_offer(struct call *call, struct map result);

#endif
