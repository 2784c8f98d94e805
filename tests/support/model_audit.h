/* Holds what an instance says of its events, its present and its past to the reference model. */
#ifndef TESTS_MODEL_AUDIT_H
#define TESTS_MODEL_AUDIT_H

#include "tests/support/model_moves.h"
#include "tests/support/peer.h"

/* An instance of the service, and the model's of it. */
struct model_twin {
    const char *name;
    struct model model;
    struct peer *peer;         /* subscribed to everything */
    struct model_state mirror; /* made from its notifications alone */
    doc *history;              /* by seq, with what has been pruned since it was read */
    int64_t first_seq, last_refusal;
    int refused_timeouts;
    struct counted_refusal {
        int64_t id, count;
        struct counted_refusal *next;
    } * counted;
};

void model_twin_start(struct model_twin *twin, struct host *host, const char *name,
                      const struct model_rules *rules);
/* After the peer was closed for a restart. */
void model_twin_join(struct model_twin *twin, struct host *host);

/* The events since the last audit, the subscriber's mirror, `status`, and the refused timeouts. */
void model_audit_present(struct model_twin *twin);
void model_audit_allowed(struct model_twin *twin, int channel);
void model_audit_prune(struct model_twin *twin);

/* `status` and `save` at every seq against a fold of `history`, and a subscriber that starts from the first.
 */
void model_audit_past(struct model_twin *twin);
/* After that: replays the history, at its own pace, to a service that has no rules. */
void model_audit_replay(const struct model_twin *twin);

#endif
