/* Where each state of a channel may go, found in time that follows the number of moves, not that of states
 * times rules. */
#ifndef CONFIG_MOVES_H
#define CONFIG_MOVES_H

#include "proto/base/buffer.h"
#include "server/flow/policy.h"

struct moves {
    const struct rules *rules;
    struct arena arena;
    struct place *places;    /* by the tag's index */
    struct list targets;     /* struct known_tag, each branch's together */
    struct buffer remaining; /* scratch */
    size_t steps;            /* spent so far */
};

typedef void move_visitor(const struct known_tag *to, void *context);

/* Only tags that pass `is_target` are ever visited. False if memory ran out; free it either way. */
bool moves_init(struct moves *moves, const struct rules *rules,
                bool (*is_target)(const struct known_tag *tag, void *context), void *context);

/* Visits each target that the policy's allow list lets through, in the list's order: none if it has no such
 * list or is terminal. False if memory ran out. */
bool moves_each(struct moves *moves, const struct policy *policy, move_visitor *visit, void *context);

/* The same for the `always_allow` of the policy's nearest rule. */
bool moves_each_always(struct moves *moves, const struct policy *policy, move_visitor *visit, void *context);

void moves_free(struct moves *moves);

#endif
