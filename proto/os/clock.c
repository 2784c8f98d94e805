#include "proto/os/clock.h"

#include <limits.h>

struct moment clock_now(void) {
    return (struct moment){clock_wall_us(), clock_steady_us()};
}

int clock_ms_until(int64_t steady_us) {
    int64_t left_us = steady_us - clock_steady_us();
    if (left_us <= 0) return 0;
    if (left_us / 1000 >= INT_MAX) return INT_MAX;
    return (int)((left_us + 999) / 1000);
}
