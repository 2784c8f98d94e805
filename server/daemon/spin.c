#include "server/daemon/spin.h"

#define WINDOW_US 100
#define QUICK_TURNS 8
#define MOST_MISSES 8

bool spin_after_turn(struct spin *spin, int64_t began_us, int64_t now_us, bool flood) {
    int needed = QUICK_TURNS << spin->misses;
    if (began_us) {
        bool quick = began_us - spin->answered_us < WINDOW_US;
        if (quick && spin->spinning) spin->misses = 0;
        spin->quick_turns = !quick ? 0 : spin->quick_turns + (spin->quick_turns < needed);
        spin->spinning = flood || spin->quick_turns >= needed;
        spin->answered_us = now_us;
    } else if (spin->spinning && now_us - spin->answered_us >= WINDOW_US) {
        spin->spinning = false;
        spin->quick_turns = 0;
        spin->misses += spin->misses < MOST_MISSES;
    }
    return spin->spinning;
}
