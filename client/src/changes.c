/* Set, revert, back, batch and restore: blocking, async, and as questions. */
#include "client/src/client.h"
#include "client/src/requests/change.h"
#include "client/src/requests/outcome.h"
#include "client/src/values/sized.h"
#include "proto/wire/keys.h"

static enum request_kind kind_of(const struct change *change) {
    return change->only_ask ? REQUEST_READ : REQUEST_WRITE;
}

/* The snapshot keeps the mirror's promise even while the subscription is still catching up. */
static gf_result change_now(gf_client *client, const struct change *change, gf_outcome *given,
                            size_t outcome_size) {
    const msgpack_object *result = NULL;
    gf_outcome outcome = {0};
    gf_result error = client ? change_begin(&client->requests, change, !change->only_ask) : GF_ERR_ARGUMENT;
    if (!error) error = requests_run(&client->requests, kind_of(change), &result);
    if (error) {
        outcome_from_error(error, gf_last_error(client), &outcome);
    } else {
        outcome_from_result(result, &outcome);
        if (outcome.seq > client->mirror.state.seq) client_take_snapshot(client, result);
        if (outcome.result) fault_format(&client->requests.error, "%s", outcome.message);
    }
    SIZED_WRITE(given, outcome_size, outcome);
    return outcome.result;
}

static gf_result change_later(gf_client *client, const struct change *change, gf_outcome_fn on_outcome,
                              void *user) {
    if (!client) return GF_ERR_ARGUMENT;
    gf_result error = change_begin(&client->requests, change, false);
    if (error) return error;
    return async_send(&client->async, kind_of(change),
                      (struct async_callback){.on_outcome = on_outcome, .user = user});
}

gf_result gf_set_sized(gf_client *client, gf_channel channel, const char *tag, bool only_ask,
                       const gf_change_options *options, size_t options_size, gf_outcome *outcome,
                       size_t outcome_size) {
    struct change change = {
        VERB_SET, channel, tag, .options = options, .options_size = options_size, .only_ask = only_ask};
    return change_now(client, &change, outcome, outcome_size);
}

gf_result gf_set_async_sized(gf_client *client, gf_channel channel, const char *tag,
                             const gf_change_options *options, size_t options_size, gf_outcome_fn on_outcome,
                             void *user) {
    struct change change = {VERB_SET, channel, tag, .options = options, .options_size = options_size};
    return change_later(client, &change, on_outcome, user);
}

gf_result gf_revert_sized(gf_client *client, gf_channel channel, bool only_ask,
                          const gf_change_options *options, size_t options_size, gf_outcome *outcome,
                          size_t outcome_size) {
    struct change change = {VERB_REVERT, channel, .options = options, .options_size = options_size,
                            .only_ask = only_ask};
    return change_now(client, &change, outcome, outcome_size);
}

gf_result gf_revert_async_sized(gf_client *client, gf_channel channel, const gf_change_options *options,
                                size_t options_size, gf_outcome_fn on_outcome, void *user) {
    struct change change = {VERB_REVERT, channel, .options = options, .options_size = options_size};
    return change_later(client, &change, on_outcome, user);
}

gf_result gf_back_sized(gf_client *client, gf_channel channel, bool only_ask,
                        const gf_change_options *options, size_t options_size, gf_outcome *outcome,
                        size_t outcome_size) {
    struct change change = {VERB_BACK, channel, .options = options, .options_size = options_size,
                            .only_ask = only_ask};
    return change_now(client, &change, outcome, outcome_size);
}

gf_result gf_back_async_sized(gf_client *client, gf_channel channel, const gf_change_options *options,
                              size_t options_size, gf_outcome_fn on_outcome, void *user) {
    struct change change = {VERB_BACK, channel, .options = options, .options_size = options_size};
    return change_later(client, &change, on_outcome, user);
}

gf_result gf_batch_sized(gf_client *client, gf_batch_mode mode, const gf_step *steps, size_t count,
                         bool only_ask, const gf_change_options *options, size_t options_size,
                         gf_outcome *outcome, size_t outcome_size) {
    struct change change = {VERB_BATCH,          .mode = mode,       .steps = steps,
                            .count = count,      .options = options, .options_size = options_size,
                            .only_ask = only_ask};
    return change_now(client, &change, outcome, outcome_size);
}

gf_result gf_batch_async_sized(gf_client *client, gf_batch_mode mode, const gf_step *steps, size_t count,
                               const gf_change_options *options, size_t options_size,
                               gf_outcome_fn on_outcome, void *user) {
    struct change change = {VERB_BATCH,     .mode = mode,       .steps = steps,
                            .count = count, .options = options, .options_size = options_size};
    return change_later(client, &change, on_outcome, user);
}

gf_result gf_batch_changes_sized(gf_client *client, gf_batch_mode mode, const gf_change *changes,
                                 size_t change_size, size_t count, bool only_ask,
                                 const gf_change_options *options, size_t options_size, gf_outcome *outcome,
                                 size_t outcome_size) {
    struct change change = {VERB_BATCH_CHANGES,           .mode = mode,        .steps = changes,
                            .step_size = change_size,     .count = count,      .options = options,
                            .options_size = options_size, .only_ask = only_ask};
    return change_now(client, &change, outcome, outcome_size);
}

gf_result gf_batch_changes_async_sized(gf_client *client, gf_batch_mode mode, const gf_change *changes,
                                       size_t change_size, size_t count, const gf_change_options *options,
                                       size_t options_size, gf_outcome_fn on_outcome, void *user) {
    struct change change = {VERB_BATCH_CHANGES,          .mode = mode,   .steps = changes,
                            .step_size = change_size,    .count = count, .options = options,
                            .options_size = options_size};
    return change_later(client, &change, on_outcome, user);
}

gf_result gf_can_change_async_sized(gf_client *client, gf_channel channel, const char *tag,
                                    const gf_change_options *options, size_t options_size,
                                    gf_outcome_fn on_outcome, void *user) {
    struct change change = {VERB_SET,        channel, tag, .options = options, .options_size = options_size,
                            .only_ask = true};
    return change_later(client, &change, on_outcome, user);
}

gf_result gf_can_revert_async_sized(gf_client *client, gf_channel channel, const gf_change_options *options,
                                    size_t options_size, gf_outcome_fn on_outcome, void *user) {
    struct change change = {VERB_REVERT, channel, .options = options, .options_size = options_size,
                            .only_ask = true};
    return change_later(client, &change, on_outcome, user);
}

gf_result gf_can_back_async_sized(gf_client *client, gf_channel channel, const gf_change_options *options,
                                  size_t options_size, gf_outcome_fn on_outcome, void *user) {
    struct change change = {VERB_BACK, channel, .options = options, .options_size = options_size,
                            .only_ask = true};
    return change_later(client, &change, on_outcome, user);
}

gf_result gf_can_batch_async_sized(gf_client *client, gf_batch_mode mode, const gf_step *steps, size_t count,
                                   const gf_change_options *options, size_t options_size,
                                   gf_outcome_fn on_outcome, void *user) {
    struct change change = {VERB_BATCH,      .mode = mode,       .steps = steps,
                            .count = count,  .options = options, .options_size = options_size,
                            .only_ask = true};
    return change_later(client, &change, on_outcome, user);
}

gf_result gf_can_batch_changes_async_sized(gf_client *client, gf_batch_mode mode, const gf_change *changes,
                                           size_t change_size, size_t count, const gf_change_options *options,
                                           size_t options_size, gf_outcome_fn on_outcome, void *user) {
    struct change change = {VERB_BATCH_CHANGES,           .mode = mode,    .steps = changes,
                            .step_size = change_size,     .count = count,  .options = options,
                            .options_size = options_size, .only_ask = true};
    return change_later(client, &change, on_outcome, user);
}

gf_result gf_restore_sized(gf_client *client, const char *save, const gf_change_options *options,
                           size_t options_size, gf_outcome *outcome, size_t outcome_size) {
    struct change change = {VERB_RESTORE, .text = save, .options = options, .options_size = options_size};
    return change_now(client, &change, outcome, outcome_size);
}

gf_result gf_restore_async_sized(gf_client *client, const char *save, const gf_change_options *options,
                                 size_t options_size, gf_outcome_fn on_outcome, void *user) {
    struct change change = {VERB_RESTORE, .text = save, .options = options, .options_size = options_size};
    return change_later(client, &change, on_outcome, user);
}

gf_result gf_reset(gf_client *client, const char *label) {
    if (!client) return GF_ERR_ARGUMENT;
    struct map options = requests_begin_options(&client->requests, METHOD_RESET);
    map_optional(options, KEY_LABEL, slice_of(label));
    map_bool(options, KEY_SNAPSHOT, true);
    return client_ask(client, REQUEST_WRITE, NULL);
}
