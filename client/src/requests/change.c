#include "client/src/requests/change.h"

#include "client/src/values/sized.h"
#include "proto/wire/keys.h"

static const struct {
    const char *method, *question;
    size_t params; /* with the options */
} verbs[] = {
    [VERB_SET] = {METHOD_SET, METHOD_CAN_CHANGE, 3},
    [VERB_REVERT] = {METHOD_REVERT, METHOD_CAN_REVERT, 2},
    [VERB_BATCH] = {METHOD_BATCH, METHOD_CAN_BATCH, 3},
};

static void pack_step(struct buffer *out, const gf_step *step, bool with_tag) {
    pack_int(out, (int)step->channel);
    if (with_tag) pack_text(out, step->tag);
}

gf_result change_begin(struct requests *requests, const struct change *change, bool wants_snapshot) {
    if ((change->count && !change->steps) || (unsigned)change->mode > GF_SEQUENTIAL)
        return REQUESTS_FAIL(requests, GF_ERR_ARGUMENT,
                             "A batch needs its steps, and GF_PARALLEL or GF_SEQUENTIAL.");
    const char *method = change->only_ask ? verbs[change->verb].question : verbs[change->verb].method;
    struct buffer *out = requests_begin(requests, method, verbs[change->verb].params);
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
