#include "client/src/requests/change.h"

#include "client/src/requests/change_options.h"
#include "client/src/values/game_data.h"
#include "client/src/values/sized.h"
#include "proto/wire/details_codec.h"
#include "proto/wire/keys.h"

#define STAMP (TAKES_SOURCE | TAKES_FRAME)
/* The calls of version 0.1.0 keep their results: the daemon refuses what it does not take of these, and
 * skip_redundant is sent only with a batch. */
#define UNCHECKED (STAMP | TAKES_EXPECT | TAKES_FORCE | TAKES_SKIP_REDUNDANT)

#define REFUSE(requests, ...) REQUESTS_FAIL(requests, GF_ERR_ARGUMENT, __VA_ARGS__)

static const struct {
    const char *method, *question;
    size_t params; /* with the options */
    unsigned takes;
} verbs[] = {
    [VERB_SET] = {METHOD_SET, METHOD_CAN_CHANGE, 3, UNCHECKED | TAKES_DATA | TAKES_PUSH | TAKES_REENTER},
    [VERB_REVERT] = {METHOD_REVERT, METHOD_CAN_REVERT, 2, UNCHECKED},
    [VERB_BACK] = {METHOD_BACK, METHOD_CAN_BACK, 2, STAMP | TAKES_EXPECT | TAKES_TO},
    [VERB_BATCH] = {METHOD_BATCH, METHOD_CAN_BATCH, 3, UNCHECKED},
    [VERB_BATCH_CHANGES] = {METHOD_BATCH, METHOD_CAN_BATCH, 3, STAMP | TAKES_FORCE | TAKES_SKIP_REDUNDANT},
    [VERB_RESTORE] = {METHOD_RESTORE, NULL, 2, STAMP | TAKES_FORCE | TAKES_CHANNELS},
};

_Static_assert((int)GF_OP_SET == VERB_SET && (int)GF_OP_REVERT == VERB_REVERT && (int)GF_OP_BACK == VERB_BACK,
               "a step's op is its verb");

static bool is_batch(enum verb verb) {
    return verb == VERB_BATCH || verb == VERB_BATCH_CHANGES;
}

static gf_result check_options(struct requests *requests, enum verb verb, const gf_change_options *given) {
    const char *stray = change_options_stray(given, verbs[verb].takes);
    if (stray)
        return REFUSE(requests, "A %s does not take '%s'. Leave it out%s.", verbs[verb].method, stray,
                      is_batch(verb) && !given->channels ? ", or give it to a step of gf_batch_changes" : "");
    if (given->channels > ALL_CHANNELS)
        return REFUSE(requests, "'channels' must be made of GF_BIT(channel).");
    if (given->data_count && !given->data)
        return REFUSE(requests, "'data' is NULL, but 'data_count' is not 0.");
    return GF_OK;
}

static gf_result pack_data(struct requests *requests, struct map map, const gf_change_options *given) {
    size_t index;
    const char *problem = data_from_game(&requests->data, given->data, given->data_count, &index);
    if (problem)
        return REFUSE(requests,
                      "'data' takes at most %d texts, numbers and booleans in 1 KiB, but at entry %zu it %s.",
                      LIMIT_DATA_VALUES, index, problem);
    data_pack(map_key(map, KEY_DATA), buffer_slice(&requests->data));
    return GF_OK;
}

static gf_result pack_options(struct requests *requests, struct map map, enum verb verb,
                              const gf_change_options *given) {
    gf_result error = check_options(requests, verb, given);
    if (error) return error;
    if (given->source) map_text(map, KEY_SOURCE, given->source);
    if (given->expect) map_text(map, KEY_EXPECT, given->expect);
    if (given->has_frame) map_int(map, KEY_FRAME, given->frame);
    if (given->force) map_bool(map, KEY_FORCE, true);
    if (given->skip_redundant && is_batch(verb)) map_bool(map, KEY_SKIP_REDUNDANT, true);
    if (given->to) map_text(map, KEY_TO, given->to);
    if (given->push) map_bool(map, KEY_PUSH, true);
    if (given->reenter) map_bool(map, KEY_REENTER, true);
    if (given->channels) channels_pack(map_key(map, KEY_CHANNELS), given->channels);
    return given->data_count ? pack_data(requests, map, given) : GF_OK;
}

static void pack_plain_step(struct buffer *out, gf_channel channel, const char *tag) {
    pack_array(out, 2);
    pack_int(out, (int)channel);
    pack_text(out, tag);
}

/* A plain set takes the form that every daemon knows. */
static gf_result pack_step(struct requests *requests, const gf_change *step) {
    if ((unsigned)step->op > GF_OP_BACK)
        return REFUSE(requests, "'op' is GF_OP_SET, GF_OP_REVERT or GF_OP_BACK.");
    enum verb verb = (enum verb)step->op;
    if (verb == VERB_SET && !step->tag) return REFUSE(requests, "A set needs a 'tag'.");
    if (verb != VERB_SET && step->tag)
        return REFUSE(requests, "A %s does not take 'tag'. Leave it out%s.", verbs[verb].method,
                      verb == VERB_BACK ? ", or give it as 'to'" : "");
    const gf_change_options options = {.expect = step->expect,
                                       .to = step->to,
                                       .data = step->data,
                                       .data_count = step->data_count,
                                       .push = step->push,
                                       .reenter = step->reenter};
    if (verb == VERB_SET && !change_options_stray(&options, 0)) {
        pack_plain_step(&requests->begun, step->channel, step->tag);
        return GF_OK;
    }
    struct map map = map_open(&requests->begun);
    map_text(map, KEY_OP, verbs[verb].method);
    map_int(map, KEY_CHANNEL, (int)step->channel);
    if (step->tag) map_text(map, KEY_TAG, step->tag);
    return pack_options(requests, map, verb, &options);
}

static gf_result pack_changes(struct requests *requests, const struct change *batch) {
    for (size_t i = 0; i < batch->count; i++) {
        gf_change step;
        SIZED_READ(step, (const char *)batch->steps + i * batch->step_size, batch->step_size);
        if (pack_step(requests, &step) == GF_OK) continue;
        struct fault cause = requests->error;
        return REFUSE(requests, "Step %zu of the batch: %s", i, cause.message);
    }
    return GF_OK;
}

gf_result change_pack_steps(struct requests *requests, const struct change *batch) {
    struct buffer *out = &requests->begun;
    pack_array(out, batch->count);
    if (batch->verb == VERB_BATCH_CHANGES) return pack_changes(requests, batch);
    const gf_step *steps = batch->steps;
    for (size_t i = 0; i < batch->count; i++) pack_plain_step(out, steps[i].channel, steps[i].tag);
    return GF_OK;
}

static gf_result pack_batch(struct requests *requests, const struct change *batch) {
    if ((batch->count && !batch->steps) || (unsigned)batch->mode > GF_SEQUENTIAL)
        return REFUSE(requests, "A batch needs its steps, and GF_PARALLEL or GF_SEQUENTIAL.");
    pack_text(&requests->begun, batch->mode == GF_PARALLEL ? "parallel" : "sequential");
    return change_pack_steps(requests, batch);
}

static gf_result pack_arguments(struct requests *requests, const struct change *change) {
    struct buffer *out = &requests->begun;
    if (is_batch(change->verb)) return pack_batch(requests, change);
    if (change->verb == VERB_RESTORE) {
        if (!change->text) return REFUSE(requests, "A restore needs the text that gf_save gave, not NULL.");
        if (strlen(change->text) > LIMIT_SAVE)
            return REQUESTS_FAIL(
                requests, GF_ERR_BAD_REQUEST,
                "This is no save: none has more than 2 MiB. Pass the text that gf_save gave.");
        pack_text(out, change->text);
        return GF_OK;
    }
    pack_int(out, (int)change->channel);
    if (change->verb == VERB_SET) pack_text(out, change->text);
    return GF_OK;
}

gf_result change_begin(struct requests *requests, const struct change *change, bool wants_snapshot) {
    const char *method = change->only_ask ? verbs[change->verb].question : verbs[change->verb].method;
    struct buffer *out = requests_begin(requests, method, verbs[change->verb].params);
    gf_result error = pack_arguments(requests, change);
    if (error) return error;
    gf_change_options given;
    SIZED_READ(given, change->options, change->options_size);
    struct map options = map_open(out);
    error = pack_options(requests, options, change->verb, &given);
    if (wants_snapshot) map_bool(options, KEY_SNAPSHOT, true);
    return error;
}
