/* Which events a subscription or a page of history wants. */
#ifndef SERVICE_FILTER_H
#define SERVICE_FILTER_H

#include "server/service/sessions/call.h"

struct filter {
    unsigned channels; /* a bit mask */
    struct name under; /* full, or short for that branch in each channel; may be empty */
};

/* From the options `channel`, `channels` and `under`. */
enum rpc_error filter_read(struct call *call, struct filter *filter);

bool filter_matches(const struct filter *filter, const struct rules *rules, const struct event *event);

static inline bool filter_is_open(const struct filter *filter) {
    return filter->channels == ALL_CHANNELS && !filter->under.len;
}

/* What the rules rename `under` to in each channel, or nothing. */
void filter_renamed(const struct filter *filter, const struct rules *rules, slice renamed[CHANNEL_COUNT]);

/* Whether the event matches the filter, or its new name from filter_renamed. */
bool filter_matches_either(const struct filter *filter, const struct rules *rules,
                           const slice renamed[CHANNEL_COUNT], const struct event *event);

#endif
