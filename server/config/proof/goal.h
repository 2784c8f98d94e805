/* States to be under, all at once. */
#ifndef PROOF_GOAL_H
#define PROOF_GOAL_H

#include "proto/base/buffer.h"
#include "server/flow/conditions.h"

struct goal {
    unsigned channels;                           /* a bit for each that it names */
    const struct known_tag *tags[CHANNEL_COUNT]; /* NULL stands for no state */
};

/* Adds the pairs of a text such as "Global=InGame,UI=Hud". False, with a sentence in `problem`, if one is
 * malformed, names a channel twice, or names a tag that the rules do not know, which no search would reach.
 */
bool goal_read(struct goal *goal, const struct rules *rules, slice text, struct buffer *problem);

/* As goal_read takes it. */
void goal_write(const struct goal *goal, const struct rules *rules, struct buffer *out);

static inline bool goal_admits(const struct goal *goal, int channel, slice state) {
    if (!(goal->channels >> channel & 1)) return true;
    return goal->tags[channel] ? tag_is_under(state, goal->tags[channel]->name) : !state.len;
}

bool goal_holds(const struct goal *goal, const struct state *state);

#endif
