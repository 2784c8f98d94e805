/* What the channels hold, now or at any kept moment. */
#include "server/service/configure.h"
#include "server/service/methods.h"
#include "server/store/ledger.h"
#include <inttypes.h>
#include <stdlib.h>

#define MOST_SAMPLES 256
#define TRAVEL_EFFORT 16

static int pack_channel(struct service *service, const struct position *position, int channel,
                        struct buffer *out) {
    slice state, previous;
    if (instance_tag(service, position->channels[channel].state, &state) ||
        instance_tag(service, position->channels[channel].previous, &previous))
        return -1;
    struct map entry = map_open(out);
    map_text(entry, "channel", channel_words[channel]);
    map_slice(entry, "root", name_slice(&service->config->rules.roots[channel]));
    map_optional(entry, "state", state);
    map_optional(entry, "previous", previous);
    int64_t since_us = position->channels[channel].since_us;
    if (since_us)
        map_int(entry, "since_us", since_us);
    else
        pack_nil(map_key(entry, "since_us"));
    return 0;
}

static int pack_position(struct service *service, const struct instance *instance,
                         const struct position *position, int64_t revision, struct map snapshot) {
    map_slice(snapshot, "instance", name_slice(&instance->name));
    map_int(snapshot, "run", position->run);
    map_int(snapshot, "seq", position->seq);
    map_int(snapshot, "time_us", position->time_us);
    map_int(snapshot, "config_revision", revision);
    pack_array(map_key(snapshot, "channels"), CHANNEL_COUNT);
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        if (pack_channel(service, position, channel, snapshot.out)) return -1;
    return 0;
}

int instance_fill_snapshot(struct service *service, const struct instance *instance, struct map snapshot) {
    if (pack_position(service, instance, &instance->timeline->head, service->revision, snapshot)) return -1;
    configure_pack_failure(service, snapshot);
    return 0;
}

enum rpc_error instance_offer_snapshot(struct call *call, struct map result) {
    if (!object_bool(OPTION(call, snapshot))) return RPC_OK;
    return instance_fill_snapshot(call->service, call->instance, map_open(map_key(result, "snapshot")))
               ? call_storage_error(call)
               : RPC_OK;
}

enum rpc_error method_get(struct call *call) {
    return pack_channel(call->service, &call->instance->timeline->head, object_channel(call->arguments),
                        call->out)
               ? call_storage_error(call)
               : RPC_OK;
}

/* `seq` is -1 if finding it failed. */
static int travel(struct call *call, int64_t seq, struct position *position) {
    call->effort += TRAVEL_EFFORT;
    if (seq >= 0) seq = instance_batch_end(call->service, call->instance, seq);
    return seq < 0 ? -1 : store_position_at(call->service->store, call->instance->timeline, seq, position);
}

static enum rpc_error find_position(struct call *call, struct position *position) {
    const struct timeline *timeline = call->instance->timeline;
    int64_t time_us = object_int(OPTION(call, at_time_us)), seq = object_int(OPTION(call, at));
    if (!OPTION(call, at))
        seq = store_seq_at_time(call->service->store, timeline, time_us);
    else if (seq > timeline->head.seq || seq < timeline->first_seq - 1)
        return REFUSE(call, RPC_NOT_FOUND,
                      "There is no seq %" PRId64 ": the kept history runs from %" PRId64 " to %" PRId64 ".",
                      seq, timeline->first_seq - 1, timeline->head.seq);
    if (travel(call, seq, position)) return call_storage_error(call);
    if (!OPTION(call, at) && seq && seq < timeline->first_seq && time_us < position->time_us)
        return REFUSE(call, RPC_NOT_FOUND,
                      "That time is before the kept history, which starts at seq %" PRId64 ".",
                      timeline->first_seq);
    return RPC_OK;
}

enum rpc_error method_status(struct call *call) {
    struct service *service = call->service;
    const struct timeline *timeline = call->instance->timeline;
    if (OPTION(call, at) && OPTION(call, at_time_us))
        return REFUSE(call, RPC_BAD_REQUEST, "Give 'at' or 'at_time_us', not both.");
    if (OPTION(call, at) || OPTION(call, at_time_us)) {
        struct position position = {0};
        service_commit(service);
        enum rpc_error error = find_position(call, &position);
        if (error) return error;
        if (position.seq != timeline->head.seq) {
            int64_t revision = ledger_revision_at(service->store, timeline, position.seq);
            return revision < 0 ||
                           pack_position(service, call->instance, &position, revision, map_open(call->out))
                       ? call_storage_error(call)
                       : RPC_OK;
        }
    }
    return instance_fill_snapshot(service, call->instance, map_open(call->out)) ? call_storage_error(call)
                                                                                : RPC_OK;
}

struct sampling {
    struct job job;
    size_t count, taken;
    int64_t times[MOST_SAMPLES];
    struct buffer out;
};

static int pack_sample(struct call *call, int64_t time_us, struct buffer *out) {
    struct service *service = call->service;
    struct position position;
    if (travel(call, store_seq_at_time(service->store, call->instance->timeline, time_us), &position))
        return -1;
    struct map sample = map_open(out);
    map_int(sample, "seq", position.seq);
    pack_array(map_key(sample, "states"), CHANNEL_COUNT);
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        slice state;
        if (instance_tag(service, position.channels[channel].state, &state)) return -1;
        pack_optional(out, state);
    }
    pack_array(map_key(sample, "since_us"), CHANNEL_COUNT);
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        pack_int(out, position.channels[channel].since_us);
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
        if (call_check(call, "Each time", PARAM_INTEGER, object_at(call->arguments, i)))
            return RPC_BAD_REQUEST;
    struct sampling *sampling = malloc(sizeof *sampling);
    if (!sampling) return REFUSE_NO_MEMORY(call);
    *sampling = (struct sampling){.job = {.step = sample_slice, .free = free_sampling}, .count = count};
    for (size_t i = 0; i < count; i++) sampling->times[i] = object_int(object_at(call->arguments, i));
    pack_array(map_key(map_open(&sampling->out), "samples"), count);
    call->session->job = &sampling->job;
    return RPC_OK;
}
