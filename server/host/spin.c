#include "server/host/spin.h"

#define WINDOW_US 100
#define QUICK_TURNS 8
#define MOST_MISSES 8

static void note_input(struct spin *spin, int64_t began_us, bool flood) {
    int needed = QUICK_TURNS << spin->misses;
    bool quick = began_us - spin->answered_us < WINDOW_US;
    if (quick && spin->spinning) spin->misses = 0;
    if (!quick)
        spin->quick_turns = 0;
    else if (spin->quick_turns < needed)
        spin->quick_turns++;
    spin->spinning = flood || spin->quick_turns >= needed;
}

bool spin_after_turn(struct spin *spin, int64_t began_us, int64_t now_us, bool flood) {
    if (began_us) {
        note_input(spin, began_us, flood);
        spin->answered_us = now_us;
    } else if (spin->spinning && now_us - spin->answered_us >= WINDOW_US) {
        spin->spinning = false;
        spin->quick_turns = 0;
        if (spin->misses < MOST_MISSES) spin->misses++;
    }
    return spin->spinning;
}
