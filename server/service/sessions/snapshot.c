#include "server/service/sessions/snapshot.h"

#include "proto/wire/keys.h"
#include "proto/wire/state_codec.h"
#include "server/service/core/config_pack.h"

static void pack_timer(const struct view *view, int channel, struct buffer *out) {
    const struct timeout *timeout = timeout_of(view->timing, view->state, channel);
    if (!timeout) {
        pack_nil(out);
        return;
    }
    int64_t remaining_us = timeout->after_us - state_elapsed(view->state, channel, view->time_us);
    struct map timer = map_open(out);
    map_slice(timer, KEY_GO, rules_landing(timeout->go)->name);
    map_int(timer, KEY_REMAINING_US, remaining_us > 0 ? remaining_us : 0);
}

struct view snapshot_live_view(const struct instance *instance) {
    const struct rules *rules = instance->context->rules;
    return (struct view){rules, &instance->timeline->head, instance_clock_time(instance), rules};
}

void snapshot_pack_channel(const struct view *view, int index, struct buffer *out) {
    const struct rules *rules = view->rules;
    const struct channel_state *channel = &view->state->channels[index];
    struct map entry = map_open(out);
    map_text(entry, KEY_CHANNEL, channel_words[index]);
    map_slice(entry, KEY_ROOT, name_slice(&rules->roots[index]));
    map_optional(entry, KEY_STATE, rules_spell(rules, channel->state));
    map_optional(entry, KEY_PREVIOUS, rules_spell(rules, channel->previous));
    if (channel->since_us)
        map_int(entry, KEY_SINCE_US, channel->since_us);
    else
        pack_nil(map_key(entry, KEY_SINCE_US));
    state_pack_details(entry, view->state, index, view->time_us);
    pack_timer(view, index, map_key(entry, KEY_TIMEOUT));
}

void snapshot_fill_at(const struct view *view, const struct instance *instance, int64_t revision,
                      struct map snapshot) {
    map_slice(snapshot, KEY_INSTANCE, name_slice(&instance->name));
    map_int(snapshot, KEY_RUN, view->state->run);
    map_int(snapshot, KEY_SEQ, view->state->seq);
    map_int(snapshot, KEY_TIME_US, view->state->time_us);
    map_int(snapshot, KEY_CONFIG_REVISION, revision);
    pack_array(map_key(snapshot, KEY_CHANNELS), CHANNEL_COUNT);
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        snapshot_pack_channel(view, channel, snapshot.out);
}

void snapshot_fill(const struct configuration *configuration, const struct instance *instance,
                   int64_t time_us, struct map snapshot) {
    struct view view = snapshot_live_view(instance);
    view.time_us = time_us;
    snapshot_fill_at(&view, instance, configuration->revision, snapshot);
    if (configuration->failure_line.len)
        map_slice(snapshot, KEY_CONFIG_ERROR, buffer_slice(&configuration->failure_line));
}

/* A mirror must know when the times were read, to go on from them. */
static void fill_for_mirror(const struct configuration *configuration, const struct instance *instance,
                            struct map snapshot) {
    int64_t now_us = instance_clock_time(instance);
    snapshot_fill(configuration, instance, now_us, snapshot);
    map_int(snapshot, KEY_NOW_US, now_us);
}

void snapshot_pack_for_subscriber(const struct configuration *configuration, const struct instance *instance,
                                  struct buffer *out) {
    struct map snapshot = map_open(out);
    fill_for_mirror(configuration, instance, snapshot);
    map_packed(snapshot, KEY_REDIRECTS, &configuration->redirects);
}

void snapshot_offer(struct call *call, struct map result) {
    if (object_bool(OPTION(call, snapshot)))
        fill_for_mirror(call->configuration, call->instance, map_open(map_key(result, KEY_SNAPSHOT)));
}
