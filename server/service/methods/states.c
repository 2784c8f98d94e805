/* What the channels hold, now or at any kept moment. */
#include "proto/wire/keys.h"
#include "server/service/methods/methods.h"
#include "server/service/methods/travel.h"
#include "server/service/sessions/past_configs.h"
#include "server/store/saves.h"
#include <stdlib.h>

#define MOST_SAMPLES 256

enum rpc_error method_get(struct call *call) {
    struct view view = snapshot_live_view(call->instance);
    snapshot_pack_channel(&view, object_channel(call->arguments), call->out);
    return RPC_OK;
}

enum rpc_error method_status(struct call *call) {
    struct destination then;
    enum rpc_error error = travel(call, &then);
    if (error) return error;
    if (then.view.state != &then.past && then.revision == call->configuration->revision) {
        snapshot_fill(call->configuration, call->instance, then.view.time_us, map_open(call->out));
        return RPC_OK;
    }
    const struct config *ruling = NULL;
    if (then.revision <= call->configuration->revision)
        error = past_config_await(call, then.revision, &ruling);
    if (error || call->session->job) return error;
    if (ruling) then.view.timing = &ruling->rules;
    snapshot_fill_at(&then.view, call->instance, then.revision, map_open(call->out));
    return RPC_OK;
}

enum rpc_error method_save(struct call *call) {
    struct destination then;
    enum rpc_error error = travel(call, &then);
    if (error) return error;
    struct view view = then.view;
    struct state spelled = *view.state;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        struct channel_state *own = &spelled.channels[channel];
        own->state = rules_spell(view.rules, own->state);
        own->previous = rules_spell(view.rules, own->previous);
    }
    buffer_clear(call->text);
    save_write(&spelled, view.time_us, call->text);
    if (call->text->failed) return REFUSE_NO_MEMORY(call);
    map_slice(map_open(call->out), KEY_SAVE, buffer_slice(call->text));
    return RPC_OK;
}

struct sampling {
    struct job job;
    size_t count, taken;
    int64_t times[MOST_SAMPLES];
    struct buffer out;
};

static int pack_sample(struct call *call, int64_t time_us, struct buffer *out) {
    struct state state;
    int pruned = travel_to_time(call, time_us, &state);
    if (pruned < 0) return -1;
    struct map sample = map_open(out);
    map_int(sample, KEY_SEQ, state.seq);
    pack_array(map_key(sample, KEY_STATES), CHANNEL_COUNT);
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        pack_optional(out, rules_spell(&call->config->rules, state.channels[channel].state));
    pack_array(map_key(sample, KEY_SINCE_US), CHANNEL_COUNT);
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) pack_int(out, state.channels[channel].since_us);
    if (pruned) map_bool(sample, KEY_PRUNED, true);
    return 0;
}

static enum rpc_error sample_slice(struct job *job, struct call *call, bool *done) {
    struct sampling *sampling = (struct sampling *)job;
    while (sampling->taken < sampling->count && !call_is_spent(call))
        if (pack_sample(call, sampling->times[sampling->taken++], &sampling->out))
            return call_storage_error(call);
    *done = sampling->taken == sampling->count;
    if (*done) call_answer_with(call, &sampling->out);
    return RPC_OK;
}

static void free_sampling(struct job *job) {
    buffer_free(&((struct sampling *)job)->out);
    free(job);
}

enum rpc_error method_samples(struct call *call) {
    size_t count = object_count(call->arguments);
    if (count > MOST_SAMPLES)
        return REFUSE(call, RPC_LIMIT, "The limit is %d times in one request. Send several.", MOST_SAMPLES);
    for (size_t i = 0; i < count; i++)
        if (call_check(call, "Each time", WIRE_INT, object_at(call->arguments, i))) return RPC_BAD_REQUEST;
    struct sampling *sampling = malloc(sizeof *sampling);
    if (!sampling) return REFUSE_NO_MEMORY(call);
    *sampling = (struct sampling){.job = {.step = sample_slice, .free = free_sampling}, .count = count};
    for (size_t i = 0; i < count; i++) sampling->times[i] = object_int(object_at(call->arguments, i));
    pack_array(map_key(map_open(&sampling->out), KEY_SAMPLES), count);
    call->session->job = &sampling->job;
    return RPC_OK;
}
