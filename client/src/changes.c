/* Set, revert and batch: blocking, async, and as questions. */
#include "client/src/client.h"
#include "proto/wire/event_codec.h"
#include "proto/wire/keys.h"

enum verb { VERB_SET, VERB_REVERT, VERB_BATCH };

struct change {
    enum verb verb;
    const gf_step *steps; /* one, unless it is a batch */
    size_t count;
    gf_batch_mode mode;
    bool only_ask;
    const gf_change_options *options;
    size_t options_size;
};

static void pack_step(struct buffer *out, const gf_step *step, bool with_tag) {
    pack_int(out, (int)step->channel);
    if (with_tag) pack_text(out, step->tag);
}

static gf_result begin_change(gf_client *client, const struct change *change, bool wants_snapshot) {
    static const char *const methods[][2] = {
        {"set", "can_change"}, {"revert", "can_revert"}, {"batch", "can_batch"}};
    if (!client) return GF_ERR_ARGUMENT;
    if ((change->count && !change->steps) || (unsigned)change->mode > GF_SEQUENTIAL)
        return CLIENT_FAIL(client, GF_ERR_ARGUMENT,
                           "A batch needs its steps, and GF_PARALLEL or GF_SEQUENTIAL.");
    struct buffer *out =
        request_begin(client, methods[change->verb][change->only_ask], change->verb == VERB_REVERT ? 2 : 3);
    if (change->verb == VERB_BATCH) {
        pack_text(out, change->mode == GF_PARALLEL ? "parallel" : "sequential");
        pack_array(out, change->count);
    }
    for (size_t i = 0; i < change->count; i++) {
        if (change->verb == VERB_BATCH) pack_array(out, 2);
        pack_step(out, &change->steps[i], change->verb != VERB_REVERT);
    }
    gf_change_options given;
    SIZED_READ(given, change->options, change->options_size);
    struct map options = map_open(out);
    if (given.source) map_text(options, KEY_SOURCE, given.source);
    if (given.expect) map_text(options, KEY_EXPECT, given.expect);
    if (given.has_frame) map_int(options, KEY_FRAME, given.frame);
    if (given.force) map_bool(options, KEY_FORCE, true);
    if (given.skip_redundant && change->verb == VERB_BATCH) map_bool(options, KEY_SKIP_REDUNDANT, true);
    if (wants_snapshot) map_bool(options, KEY_SNAPSHOT, true);
    return GF_OK;
}

/* The snapshot keeps the mirror's promise even while the subscription is still catching up. */
static gf_result change_now(gf_client *client, struct change change, gf_outcome *given, size_t outcome_size) {
    const msgpack_object *result;
    gf_outcome outcome = {0};
    gf_result error = begin_change(client, &change, !change.only_ask);
    if (!error) error = request_run(client, change.only_ask ? REQUEST_READ : REQUEST_WRITE, &result);
    if (error) {
        outcome_from_error(error, gf_last_error(client), &outcome);
    } else {
        outcome_from_result(result, &outcome);
        if (outcome.seq > client->mirror.state.seq)
            mirror_load(&client->mirror, object_get(result, KEY_SNAPSHOT), false);
        if (outcome.result) fault_format(&client->error, "%s", outcome.message);
    }
    SIZED_WRITE(given, outcome_size, outcome);
    return outcome.result;
}

static gf_result change_later(gf_client *client, struct change change, gf_outcome_fn on_outcome, void *user,
                              const void *owner) {
    gf_result error = begin_change(client, &change, false);
    struct pending_write *write;
    if (!error) error = pending_send(client, REQUEST_WRITE, user, &write);
    if (error) return error;
    write->on_outcome = on_outcome;
    write->owner = owner;
    return GF_OK;
}

gf_result gf_set_sized(gf_client *client, gf_channel channel, const char *tag, bool only_ask,
                       const gf_change_options *options, size_t options_size, gf_outcome *outcome,
                       size_t outcome_size) {
    return change_now(
        client,
        (struct change){VERB_SET, &(gf_step){channel, tag}, 1, GF_PARALLEL, only_ask, options, options_size},
        outcome, outcome_size);
}

gf_result gf_revert_sized(gf_client *client, gf_channel channel, bool only_ask,
                          const gf_change_options *options, size_t options_size, gf_outcome *outcome,
                          size_t outcome_size) {
    return change_now(client,
                      (struct change){VERB_REVERT, &(gf_step){channel, NULL}, 1, GF_PARALLEL, only_ask,
                                      options, options_size},
                      outcome, outcome_size);
}

gf_result gf_batch_sized(gf_client *client, gf_batch_mode mode, const gf_step *steps, size_t count,
                         bool only_ask, const gf_change_options *options, size_t options_size,
                         gf_outcome *outcome, size_t outcome_size) {
    return change_now(client,
                      (struct change){VERB_BATCH, steps, count, mode, only_ask, options, options_size},
                      outcome, outcome_size);
}

gf_result gf_set_async_sized(gf_client *client, gf_channel channel, const char *tag,
                             const gf_change_options *options, size_t options_size, gf_outcome_fn on_outcome,
                             void *user) {
    return change_later(
        client,
        (struct change){VERB_SET, &(gf_step){channel, tag}, 1, GF_PARALLEL, false, options, options_size},
        on_outcome, user, NULL);
}

gf_result gf_revert_async_sized(gf_client *client, gf_channel channel, const gf_change_options *options,
                                size_t options_size, gf_outcome_fn on_outcome, void *user) {
    return change_later(
        client,
        (struct change){VERB_REVERT, &(gf_step){channel, NULL}, 1, GF_PARALLEL, false, options, options_size},
        on_outcome, user, NULL);
}

gf_result gf_batch_async_sized(gf_client *client, gf_batch_mode mode, const gf_step *steps, size_t count,
                               const gf_change_options *options, size_t options_size,
                               gf_outcome_fn on_outcome, void *user) {
    return change_later(client, (struct change){VERB_BATCH, steps, count, mode, false, options, options_size},
                        on_outcome, user, NULL);
}

gf_result change_for_owner(gf_client *client, gf_channel channel, const char *tag, gf_outcome_fn on_outcome,
                           void *user, const void *owner) {
    return change_later(client,
                        (struct change){.verb = VERB_SET, .steps = &(gf_step){channel, tag}, .count = 1},
                        on_outcome, user, owner);
}

gf_result gf_reset(gf_client *client, const char *label) {
    if (!client) return GF_ERR_ARGUMENT;
    struct map options = request_with_options(client, "reset");
    map_optional(options, KEY_LABEL, slice_of(label));
    map_bool(options, KEY_SNAPSHOT, true);
    return request_value(client, REQUEST_WRITE, NULL);
}

gf_result gf_replay_sized(gf_client *client, const gf_event *events, size_t event_size, size_t count,
                          bool new_run) {
    if (!client || (count && !events)) return GF_ERR_ARGUMENT;
    struct buffer *out = request_begin(client, "replay", 2);
    pack_array(out, count);
    for (size_t i = 0; i < count; i++) {
        gf_event given;
        SIZED_READ(given, (const char *)events + i * event_size, event_size);
        if ((unsigned)given.channel >= CHANNEL_COUNT || (unsigned)given.kind >= KIND_COUNT)
            return CLIENT_FAIL(client, GF_ERR_ARGUMENT, "Event %zu has an unknown channel or kind.", i);
        given.kind_name = NULL;
        given.raw = NULL;
        struct event event = event_from_game(&given);
        event_pack(out, &event);
    }
    struct map options = map_open(out);
    map_bool(options, KEY_NEW_RUN, new_run);
    map_bool(options, KEY_SNAPSHOT, true);
    return request_value(client, REQUEST_WRITE, NULL);
}
