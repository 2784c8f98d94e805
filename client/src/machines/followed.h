/* What the machines that follow a client's channels use of it. */
#ifndef CLIENT_FOLLOWED_H
#define CLIENT_FOLLOWED_H

#include "client/src/events/subscriptions.h"
#include "client/src/machines/hook_checks.h"
#include "client/src/requests/async.h"

struct followed {
    const struct mirror *mirror;
    struct subscriptions *subscriptions;
    struct async *async;
    struct hook_checks *checks;
};

/* gf_machine_new, with `followed` in place of the options' client, and NULL for a local machine. It must last
 * until the subscriptions are freed. */
gf_result machine_new(const gf_machine_options *options, size_t state_size, const struct followed *followed,
                      gf_machine **machine);

#endif
