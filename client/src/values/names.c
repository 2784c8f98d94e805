/* The words for the public enums, which have the protocol's own numbers. */
#include "proto/base/limits.h"
#include "proto/model/codes.h"
#include <gameflow.h>

#define SAME(a, b) ((int)(a) == (int)(b))
_Static_assert(SAME(GF_CHANNEL_COUNT, CHANNEL_COUNT) && SAME(GF_KIND_RENAME, KIND_RENAME) &&
                   SAME(GF_KIND_OTHER, KIND_OTHER) && SAME(GF_CODE_REDUNDANT_STATE, CODE_REDUNDANT_STATE) &&
                   SAME(GF_REASON_EMPTY_STACK, REASON_EMPTY_STACK) && SAME(GF_ROLE_REMOTE, ROLE_REMOTE) &&
                   SAME(GF_VIA_TIMEOUT + 1, VIA_COUNT) && SAME(GF_ERR_NOT_FOUND, 100 + RPC_NOT_FOUND),
               "the public enums follow the protocol's");

const char *gf_channel_name(gf_channel channel) {
    return (unsigned)channel < CHANNEL_COUNT ? channel_words[channel] : "";
}

const char *gf_kind_name(gf_kind kind) {
    return (unsigned)kind < KIND_COUNT ? kind_words[kind] : "";
}

const char *gf_via_name(gf_via via) {
    return via > GF_VIA_NONE && (int)via < VIA_COUNT ? via_words[via] : "";
}

const char *gf_version(void) {
    return GAMEFLOW_VERSION;
}

const char *gf_result_name(gf_result result) {
    static const char *const names[] = {
        [GF_OK] = "ok",
        [GF_REFUSED] = "refused",
        [GF_ERR_ARGUMENT] = "invalid argument",
        [GF_ERR_MEMORY] = "out of memory",
        [GF_ERR_DISCONNECTED] = "disconnected",
        [GF_ERR_TIMEOUT] = "timed out",
        [GF_ERR_OUTCOME_UNKNOWN] = "outcome unknown",
        [GF_ERR_QUEUE_FULL] = "queue full",
        [GF_ERR_CONFIG] = "invalid configuration",
        [GF_ERR_NESTED] = "nested call",
        [GF_ERR_ENDLESS] = "endless chain of changes",
        [GF_ERR_LISTEN] = "cannot listen",
        [GF_ERR_OTHER] = "other error",
        [GF_ERR_BAD_REQUEST] = "bad request",
        [GF_ERR_UNKNOWN_METHOD] = "unknown method",
        [GF_ERR_FORBIDDEN] = "forbidden",
        [GF_ERR_LIMIT] = "past a limit",
        [GF_ERR_STORAGE] = "storage failure",
        [GF_ERR_NOT_FOUND] = "not found",
    };
    return (unsigned)result < COUNT_OF(names) && names[result] ? names[result] : "";
}

bool gf_channel_find(const char *name, gf_channel *channel) {
    int found = channel_find(slice_of(name));
    if (found >= 0 && channel) *channel = (gf_channel)found;
    return found >= 0;
}
