/* The plainest search that does what the manual says of proofs, on the reference model: every move is tried
 * everywhere, and every edge is kept. All of it lasts until the test ends. */
#ifndef TESTS_MODEL_SEARCH_H
#define TESTS_MODEL_SEARCH_H

#include "tests/support/model_moves.h"

#define MODEL_MOST_NODES 1500
#define MODEL_TIMEOUT MODEL_RULED_TAGS /* in place of a set's tag */

/* A tag for each channel that it names. NONE is "no state". */
struct model_goal {
    unsigned channels;
    int tags[CHANNEL_COUNT];
};

struct model_node {
    const char *key; /* see model_key_of */
    int states[CHANNEL_COUNT];
    int distance;
    int edges[4 * (MODEL_RULED_TAGS + 2)], edge_count;
};

struct model_search {
    const struct model_rules *rules;
    unsigned channels;
    struct model_node nodes[MODEL_MOST_NODES];
    int count;
    /* Of each listed set and each timeout, by channel, state and target. */
    struct model_exit {
        const struct model_node *first_tried;
        bool has_passed;
    } exits[CHANNEL_COUNT][MODEL_RULED_TAGS][MODEL_RULED_TAGS + 1];
};

/* The channels that the rules, and naming them in one of the goals, link to this one. */
unsigned model_group_of(const struct model_rules *rules, const struct model_goal *goals, size_t count,
                        int channel);

/* From the initial states. False if there are more than MODEL_MOST_NODES. */
bool model_search(struct model_search *search, const struct model_rules *rules, unsigned channels);

/* Those channels' stacks and states, in words. */
const char *model_key_of(const struct model_state *state, unsigned channels);

bool model_meets(const struct model_node *node, const struct model_goal *goal);

/* Adds to the marked nodes all that lead to one. */
void model_mark_sources(const struct model_search *search, bool *marked);

#endif
