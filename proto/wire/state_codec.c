#include "proto/wire/state_codec.h"
#include "proto/wire/keys.h"

static bool unpack_channel(const msgpack_object *entry, struct blobs *blobs, struct channel_state *channel) {
    *channel = (struct channel_state){.state = object_text(object_get(entry, KEY_STATE)),
                                      .previous = object_text(object_get(entry, KEY_PREVIOUS)),
                                      .since_us = object_int(object_get(entry, KEY_SINCE_US))};
    if (!event_time_fits(channel->since_us)) return false;
    if (channel->state.len > LIMIT_NAME || channel->previous.len > LIMIT_NAME) return false;
    if (data_unpack(object_get(entry, KEY_DATA), blobs, &channel->data)) return false;
    if (data_unpack(object_get(entry, KEY_PREVIOUS_DATA), blobs, &channel->previous_data)) return false;
    return stack_unpack_keys(entry, blobs, &channel->stack);
}

static bool unpack_clock(const msgpack_object *entry, int64_t now_us, struct state *state, int channel) {
    const msgpack_object *given = object_get(entry, KEY_ELAPSED_US);
    int64_t elapsed_us;
    if (!elapsed_unpack(given, &elapsed_us)) return false;
    bool is_held = object_bool(object_get(entry, KEY_HELD));
    if (is_held) state->held |= 1U << channel;
    if (given || is_held)
        state_set_elapsed(state, channel, elapsed_us, now_us);
    else /* as from version 0.1.0 */
        state->channels[channel].clock_us = state->channels[channel].since_us;
    return true;
}

bool state_unpack(const msgpack_object *snapshot, struct blobs *blobs, struct state *state) {
    const msgpack_object *channels = object_get(snapshot, KEY_CHANNELS),
                         *now = object_get(snapshot, KEY_NOW_US);
    state->seq = object_int(object_get(snapshot, KEY_SEQ));
    state->run = object_int(object_get(snapshot, KEY_RUN));
    state->time_us = object_int(object_get(snapshot, KEY_TIME_US));
    state->held = 0;
    state->replayed = false;
    int64_t now_us = now ? object_int(now) : state->time_us;
    if (object_count(channels) < CHANNEL_COUNT || state->seq < 0 || state->seq == INT64_MAX) return false;
    if (!event_time_fits(now_us)) return false;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        const msgpack_object *entry = object_at(channels, (size_t)channel);
        if (!unpack_channel(entry, blobs, &state->channels[channel])) return false;
        if (!unpack_clock(entry, now_us, state, channel)) return false;
    }
    return !blobs->kept.failed;
}

void state_pack_details(struct map entry, const struct state *state, int channel, int64_t time_us) {
    const struct channel_state *own = &state->channels[channel];
    stack_pack_keys(entry, own->stack);
    data_pack(map_key(entry, KEY_DATA), own->data);
    if (own->previous_data.len) data_pack(map_key(entry, KEY_PREVIOUS_DATA), own->previous_data);
    if (own->state.len)
        map_int(entry, KEY_ELAPSED_US, state_elapsed(state, channel, time_us));
    else
        pack_nil(map_key(entry, KEY_ELAPSED_US));
    if (state->held >> channel & 1) map_bool(entry, KEY_HELD, true);
}
