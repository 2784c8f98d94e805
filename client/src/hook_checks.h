/* Asks the daemon, without waiting, whether the machines' hooks sit on states that their channels have. */
#ifndef CLIENT_HOOK_CHECKS_H
#define CLIENT_HOOK_CHECKS_H

#include "proto/base/chain.h"
#include "proto/wire/unpack.h"
#include <gameflow.h>

#define REMEMBERED_CHECKS 64

struct hook_checks {
    struct chain machines; /* those yet to be checked */
    uint32_t request_id;   /* of the one question under way, or 0 */
    /* Fingerprints of questions, so that a crowd of actors with the same states asks once. */
    uint64_t asked, answered[REMEMBERED_CHECKS];
    size_t answer_count;
};

/* Of a machine that has a client. It leaves the chain by its `in_checks`. */
void hook_checks_add(gf_machine *machine);

/* Questions wait until the game's own requests are sent, and so never crowd them out. */
bool hook_checks_are_due(const gf_client *client);
void hook_checks_ask(gf_client *client);

/* An error, as from a daemon that lacks the method, counts as an answer with no warnings. */
void hook_checks_take_reply(gf_client *client, const msgpack_object *result);

#endif
