/* Asks the daemon, without waiting, whether the machines' hooks sit on states that their channels have. */
#ifndef CLIENT_HOOK_CHECKS_H
#define CLIENT_HOOK_CHECKS_H

#include "client/src/requests/requests.h"
#include "client/src/requests/warnings.h"

#define REMEMBERED_CHECKS 64

struct hook_checks {
    struct requests *requests;
    struct warnings *warnings;
    struct chain machines;   /* those yet to be checked */
    struct request question; /* one at a time */
    /* Fingerprints of questions, so that a crowd of actors with the same states asks once. */
    uint64_t asked, answered[REMEMBERED_CHECKS];
    size_t answer_count;
};

/* On a zeroed struct. */
void hook_checks_init(struct hook_checks *checks, struct requests *requests, struct warnings *warnings);

/* The machine leaves the chain by its `in_checks`. */
void hook_checks_add(struct hook_checks *checks, gf_machine *machine);

/* Questions wait until the game's own requests are sent, and so never crowd them out. */
bool hook_checks_are_due(const struct hook_checks *checks);
void hook_checks_ask(struct hook_checks *checks, int64_t config_revision);

#endif
