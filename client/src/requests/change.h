/* Set, revert and batch as requests. */
#ifndef CLIENT_CHANGE_H
#define CLIENT_CHANGE_H

#include "client/src/requests/requests.h"

struct change {
    enum verb { VERB_SET, VERB_REVERT, VERB_BATCH } verb;
    const gf_step *steps; /* one, unless it is a batch */
    size_t count;
    gf_batch_mode mode;
    bool only_ask;
    const gf_change_options *options; /* may be NULL */
    size_t options_size;
};

/* Begins its request, or fails for a batch that has no steps or no mode. */
gf_result change_begin(struct requests *requests, const struct change *change, bool wants_snapshot);

#endif
