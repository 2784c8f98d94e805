/* Explores every combination of states and stacks that the rules let a game reach from its initial states,
 * and reports what is wrong with them. tools/cli/README.md says what is tried, and what each finding means.
 */
#ifndef PROOF_PROOF_H
#define PROOF_PROOF_H

#include "server/config/proof/findings.h"

#define LIMIT_QUESTIONS 24 /* of each kind */

struct questions {
    struct goal goals[LIMIT_QUESTIONS];
    size_t count;
};

/* Fill in the questions and the budget's limit, and zero the rest. */
struct proof {
    struct questions never, always;
    struct search_budget budget;

    struct proof_group {
        unsigned channels;
        size_t combinations;
    } groups[CHANNEL_COUNT]; /* without the channels that nothing is said of */
    size_t group_count;
    struct findings findings;
};

/* Unless it is SEARCH_DONE, the findings are incomplete, and the last group is the one that it stopped in. */
enum search_status proof_run(struct proof *proof, const struct rules *rules);
void proof_free(struct proof *proof);

#endif
