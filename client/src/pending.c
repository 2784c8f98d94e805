#include "client/src/client.h"
#include "proto/base/utf8.h"
#include "proto/os/self.h"
#include "proto/wire/keys.h"
#include <stdlib.h>

static void begin_outcome(gf_outcome *outcome, gf_result result, gf_code code, slice message) {
    memset(outcome, 0, offsetof(gf_outcome, message));
    outcome->result = result;
    outcome->code = code;
    outcome->failed_at = -1;
    outcome->rule[0] = '\0';
    outcome->warning[0] = '\0';
    outcome->code_name[0] = '\0';
    outcome->reason_name[0] = '\0';
    utf8_copy(outcome->message, sizeof outcome->message, message);
}

void outcome_from_error(gf_result error, const char *message, gf_outcome *outcome) {
    begin_outcome(outcome, error, GF_CODE_UNANSWERED, slice_of(message));
}

void outcome_from_result(const msgpack_object *result, gf_outcome *outcome) {
    slice code_name = object_text(object_get(result, KEY_CODE));
    int code = word_index(code_words, code_name);
    begin_outcome(outcome, code ? GF_REFUSED : GF_OK, code < 0 ? GF_CODE_OTHER : (gf_code)code,
                  object_text(object_get(result, KEY_MESSAGE)));
    utf8_copy(outcome->code_name, sizeof outcome->code_name, code_name);
    outcome->seq = object_int(object_get(result, KEY_SEQ));
    outcome->applied = (int)object_int(object_get(result, KEY_APPLIED));
    utf8_copy(outcome->warning, sizeof outcome->warning, object_text(object_get(result, KEY_WARNING)));
    if (!code) return;
    const msgpack_object *failed_at = object_get(result, KEY_FAILED_AT),
                         *error_code = object_get(result, KEY_ERROR_CODE),
                         *rules = object_get(result, KEY_RULE);
    slice reason_name = object_text(object_get(result, KEY_REASON));
    int reason = word_index(reason_words, reason_name);
    outcome->reason = reason < 0 ? GF_REASON_OTHER : (gf_reason)reason;
    utf8_copy(outcome->reason_name, sizeof outcome->reason_name, reason_name);
    outcome->failed_at = failed_at ? (int)object_int(failed_at) : -1;
    outcome->has_error_code = error_code != NULL;
    outcome->error_code = object_int(error_code);
    for (size_t i = 0, used = 0; i < object_count(rules); i++, used = strlen(outcome->rule)) {
        slice place = object_text(object_at(rules, i));
        if (i && used + 2 + place.len >= sizeof outcome->rule) break;
        if (i) memcpy(outcome->rule + used, ", ", 3);
        used += i ? 2 : 0;
        utf8_copy(outcome->rule + used, sizeof outcome->rule - used, place);
    }
}

struct pending_write *pending_slot(struct pending *pending) {
    return pending->added - pending->delivered < pending->capacity
               ? &pending->ring[pending->added % pending->capacity]
               : NULL;
}

struct pending_write *pending_oldest(const struct pending *pending) {
    return pending->settled < pending->added ? &pending->ring[pending->settled % pending->capacity] : NULL;
}

void pending_give_up(struct pending *pending, int64_t steady_us, const char *why) {
    for (struct pending_write *write; (write = pending_oldest(pending)) && write->deadline_us <= steady_us;
         pending->settled++) {
        if (write->only_reads) {
            outcome_from_error(steady_us == INT64_MAX ? GF_ERR_DISCONNECTED : GF_ERR_TIMEOUT, why,
                               &write->outcome);
            continue;
        }
        struct fault text;
        fault_format(&text, OUTCOME_UNKNOWN_FORMAT, why);
        outcome_from_error(GF_ERR_OUTCOME_UNKNOWN, text.message, &write->outcome);
    }
}

bool pending_is_due(const gf_client *client) {
    const struct pending *pending = &client->pending;
    if (pending->delivered == pending->settled) return false;
    /* While the daemon is away the missing events cannot come, and the outcome should not wait for them. */
    return client->link != LINK_UP ||
           !feed_owes(&client->feed, pending->ring[pending->delivered % pending->capacity].outcome.seq);
}

void pending_dispatch(gf_client *client) {
    struct pending *pending = &client->pending;
    for (size_t end = pending->settled;
         pending->delivered < end && !client->closing && pending_is_due(client);) {
        struct pending_write write =
            pending->ring[pending->delivered % pending->capacity]; /* its slot is the callback's to use */
        pending->delivered++;
        if (write.on_outcome) write.on_outcome(&write.outcome, write.user);
        if (write.on_reply)
            write.on_reply(write.outcome.result, (gf_value *)write.value, write.outcome.message, write.user);
        free(write.value);
    }
}

void pending_forget(struct pending *pending, const void *owner) {
    for (size_t i = pending->delivered; i < pending->added; i++)
        if (pending->ring[i % pending->capacity].owner == owner)
            pending->ring[i % pending->capacity].on_outcome = NULL;
}

gf_result pending_send(gf_client *client, enum request_kind kind, void *user, struct pending_write **sent) {
    gf_result error = request_check_link(client);
    if (error) return error;
    struct pending_write *write = pending_slot(&client->pending);
    if (!write)
        return CLIENT_FAIL(
            client, GF_ERR_QUEUE_FULL,
            "The limit of %d async writes await their outcome. Call gf_poll, or raise async_limit.",
            client->options.async_limit);
    error = request_queue(client);
    if (error) return error;
    write->id = client->last_id;
    write->deadline_us = clock_steady_us() + request_timeout_us(client, kind);
    write->on_outcome = NULL;
    write->on_reply = NULL;
    write->value = NULL;
    write->only_reads = kind == REQUEST_READ;
    write->user = user;
    write->owner = NULL;
    *sent = write;
    client->pending.added++;
    /* Not the process that opened the client: one that forks to detach goes on with it in the child. */
    if (!write->only_reads) {
        if (!client->unanswered_id) client->writer = self_id();
        client->unanswered_id = write->id;
    }
    request_offer(client);
    return GF_OK;
}

void pending_free(struct pending *pending) {
    for (size_t i = pending->delivered; i < pending->added; i++)
        free(pending->ring[i % pending->capacity].value);
    free(pending->ring);
}

void pending_take_value(struct pending_write *call, const msgpack_object *result) {
    call->value = object_copy(result);
    if (call->value)
        begin_outcome(&call->outcome, GF_OK, GF_CODE_SUCCESS, NO_SLICE);
    else
        outcome_from_error(GF_ERR_MEMORY, "Out of memory.", &call->outcome);
    call->outcome.seq = object_int(object_get(result, KEY_SEQ));
}
