/* Set, revert and batch: blocking, async, and as questions. */
#include "client/src/client.h"
#include "client/src/requests/change.h"
#include "client/src/requests/outcome.h"
#include "client/src/values/game_event.h"
#include "client/src/values/sized.h"
#include "proto/wire/event_codec.h"
#include "proto/wire/keys.h"

/* The snapshot keeps the mirror's promise even while the subscription is still catching up. */
static gf_result change_now(gf_client *client, struct change change, gf_outcome *given, size_t outcome_size) {
    const msgpack_object *result = NULL;
    gf_outcome outcome = {0};
    gf_result error = client ? change_begin(&client->requests, &change, !change.only_ask) : GF_ERR_ARGUMENT;
    if (!error)
        error = requests_run(&client->requests, change.only_ask ? REQUEST_READ : REQUEST_WRITE, &result);
    if (error) {
        outcome_from_error(error, gf_last_error(client), &outcome);
    } else {
        outcome_from_result(result, &outcome);
        if (client->greeting.wants_events && outcome.seq > client->mirror.state.seq)
            mirror_load(&client->mirror, object_get(result, KEY_SNAPSHOT), false);
        if (outcome.result) fault_format(&client->requests.error, "%s", outcome.message);
    }
    SIZED_WRITE(given, outcome_size, outcome);
    return outcome.result;
}

static gf_result change_later(gf_client *client, struct change change, gf_outcome_fn on_outcome, void *user) {
    if (!client) return GF_ERR_ARGUMENT;
    gf_result error = change_begin(&client->requests, &change, false);
    if (error) return error;
    return async_send(&client->async, REQUEST_WRITE,
                      (struct async_callback){.on_outcome = on_outcome, .user = user});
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
        on_outcome, user);
}

gf_result gf_revert_async_sized(gf_client *client, gf_channel channel, const gf_change_options *options,
                                size_t options_size, gf_outcome_fn on_outcome, void *user) {
    return change_later(
        client,
        (struct change){VERB_REVERT, &(gf_step){channel, NULL}, 1, GF_PARALLEL, false, options, options_size},
        on_outcome, user);
}

gf_result gf_batch_async_sized(gf_client *client, gf_batch_mode mode, const gf_step *steps, size_t count,
                               const gf_change_options *options, size_t options_size,
                               gf_outcome_fn on_outcome, void *user) {
    return change_later(client, (struct change){VERB_BATCH, steps, count, mode, false, options, options_size},
                        on_outcome, user);
}

gf_result gf_reset(gf_client *client, const char *label) {
    if (!client) return GF_ERR_ARGUMENT;
    struct map options = requests_begin_options(&client->requests, METHOD_RESET);
    map_optional(options, KEY_LABEL, slice_of(label));
    map_bool(options, KEY_SNAPSHOT, true);
    return client_ask(client, REQUEST_WRITE, NULL);
}

gf_result gf_replay_sized(gf_client *client, const gf_event *events, size_t event_size, size_t count,
                          bool new_run) {
    if (!client || (count && !events)) return GF_ERR_ARGUMENT;
    struct buffer *out = requests_begin(&client->requests, METHOD_REPLAY, 2);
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
    return client_ask(client, REQUEST_WRITE, NULL);
}
