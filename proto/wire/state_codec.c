#include "proto/wire/state_codec.h"
#include "proto/base/limits.h"
#include "proto/wire/keys.h"

static bool unpack_channel(const msgpack_object *entry, struct channel_state *channel) {
    *channel = (struct channel_state){.state = object_text(object_get(entry, KEY_STATE)),
                                      .previous = object_text(object_get(entry, KEY_PREVIOUS)),
                                      .since_us = object_int(object_get(entry, KEY_SINCE_US))};
    return channel->state.len <= LIMIT_NAME && channel->previous.len <= LIMIT_NAME;
}

bool state_unpack(const msgpack_object *snapshot, struct state *state) {
    const msgpack_object *channels = object_get(snapshot, KEY_CHANNELS);
    state->seq = object_int(object_get(snapshot, KEY_SEQ));
    state->run = object_int(object_get(snapshot, KEY_RUN));
    state->time_us = object_int(object_get(snapshot, KEY_TIME_US));
    if (object_count(channels) < CHANNEL_COUNT || state->seq < 0 || state->seq == INT64_MAX) return false;
    for (size_t channel = 0; channel < CHANNEL_COUNT; channel++)
        if (!unpack_channel(object_at(channels, channel), &state->channels[channel])) return false;
    return true;
}
