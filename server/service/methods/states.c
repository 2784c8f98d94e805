/* What the channels hold, now or at any kept moment. */
#include "proto/wire/keys.h"
#include "server/service/methods/methods.h"
#include "server/service/sessions/snapshot.h"
#include "server/store/revisions.h"
#include "server/store/saves.h"
#include <inttypes.h>
#include <stdlib.h>

#define MOST_SAMPLES 256
#define TRAVEL_EFFORT 16

enum rpc_error method_get(struct call *call) {
    struct view view = snapshot_live_view(call->instance);
    snapshot_pack_channel(&view, object_channel(call->arguments), call->out);
    return RPC_OK;
}

/* `seq` is -1 if finding it failed. */
static int travel(struct call *call, int64_t seq, struct state *state) {
    call->effort += TRAVEL_EFFORT;
    if (seq >= 0) seq = instance_batch_end(call->instance, seq);
    if (seq < 0) return -1;
    return store_state_at(call->store, call->instance->timeline, seq, state);
}

static enum rpc_error find_state(struct call *call, struct state *state) {
    const struct timeline *timeline = call->instance->timeline;
    int64_t time_us = object_int(OPTION(call, at_time_us)), seq = object_int(OPTION(call, at));
    if (!OPTION(call, at))
        seq = store_seq_at_time(call->store, timeline, time_us);
    else if (seq > timeline->head.seq || seq < timeline->first_seq - 1)
        return REFUSE(call, RPC_NOT_FOUND,
                      "There is no seq %" PRId64 ": the kept history runs from %" PRId64 " to %" PRId64 ".",
                      seq, timeline->first_seq - 1, timeline->head.seq);
    if (travel(call, seq, state)) return call_storage_error(call);
    if (!OPTION(call, at) && seq && seq < timeline->first_seq && time_us < state->time_us)
        return REFUSE(call, RPC_NOT_FOUND,
                      "That time is before the kept history, which starts at seq %" PRId64 ".",
                      timeline->first_seq);
    return RPC_OK;
}

/* Of the moment that the call asks for, or the live one. `past` is room for the state. */
static enum rpc_error find_view(struct call *call, struct state *past, struct view *view) {
    *view = snapshot_live_view(call->instance);
    if (!OPTION(call, at) && !OPTION(call, at_time_us)) return RPC_OK;
    if (OPTION(call, at) && OPTION(call, at_time_us))
        return REFUSE(call, RPC_BAD_REQUEST, "Give 'at' or 'at_time_us', not both.");
    past->seq = past->time_us = 0;
    enum rpc_error error = find_state(call, past);
    if (error) return error;
    int64_t time_us = OPTION(call, at) ? past->time_us : object_int(OPTION(call, at_time_us));
    bool is_live = past->seq == view->state->seq;
    if (is_live && time_us > view->time_us) time_us = view->time_us;
    if (!is_live) view->state = past;
    view->time_us = time_us > past->time_us && event_time_fits(time_us) ? time_us : past->time_us;
    return RPC_OK;
}

enum rpc_error method_status(struct call *call) {
    const struct timeline *timeline = call->instance->timeline;
    struct state past;
    struct view view;
    enum rpc_error error = find_view(call, &past, &view);
    if (error) return error;
    if (view.state != &past) {
        snapshot_fill(call->configuration, call->instance, view.time_us, map_open(call->out));
        return RPC_OK;
    }
    int64_t revision = revisions_at(call->store, timeline, past.seq);
    if (revision < 0) return call_storage_error(call);
    snapshot_fill_at(&view, call->instance, revision, map_open(call->out));
    return RPC_OK;
}

enum rpc_error method_save(struct call *call) {
    struct state past;
    struct view view;
    enum rpc_error error = find_view(call, &past, &view);
    if (error) return error;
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
    if (travel(call, store_seq_at_time(call->store, call->instance->timeline, time_us), &state)) return -1;
    struct map sample = map_open(out);
    map_int(sample, KEY_SEQ, state.seq);
    pack_array(map_key(sample, KEY_STATES), CHANNEL_COUNT);
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        pack_optional(out, rules_spell(&call->config->rules, state.channels[channel].state));
    pack_array(map_key(sample, KEY_SINCE_US), CHANNEL_COUNT);
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) pack_int(out, state.channels[channel].since_us);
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
