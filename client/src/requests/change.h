/* Set, revert, back, batch and restore as requests. */
#ifndef CLIENT_CHANGE_H
#define CLIENT_CHANGE_H

#include "client/src/requests/requests.h"

struct change {
    enum verb { VERB_SET, VERB_REVERT, VERB_BACK, VERB_BATCH, VERB_BATCH_CHANGES, VERB_RESTORE } verb;
    gf_channel channel; /* of the first three */
    const char *text;   /* a set's tag, or the save */
    gf_batch_mode mode;
    const void *steps; /* of gf_step; for VERB_BATCH_CHANGES, of gf_change */
    size_t step_size, count;
    bool only_ask;
    const gf_change_options *options; /* may be NULL */
    size_t options_size;
};

/* Begins its request, or says what is wrong with the call. */
gf_result change_begin(struct requests *requests, const struct change *change, bool wants_snapshot);

/* Adds the list of a batch's steps to the request that was begun. */
gf_result change_pack_steps(struct requests *requests, const struct change *batch);

#endif
