/* The moves that a proof tries on one channel, put to the daemon's own step function: a set to each declared
 * state (and, unless the channel is strict, to each `allow` and `always_allow` entry), `back`, and the
 * timeout. Sets that the state's own policy would refuse are left out. */
#ifndef PROOF_ATTEMPTS_H
#define PROOF_ATTEMPTS_H

#include "server/config/moves.h"
#include "server/config/proof/positions.h"
#include "server/config/proof/way.h"
#include "server/flow/step.h"

struct attempt {
    enum way_kind kind;
    const struct known_tag *target; /* of a set */
    bool is_listed;                 /* a set that `allow` or `always_allow` covers */
    /* Once it has been made. The verdict lasts until the next is. */
    bool has_passed;
    const struct verdict *verdict;
    struct tuple after;
};

struct attempts {
    struct positions *positions;
    const struct rules *rules;
    struct moves moves;
    bool *is_target;     /* by the tag's index */
    size_t *last_listed; /* by the tag's index: the latest listing that has it */
    size_t listings;
    struct list targets[CHANNEL_COUNT];
    const struct known_tag *preferred[CHANNEL_COUNT]; /* tried first; it may be NULL */
    struct arena arena;
    struct buffer list; /* struct attempt */
    struct spelled spelled;
    struct step step;
    bool failed; /* memory ran out */
};

/* False if memory ran out; free it either way. */
bool attempts_init(struct attempts *attempts, struct positions *positions);
void attempts_free(struct attempts *attempts);

/* What there is to try on the channel, until the next call. The sets come first, in an order that depends
 * only on its state. A timeout that is held is left out. */
struct attempt *attempts_list(struct attempts *attempts, const struct tuple *combination, int channel,
                              size_t *count);

/* Makes one of the latest list. False if it is refused. */
bool attempts_make(struct attempts *attempts, int channel, struct attempt *attempt);

/* The channels that a set or the timeout from this state may move, its own included. It ends the latest list.
 */
unsigned attempts_may_move(struct attempts *attempts, const struct stop *from);

#endif
