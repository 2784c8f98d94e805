#include "client/src/requests/outcome.h"

#include "proto/base/utf8.h"
#include "proto/model/codes.h"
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

/* The first is cut to fit, and the others are whole or left out. */
static void join_places(const msgpack_object *places, char *text, size_t size) {
    utf8_copy(text, size, object_text(object_at(places, 0)));
    for (size_t i = 1; i < object_count(places); i++) {
        slice place = object_text(object_at(places, i));
        size_t start = strlen(text) + 2;
        if (start + place.len >= size) break;
        memcpy(text + start - 2, ", ", 3);
        utf8_copy(text + start, size - start, place);
    }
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
    const msgpack_object *failed_at = object_get(result, KEY_FAILED_AT);
    const msgpack_object *error_code = object_get(result, KEY_ERROR_CODE);
    slice reason_name = object_text(object_get(result, KEY_REASON));
    int reason = word_index(reason_words, reason_name);
    outcome->reason = reason < 0 ? GF_REASON_OTHER : (gf_reason)reason;
    utf8_copy(outcome->reason_name, sizeof outcome->reason_name, reason_name);
    outcome->failed_at = failed_at ? (int)object_int(failed_at) : -1;
    outcome->has_error_code = error_code != NULL;
    outcome->error_code = object_int(error_code);
    join_places(object_get(result, KEY_RULE), outcome->rule, sizeof outcome->rule);
}
