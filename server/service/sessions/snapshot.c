#include "server/service/sessions/snapshot.h"

#include "proto/wire/keys.h"
#include "server/service/core/config_pack.h"

void snapshot_pack_channel(const struct rules *rules, const struct state *state, int index,
                           struct buffer *out) {
    const struct channel_state *channel = &state->channels[index];
    struct map entry = map_open(out);
    map_text(entry, KEY_CHANNEL, channel_words[index]);
    map_slice(entry, KEY_ROOT, name_slice(&rules->roots[index]));
    map_optional(entry, KEY_STATE, rules_spell(rules, channel->state));
    map_optional(entry, KEY_PREVIOUS, rules_spell(rules, channel->previous));
    if (channel->since_us)
        map_int(entry, KEY_SINCE_US, channel->since_us);
    else
        pack_nil(map_key(entry, KEY_SINCE_US));
}

void snapshot_fill_at(const struct rules *rules, const struct instance *instance, const struct state *state,
                      int64_t revision, struct map snapshot) {
    map_slice(snapshot, KEY_INSTANCE, name_slice(&instance->name));
    map_int(snapshot, KEY_RUN, state->run);
    map_int(snapshot, KEY_SEQ, state->seq);
    map_int(snapshot, KEY_TIME_US, state->time_us);
    map_int(snapshot, KEY_CONFIG_REVISION, revision);
    pack_array(map_key(snapshot, KEY_CHANNELS), CHANNEL_COUNT);
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        snapshot_pack_channel(rules, state, channel, snapshot.out);
}

void snapshot_fill(const struct configuration *configuration, const struct instance *instance,
                   struct map snapshot) {
    snapshot_fill_at(&configuration->config->rules, instance, &instance->timeline->head,
                     configuration->revision, snapshot);
    if (configuration->failure_line.len)
        map_slice(snapshot, KEY_CONFIG_ERROR, buffer_slice(&configuration->failure_line));
}

void snapshot_pack_for_subscriber(const struct configuration *configuration, const struct instance *instance,
                                  struct buffer *out) {
    struct map snapshot = map_open(out);
    snapshot_fill(configuration, instance, snapshot);
    map_packed(snapshot, KEY_REDIRECTS, &configuration->redirects);
}

void snapshot_offer(struct call *call, struct map result) {
    if (object_bool(OPTION(call, snapshot)))
        snapshot_fill(call->configuration, call->instance, map_open(map_key(result, KEY_SNAPSHOT)));
}
