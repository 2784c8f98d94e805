/* In a flood, a listener's events wait for the next turns', so that they share one write. That pays while the
 * writer keeps sending. One that first waits for the listeners would only be held up, so gathering rests for
 * longer each time that nothing more came. Zero-initialise to start. */
#ifndef HOST_GATHER_H
#define HOST_GATHER_H

#include <stdbool.h>

struct gather {
    int turns;   /* whose events are waiting */
    int resting; /* turns with a flood that are yet to be sent at once */
    int misses;
};

/* Call once in each turn that has a flood. Returns whether its events should wait. */
bool gather_holds_flood(struct gather *gather);

/* The events that waited are sent. `ran_dry` if that is because no more input came. */
void gather_note_sent(struct gather *gather, bool ran_dry);

#endif
