#include "server/service/sessions/filter.h"

enum rpc_error filter_read(struct call *call, struct filter *filter) {
    *filter = (struct filter){0};
    if (call_channels(call, &filter->channels)) return RPC_BAD_REQUEST;
    if (OPTION(call, channel)) filter->channels |= 1U << (unsigned)object_channel(OPTION(call, channel));
    if (!filter->channels) filter->channels = ALL_CHANNELS;
    if (!OPTION(call, under)) return RPC_OK;
    const char *problem = tag_normalize(object_text(OPTION(call, under)), &filter->under);
    return problem ? REFUSE(call, RPC_BAD_REQUEST, "'under' must be a tag, but it %s.", problem) : RPC_OK;
}

bool filter_matches(const struct filter *filter, const struct rules *rules, const struct event *event) {
    slice under = name_slice(&filter->under), root = name_slice(&rules->roots[event->channel]);
    if (event_matches(event, filter->channels, under)) return true;
    struct event shortened = {
        .channel = event->channel, .from = tag_short(event->from, root), .to = tag_short(event->to, root)};
    return event_matches(&shortened, filter->channels, under);
}

void filter_renamed(const struct filter *filter, const struct rules *rules, slice renamed[CHANNEL_COUNT]) {
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        struct name full;
        renamed[channel] = NO_SLICE;
        if (!(filter->channels >> channel & 1)) continue;
        if (tag_expand(name_slice(&filter->under), rules->roots, channel, &full)) continue;
        const struct known_tag *known = rules_find(rules, name_slice(&full));
        if (known && known->redirect) renamed[channel] = known->redirect->name;
    }
}

bool filter_matches_either(const struct filter *filter, const struct rules *rules,
                           const slice renamed[CHANNEL_COUNT], const struct event *event) {
    return filter_matches(filter, rules, event) || tag_is_under(event->to, renamed[event->channel]) ||
           tag_is_under(event->from, renamed[event->channel]);
}
