/* The combinations that one group of channels can reach, numbered breadth first: the lower a number, the
 * shorter the way there. */
#ifndef PROOF_SEARCH_H
#define PROOF_SEARCH_H

#include "server/config/proof/goal.h"
#include "server/config/proof/successors.h"

struct search_node {
    uint32_t parent;
    uint32_t flags; /* a bit for each channel that one move can change; futures.h adds to them */
};

/* It must not be moved. */
struct search {
    unsigned channels;
    int order[CHANNEL_COUNT]; /* the `width` of them, as they are tried */
    size_t width;
    struct search_budget *budget;
    struct positions positions;
    struct attempts attempts;
    struct successors successors;
    struct tuples found;
    struct buffer nodes;
    struct buffer next; /* scratch: the successors of one combination */
};

/* Explores from the state until all is found, or with `until`, a combination that meets it. Free the search
 * whatever the status. */
enum search_status search_run(struct search *search, const struct links *links, unsigned channels,
                              const struct state *start, const struct goal *until,
                              struct search_budget *budget);
void search_free(struct search *search);

static inline uint32_t search_count(const struct search *search) {
    return tuples_count(&search->found);
}

static inline struct search_node *search_node(const struct search *search, uint32_t number) {
    return &BUFFER_ITEMS(&search->nodes, struct search_node)[number];
}

static inline const struct stop *search_stop(const struct search *search, uint32_t number, int channel) {
    return positions_stop(&search->positions, tuples_at(&search->found, number)->of[channel]);
}

/* Whether the channel was in the same state before the last move of the way there. */
static inline bool search_keeps(const struct search *search, uint32_t number, int channel) {
    uint32_t parent = search_node(search, number)->parent;
    return parent != NO_NUMBER &&
           search_stop(search, parent, channel) == search_stop(search, number, channel);
}

/* The goal's channels outside the group do not count. */
bool search_meets(const struct search *search, uint32_t number, const struct goal *goal);

/* The nearest combination that meets it, or NO_NUMBER. */
uint32_t search_nearest(const struct search *search, const struct goal *goal);

/* For long work on the combinations: call it for each. */
void search_tell_progress(const struct search *search, uint32_t number);

/* A shortest way to a combination, which borrows from the arena and the rules. False if memory ran out. */
bool search_way(struct search *search, uint32_t number, struct arena *arena, struct way *way);

/* Whether memory has run out in any part. */
bool search_has_failed(const struct search *search);

#endif
