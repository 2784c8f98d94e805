#include "client/src/client.h"
#include "proto/base/utf8.h"
#include "proto/wire/keys.h"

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
    }
}

void pending_forget(struct pending *pending, const void *owner) {
    for (size_t i = pending->delivered; i < pending->added; i++)
        if (pending->ring[i % pending->capacity].owner == owner)
            pending->ring[i % pending->capacity].on_outcome = NULL;
}
