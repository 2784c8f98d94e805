#include "proto/os/clock.h"

#include <limits.h>
#include <time.h>

static int64_t read_clock(clockid_t id) {
    struct timespec now;
    clock_gettime(id, &now);
    return (int64_t)now.tv_sec * SECOND_US + now.tv_nsec / 1000;
}

int64_t clock_wall_us(void) {
    return read_clock(CLOCK_REALTIME);
}

int64_t clock_steady_us(void) {
    return read_clock(CLOCK_BOOTTIME);
}

struct moment clock_now(void) {
    return (struct moment){clock_wall_us(), clock_steady_us()};
}

int clock_ms_until(int64_t steady_us) {
    int64_t left = steady_us - clock_steady_us();
    return left <= 0 ? 0 : left / 1000 >= INT_MAX ? INT_MAX : (int)((left + 999) / 1000);
}
