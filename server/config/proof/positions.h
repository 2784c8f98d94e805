/* Numbers for states and stacks. A position is a state with the stack below it, and a combination is a tuple
 * of each channel's position. Data, times and previous states are left out, as no move that a proof tries
 * depends on them. */
#ifndef PROOF_POSITIONS_H
#define PROOF_POSITIONS_H

#include "proto/base/limits.h"
#include "proto/model/state.h"
#include "server/config/proof/links.h"

/* A state that has been met. Each channel has its own for "no state". */
struct stop {
    slice name;
    uint32_t number;
    int channel;
    bool is_terminal;
    unsigned followers; /* see links_followers */
    uint32_t view;      /* numbers its links_view */
};

struct positions {
    const struct links *links;
    struct arena arena;
    struct table by_name[CHANNEL_COUNT];
    struct list stops;
    struct tuples pairs, views;
    bool failed; /* memory ran out, and answers since then are valid numbers but wrong */
};

/* A combination as the step function takes it. Zero-initialise one to start. */
struct spelled {
    struct tuple combination;
    struct state state;
    struct spelled_channel {
        struct buffer stack;
        struct spelled_entry {
            uint32_t position;
            slice name;
        } chain[LIMIT_STACK + 1]; /* each entry, oldest first, and then its own state */
        size_t length;
    } channels[CHANNEL_COUNT];
};

/* False if memory ran out; free it either way. */
bool positions_init(struct positions *positions, const struct links *links);
void positions_free(struct positions *positions);

static inline const struct stop *positions_stop(const struct positions *positions, uint32_t position) {
    return positions->stops.items[tuples_at(&positions->pairs, position)->of[0]];
}

/* The position that `back` would return to, or NO_NUMBER. */
static inline uint32_t positions_below(const struct positions *positions, uint32_t position) {
    return tuples_at(&positions->pairs, position)->of[1];
}

/* The channels in the mask as the state has them; the others have no state. */
struct tuple positions_read(struct positions *positions, const struct state *state, unsigned channels);

/* The same for a state that came of one move from `before`. */
struct tuple positions_read_after(struct positions *positions, const struct spelled *before,
                                  const struct state *after, unsigned moved);

void positions_spell(struct positions *positions, const struct tuple *combination, struct spelled *spelled);
void spelled_free(struct spelled *spelled);

#endif
