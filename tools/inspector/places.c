#include "tools/inspector/places.h"

#include <uv.h>

#define WAIT_MS 1000
#define NAP_MS 10

static bool try_to_take(struct places *places) {
    int taken = atomic_load(&places->taken);
    while (taken < MOST_AT_ONCE)
        if (atomic_compare_exchange_weak(&places->taken, &taken, taken + 1)) return true;
    return false;
}

bool places_take(struct places *places) {
    for (int waited_ms = 0; waited_ms < WAIT_MS; waited_ms += NAP_MS) {
        if (try_to_take(places)) return true;
        uv_sleep(NAP_MS);
    }
    return false;
}

void places_leave(struct places *places) {
    atomic_fetch_sub(&places->taken, 1);
}
