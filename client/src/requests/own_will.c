#include "client/src/requests/own_will.h"

#include "client/src/values/sized.h"
#include "proto/model/tag.h"
#include "proto/os/clock.h"
#include "proto/os/self.h"
#include "proto/wire/keys.h"
#include <inttypes.h>
#include <stdio.h>

static const char too_old[] = "This daemon is too old to keep a will. Upgrade it.";

void own_will_free(struct own_will *will) {
    request_cancel(&will->renewal);
    buffer_free(&will->steps);
}

/* The process and the address tell clients of one machine apart, and the two clocks those of several. */
static void make_id(struct own_will *will) {
    struct moment now = clock_now();
    snprintf(will->id, sizeof will->id, "%" PRIx64 "-%" PRIx64 "-%" PRIx64 "-%" PRIxPTR, (uint64_t)self_id(),
             (uint64_t)now.wall_us, (uint64_t)now.steady_us, (uintptr_t)will);
}

static void begin(struct own_will *will, slice steps) {
    struct buffer *out = requests_begin(will->requests, METHOD_WILL, 2);
    if (steps.len)
        buffer_add_slice(out, steps);
    else
        pack_array(out, 0);
    map_text(map_open(out), KEY_ID, will->id);
}

/* What can be told without the rules, for a will that the daemon will not see until later. */
static gf_result check_alone(struct requests *requests, const struct change *batch) {
    if (batch->count > LIMIT_BATCH || requests->begun.len > LIMIT_WILL)
        return REQUESTS_FAIL(requests, GF_ERR_LIMIT,
                             "The will passes the limit of %d steps or of 32 KiB. Shorten it.", LIMIT_BATCH);
    for (size_t i = 0; i < batch->count; i++) {
        gf_change step = {0};
        if (batch->verb == VERB_BATCH_CHANGES) {
            SIZED_READ(step, (const char *)batch->steps + i * batch->step_size, batch->step_size);
        } else {
            const gf_step *plain = (const gf_step *)batch->steps + i;
            step = (gf_change){.channel = plain->channel, .tag = plain->tag};
        }
        if ((unsigned)step.channel >= GF_CHANNEL_COUNT)
            return REQUESTS_FAIL(requests, GF_ERR_BAD_REQUEST,
                                 "Step %zu of the will: There is no such channel. Give a gf_channel.", i);
        struct name tag;
        const char *problem = step.op == GF_OP_SET ? tag_normalize(slice_of(step.tag), &tag) : NULL;
        if (problem)
            return REQUESTS_FAIL(requests, GF_ERR_BAD_REQUEST,
                                 "Step %zu of the will: The tag is malformed: it %s.", i, problem);
    }
    return GF_OK;
}

static gf_result pack_steps(struct requests *requests, const struct change *batch, struct buffer *steps) {
    size_t start = requests_begin(requests, METHOD_WILL, 2)->len;
    gf_result error = change_pack_steps(requests, batch);
    if (error) return error;
    if (batch->count) buffer_add_slice(steps, slice_from(buffer_slice(&requests->begun), start));
    if (requests->begun.failed || steps->failed)
        return REQUESTS_FAIL(requests, GF_ERR_MEMORY, "Out of memory.");
    return GF_OK;
}

/* GF_OK also if the connection is lost, as the next one gets it. */
static gf_result send_now(struct own_will *will, bool is_empty) {
    const msgpack_object *unused;
    gf_result error = requests_run(will->requests, REQUEST_WRITE, &unused);
    bool is_lost = !connection_is_up(will->requests->connection);
    if (is_lost && (error == GF_ERR_OUTCOME_UNKNOWN || error == GF_ERR_DISCONNECTED)) {
        will->may_be_held = true;
        return GF_OK;
    }
    if (error == GF_ERR_UNKNOWN_METHOD) return REQUESTS_FAIL(will->requests, error, "%s", too_old);
    if (error == GF_ERR_OUTCOME_UNKNOWN) {
        will->may_be_held = true;
        return REQUESTS_FAIL(will->requests, error,
                             "The daemon did not answer in time, and may yet refuse the will. Set it again.");
    }
    if (!error) will->may_be_held = !is_empty;
    return error;
}

static gf_result offer(struct own_will *will, const struct change *batch, slice steps) {
    if (!steps.len && !will->may_be_held) return GF_OK;
    if (!*will->id) make_id(will);
    begin(will, steps);
    if (!connection_is_up(will->requests->connection)) return check_alone(will->requests, batch);
    return send_now(will, !steps.len);
}

gf_result own_will_set(struct own_will *will, const struct change *batch) {
    struct buffer steps = {0};
    gf_result error = pack_steps(will->requests, batch, &steps);
    if (!error) error = offer(will, batch, buffer_slice(&steps));
    if (error && error != GF_ERR_OUTCOME_UNKNOWN) {
        buffer_free(&steps);
        return error;
    }
    buffer_free(&will->steps);
    will->steps = steps;
    will->is_owed = !connection_is_up(will->requests->connection);
    return error;
}

void own_will_note_drop(struct own_will *will) {
    will->is_owed = true;
}

static void send_renewal(struct own_will *will, slice steps, completion_fn complete) {
    struct requests *requests = will->requests;
    begin(will, steps);
    will->may_be_held = true;
    gf_result error = requests_queue(requests, &will->renewal, complete, will);
    if (error) connection_drop(requests->connection, error, "%s", requests->error.message);
}

/* A daemon that refuses this has no will of ours that we could clear. */
static void on_cleared(void *context, const struct reply *reply) {
    struct own_will *will = context;
    if (reply->is_answer) will->may_be_held = false;
}

static void on_renewed(void *context, const struct reply *reply) {
    struct own_will *will = context;
    if (!reply->is_answer || !reply->error) return;
    struct fault warning;
    fault_format(&warning, "This connection has no will. %s",
                 reply->error == GF_ERR_UNKNOWN_METHOD ? too_old : reply->message);
    warnings_tell(will->warnings, slice_of(warning.message));
    send_renewal(will, NO_SLICE, on_cleared); /* that of the earlier connection must still go */
}

bool own_will_renew(struct own_will *will) {
    if (request_is_waiting(&will->renewal)) return false;
    bool has_news = will->is_owed && (will->steps.len || will->may_be_held);
    will->is_owed = false;
    if (has_news) send_renewal(will, buffer_slice(&will->steps), will->steps.len ? on_renewed : on_cleared);
    return !has_news;
}
