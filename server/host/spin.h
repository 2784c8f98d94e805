/* Waking a sleeping process costs more than a whole transition. So while requests come back to back, the loop
 * polls for a moment before it sleeps. A game that writes a few times a frame never starts this, and it backs
 * off when it stops paying, as when the client needs the same core. It about halves the round trip of such
 * requests. Zero-initialise to start. */
#ifndef HOST_SPIN_H
#define HOST_SPIN_H

#include <stdbool.h>
#include <stdint.h>

struct spin {
    int64_t answered_us; /* when the last turn with input ended */
    int quick_turns;     /* in a row */
    int misses;
    bool spinning;
};

/* Call at the end of each turn. `began_us` is when its input was read, or 0 if it had none. A `flood` of
 * events starts it at once. Returns whether to poll again without sleeping. */
bool spin_after_turn(struct spin *spin, int64_t began_us, int64_t now_us, bool flood);

#endif
