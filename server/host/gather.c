#include "server/host/gather.h"

#define MOST_MISSES 7

bool gather_holds_flood(struct gather *gather) {
    if (gather->resting) {
        gather->resting--;
        return false;
    }
    gather->turns++;
    return true;
}

void gather_note_sent(struct gather *gather, bool ran_dry) {
    if (gather->turns > 1) {
        gather->misses = 0;
    } else if (gather->turns == 1 && ran_dry) {
        gather->resting = (1 << gather->misses) - 1;
        if (gather->misses < MOST_MISSES) gather->misses++;
    }
    gather->turns = 0;
}
