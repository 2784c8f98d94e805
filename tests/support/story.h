/* Short words for tests that read as a story of one game. */
#ifndef TESTS_STORY_H
#define TESTS_STORY_H

#include "tests/support/peer.h"

/* The call's outcome must be a success. */
void check_success(struct peer *game, const char *method, const char *params, const char *file, int line);
#define succeeds(game, method, params) check_success(game, method, params, __FILE__, __LINE__)

doc entry_of(struct peer *game, const char *channel);

/* A channel's stack and then its state, by their short tags under the default root: "none Main > Options". */
const char *path_of(struct peer *game, const char *channel);

/* The events after that seq, each with its `via` or else its kind: "Global=Race set, UI=Hud follow". */
const char *events_after(struct peer *game, int64_t seq);

const char *save_of(struct peer *game);
/* The params of a `restore`. */
const char *restoring(const char *save, const char *options);

/* Closes the peer, stops its service for so long, and returns a peer of the new one. */
struct peer *restart_after(struct peer *game, int64_t down_us);

#endif
